package local

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/prometheus/procfs"

	"helioscope/platform/delay"
)

// markerVariable is in the environment of everything that we start and of its children. Its value is the folder
// of the service. It lets us find a process that has left its parent, and never mistake another's for ours.
const markerVariable = "HELIO_SERVICE_DIR"

const (
	graceBeforeKill = 30 * time.Second
	graceAfterKill  = 15 * time.Second
)

// processesUnder lists the processes that were started for dir or a folder in it.
func processesUnder(dir string) ([]int, error) {
	all, err := procfs.AllProcs()
	if err != nil {
		return nil, fmt.Errorf("list processes: %w", err)
	}
	var pids []int
	for _, process := range all {
		environment, _ := process.Environ() // It fails for other users' processes and for those that have ended.
		for _, entry := range environment {
			marked, found := strings.CutPrefix(entry, markerVariable+"=")
			if found && process.PID != os.Getpid() && strings.HasPrefix(resolved(marked)+"/", resolved(dir)+"/") {
				pids = append(pids, process.PID)
			}
		}
	}
	return pids, nil
}

// mainProcess finds the process that supervisord started for a member, or returns 0. It is the only one that leads
// a process group but no session: its children either stay in its group or make a session of their own.
func mainProcess(dir string) (int, error) {
	pids, err := processesUnder(dir)
	for _, pid := range pids {
		stat, statErr := statOf(pid)
		if statErr == nil && stat.PGRP == pid && stat.Session != pid {
			return pid, nil
		}
	}
	return 0, err
}

func statOf(pid int) (procfs.ProcStat, error) {
	process, err := procfs.NewProc(pid)
	if err != nil {
		return procfs.ProcStat{}, err
	}
	return process.Stat()
}

// isExiting reports whether a process is exiting. It has then lost its environment, and so its marker, but may still hold its ports.
func isExiting(pid int) bool {
	const exitingFlag = 0x4 // The kernel's PF_EXITING.
	stat, err := statOf(pid)
	return err == nil && stat.Flags&exitingFlag != 0 && (stat.State != "Z" || stat.NumThreads > 1)
}

// resolved follows symbolic links, as one home can be reached by several paths.
func resolved(path string) string {
	target, _ := filepath.EvalSymlinks(path)
	return cmp.Or(target, path)
}

// endProcesses ends the processes that were started for dir: with SIGTERM at first, and later with SIGKILL.
func endProcesses(ctx context.Context, dir string) error {
	started := time.Now()
	terminated := map[int]bool{}
	return delay.Poll(ctx, pollInterval, graceBeforeKill+graceAfterKill, func() error {
		pids, err := processesUnder(dir)
		if err != nil {
			return delay.Permanent(err)
		}
		for pid := range terminated {
			if isExiting(pid) {
				pids = append(pids, pid)
			}
		}
		if len(pids) == 0 {
			return nil
		}
		for _, pid := range pids {
			if time.Since(started) > graceBeforeKill {
				_ = syscall.Kill(pid, syscall.SIGKILL)
			} else if !terminated[pid] {
				_ = syscall.Kill(pid, syscall.SIGTERM)
				_ = syscall.Kill(pid, syscall.SIGCONT)
				terminated[pid] = true
			}
		}
		return fmt.Errorf("processes %v of %s survive SIGKILL; look for a hung disk with dmesg, then run the command again", pids, dir)
	})
}
