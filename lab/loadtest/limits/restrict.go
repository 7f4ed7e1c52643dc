package limits

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/dustin/go-humanize"
	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// Restrict applies the limits to this machine and these processes, writes a line, and lifts them when input or ctx ends.
func (l Limits) Restrict(ctx context.Context, pids []int, input io.Reader, output io.Writer) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, input)
		cancel()
	}()
	for _, pid := range pids {
		if l.Cores <= 0 {
			break
		}
		var all unix.CPUSet
		if err := unix.SchedGetaffinity(pid, &all); err != nil {
			return fmt.Errorf("find the cores of process %d: %w", pid, err)
		}
		if all.Count() < l.Cores {
			return fmt.Errorf("there are only %d cores for Solr; lower --cores", all.Count())
		}
		some := all
		for core := 0; some.Count() > l.Cores; core++ {
			some.Clear(core)
		}
		defer func() { err = errors.Join(err, pin(pid, all)) }()
		if err := pin(pid, some); err != nil {
			return err
		}
	}
	if l.PageCache > 0 {
		taken, err := takeMemory(ctx, l.PageCache)
		if err != nil {
			return err
		}
		defer func() { _ = unix.Munmap(taken) }()
	}
	if _, err := fmt.Fprintln(output, "in force"); err != nil {
		return err
	}
	<-ctx.Done()
	return nil
}

// pin sets the cores of all of a process's threads. It repeats that until none changes, because a thread that has not been
// reached yet may start another, which inherits the old cores.
func pin(pid int, cores unix.CPUSet) error {
	const maxRounds = 20
	for range maxRounds {
		threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid)) // A process that has ended has none.
		changed := false
		for _, thread := range threads {
			var current unix.CPUSet
			id, _ := strconv.Atoi(thread.Name())
			if unix.SchedGetaffinity(id, &current) != nil || current == cores {
				continue
			}
			if err := unix.SchedSetaffinity(id, &cores); err != nil && !errors.Is(err, unix.ESRCH) {
				return fmt.Errorf("set the cores of process %d: %w", pid, err)
			}
			changed = true
		}
		if !changed {
			break
		}
	}
	return nil
}

// takeMemory fills all that is available but the given bytes, which pushes the rest of the page cache out.
func takeMemory(ctx context.Context, leave uint64) ([]byte, error) {
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return nil, err
	}
	memory, err := proc.Meminfo()
	if err != nil || memory.MemAvailableBytes == nil {
		return nil, errors.Join(errors.New("/proc/meminfo does not say how much memory is available"), err)
	}
	available := *memory.MemAvailableBytes
	if available <= leave {
		return nil, fmt.Errorf("only %s of memory is available; lower --page-cache", humanize.IBytes(available))
	}
	// If memory runs out, the kernel must kill this process and not Solr.
	if err := os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0); err != nil {
		return nil, err
	}
	size := available - leave
	taken, err := unix.Mmap(-1, 0, int(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
	if err != nil {
		return nil, fmt.Errorf("take %s of memory: %w", humanize.IBytes(size), err)
	}
	// The kernel gives a page only when it is written to.
	for at := 0; at < len(taken) && ctx.Err() == nil; at += os.Getpagesize() {
		taken[at] = 1
	}
	swap := memory.SwapTotalBytes
	if swap != nil && *swap > 0 && ctx.Err() == nil {
		if err := unix.Mlock(taken); err != nil {
			_ = unix.Munmap(taken)
			return nil, fmt.Errorf("the memory that is taken would only move to swap (%w); turn swap off, or run as root", err)
		}
	}
	return taken, nil
}
