package main

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/procfs"

	"helioscope/e2e/stack"
)

const stepTimeout = 40 * time.Minute

func cpuModel() string {
	proc, _ := procfs.NewDefaultFS()
	cpus, _ := proc.CPUInfo()
	if len(cpus) > 0 {
		return cpus[0].ModelName
	}
	return "an unknown processor"
}

// cpuSeconds is the user and system time that processes have had. It panics if one has died, as no figure would hold.
func cpuSeconds(pids ...int) float64 {
	var total float64
	for _, pid := range pids {
		process, _ := procfs.NewProc(pid)
		stat, err := process.Stat()
		if err != nil {
			panic(fmt.Errorf("a measured process is gone: %w", err))
		}
		total += stat.CPUTime()
	}
	return total
}

// threadSeconds is the CPU of a process's threads that have the given text in their name.
func threadSeconds(pid int, name string) float64 {
	threads, _ := procfs.AllThreads(pid)
	var total float64
	for _, thread := range threads {
		stat, err := thread.Stat()
		if err == nil && strings.Contains(strings.ToLower(stat.Comm), name) {
			total += stat.CPUTime()
		}
	}
	return total
}

// cpuOf returns the CPU-seconds that each process spends on some work, with the merges that follow it.
func cpuOf(ctx context.Context, pids []int, work func() error) ([]float64, error) {
	spent := make([]float64, len(pids))
	for i, pid := range pids {
		spent[i] = -cpuSeconds(pid)
	}
	if err := work(); err != nil {
		return nil, err
	}
	const idleShare = 0.15
	err := stack.Poll(stepTimeout, func() error {
		before := cpuSeconds(pids...)
		time.Sleep(time.Second)
		busy := cpuSeconds(pids...) - before
		if busy > idleShare && ctx.Err() == nil {
			return fmt.Errorf("%.2f cores are busy", busy)
		}
		return nil
	})
	for i, pid := range pids {
		spent[i] += cpuSeconds(pid)
	}
	return spent, err
}

func peakMemory(pid int) (uint64, error) {
	process, _ := procfs.NewProc(pid)
	status, err := process.NewStatus()
	return status.VmHWM, err
}

// diskBytes adds up the files under the folders that match a pattern.
func diskBytes(pattern string) (total float64, err error) {
	dirs, _ := filepath.Glob(pattern)
	for _, dir := range dirs {
		if err := filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			info, err := entry.Info()
			if err == nil {
				total += float64(info.Size())
			}
			return err
		}); err != nil {
			return 0, err
		}
	}
	return total, nil
}

func quantile(values []float64, q float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return sorted[int(q*float64(len(sorted)-1)+0.5)]
}

// timing is a query's median time, and how many events it returned or counted.
type timing struct {
	ms      float64
	matches int64
}

func timeQuery(query func() (int64, error)) (timing, error) {
	const runs, warmUp = 41, 8 * time.Second
	var result timing
	var times []float64
	for began := time.Now(); len(times) < runs; {
		started := time.Now()
		matches, err := query()
		if err != nil {
			return result, err
		}
		result.matches = matches
		if started.Sub(began) > warmUp {
			times = append(times, float64(time.Since(started).Microseconds())/1000)
		}
	}
	result.ms = quantile(times, 0.5)
	return result, nil
}

// trimmedMean leaves out the lowest and the highest fifth.
func trimmedMean(values []float64) float64 {
	kept := slices.Sorted(slices.Values(values))[len(values)/5 : len(values)-len(values)/5]
	var sum float64
	for _, value := range kept {
		sum += value
	}
	return sum / float64(len(kept))
}
