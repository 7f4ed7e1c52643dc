package local

import (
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

// mainProcess finds the process that supervisord started for a member, or returns 0. It leads a process group in
// supervisord's session, where a helper either stays in that group or makes a session of its own.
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

// isExiting tells a process that has lost its environment, and so its marker, but may still hold its ports.
func isExiting(pid int) bool {
	const exitingFlag = 0x4 // The kernel's PF_EXITING.
	stat, err := statOf(pid)
	return err == nil && stat.Flags&exitingFlag != 0 && (stat.State != "Z" || stat.NumThreads > 1)
}

// resolved follows symbolic links, as one home can be reached by several paths.
func resolved(path string) string {
	target, err := filepath.EvalSymlinks(path)
	if err == nil {
		return target
	}
	return path
}

// endProcesses ends the processes that were started for dir, politely at first.
func endProcesses(ctx context.Context, dir string) error {
	started := time.Now()
	asked := map[int]bool{}
	for {
		pids, err := processesUnder(dir)
		if err != nil {
			return err
		}
		for pid := range asked {
			if isExiting(pid) {
				pids = append(pids, pid)
			}
		}
		if len(pids) == 0 {
			return nil
		}
		if time.Since(started) > graceBeforeKill+graceAfterKill {
			return fmt.Errorf("processes %v of %s survive SIGKILL; look for a hung disk with dmesg, then run the command again", pids, dir)
		}
		for _, pid := range pids {
			if time.Since(started) > graceBeforeKill {
				_ = syscall.Kill(pid, syscall.SIGKILL)
			} else if !asked[pid] {
				_ = syscall.Kill(pid, syscall.SIGTERM)
				_ = syscall.Kill(pid, syscall.SIGCONT)
				asked[pid] = true
			}
		}
		if !delay.For(ctx, pollInterval) {
			return ctx.Err()
		}
	}
}
