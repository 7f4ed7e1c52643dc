package stack

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/prometheus/procfs"

	"helioscope/platform/cluster"
	"helioscope/platform/progress"
	"helioscope/provisioning/lifecycle"
	"helioscope/provisioning/runner/local"
)

func (h *Home) runner(clusterName string) *local.Runner {
	return local.NewRunner(h.Home, &cluster.Cluster{Name: clusterName}, progress.New(io.Discard))
}

// PID is a member's process, or 0. Unlike Service, it does not wait on members that are frozen.
func (h *Home) PID(clusterName, instance string) int {
	process, _ := h.runner(clusterName).Process(context.Background(), cluster.Member{Name: instance})
	return process.PID
}

// StopMember stops one member until the next `helio start`.
func (h *Home) StopMember(clusterName, instance string) error {
	return h.runner(clusterName).Stop(context.Background(), cluster.Member{Name: instance})
}

// MemberPath is a path in a member's folder.
func (h *Home) MemberPath(clusterName, instance, path string) string {
	return h.runner(clusterName).Site(cluster.Member{Name: instance}).Path(path)
}

// Signal sends a signal to a member, which must be running, and returns its process.
func (h *Home) Signal(t *testing.T, clusterName, instance string, signal syscall.Signal) (pid int) {
	t.Helper()
	pid = h.PID(clusterName, instance)
	if pid == 0 {
		t.Fatalf("%s/%s is not running", clusterName, instance)
	}
	Check(t, syscall.Kill(pid, signal))
	return pid
}

// Freeze suspends a member until thaw is called, or else until the test ends.
func (h *Home) Freeze(t *testing.T, clusterName, instance string) (thaw func()) {
	t.Helper()
	pid := h.Signal(t, clusterName, instance, syscall.SIGSTOP)
	thaw = sync.OnceFunc(func() { Check(t, syscall.Kill(pid, syscall.SIGCONT)) })
	t.Cleanup(thaw)
	return thaw
}

// Kill kills a member as kill -9 does, and waits until it has come back by itself.
func (h *Home) Kill(t *testing.T, clusterName, instance string) {
	t.Helper()
	h.AwaitRestart(t, clusterName, instance, h.Signal(t, clusterName, instance, syscall.SIGKILL))
}

// AwaitRestart waits until a member is up in another process than oldPID.
func (h *Home) AwaitRestart(t *testing.T, clusterName, instance string, oldPID int) {
	t.Helper()
	Await(t, func() error {
		svc, err := h.Service(clusterName, instance)
		return errors.Join(err, Equal(instance+" is new", svc.PID != oldPID, true), Equal(instance+" "+svc.Detail, svc.State, lifecycle.Up))
	})
}

// Processes finds the home's processes by their folder, command line or HOME, and so not in the way that helio does.
func (h *Home) Processes() ([]procfs.Proc, error) {
	all, err := procfs.AllProcs()
	if err != nil {
		return nil, err
	}
	var found []procfs.Proc
	for _, process := range all {
		folder, _ := process.Cwd()
		commandLine, _ := process.CmdLine()
		environment, _ := process.Environ()
		hasHome := slices.ContainsFunc(environment, func(entry string) bool { return strings.HasPrefix(entry, "HOME="+h.Dir+"/") })
		if hasHome || strings.Contains(folder+strings.Join(commandLine, " "), h.Dir+"/") {
			found = append(found, process)
		}
	}
	return found, nil
}

// HasNoProcess fails if any of the home's processes is left.
func (h *Home) HasNoProcess() error {
	left, err := h.Processes()
	return errors.Join(err, Equal("processes left", len(left), 0))
}
