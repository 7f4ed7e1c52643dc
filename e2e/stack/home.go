// Package stack drives a real helio and the services that it starts, for the end-to-end tests and the benchmark.
package stack

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/progress"
	"helioscope/platform/service"
	"helioscope/provisioning/lifecycle"
	"helioscope/provisioning/runner/local"
)

const commandTimeout = 8 * time.Minute

// InRepository is a path from the root of the checkout.
func InRepository(path string) string {
	return filepath.Join(repository(), path)
}

// Home is a HELIO_HOME of its own, on the user's cache.
type Home struct {
	cluster.Home
	// Env is added to the environment of each command.
	Env []string
}

// NewHome makes an empty home. Remove ends it.
func NewHome() (*Home, error) {
	found, err := cluster.FindHome()
	if err != nil {
		return nil, err
	}
	found.Dir, err = os.MkdirTemp("", "helio-")
	return &Home{Home: found}, err
}

// Remove destroys the home's clusters and deletes it.
func (h *Home) Remove() error {
	_, err := h.Run("destroy", "--all", "--yes")
	return errors.Join(err, os.RemoveAll(h.Dir))
}

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Command prepares bin/helio for this home.
func (h *Home) Command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, InRepository("bin/helio"), args...)
	command.Env = append(append(os.Environ(), "HELIO_HOME="+h.Dir, "HELIO_CACHE="+h.Cache), h.Env...)
	return command
}

// Try runs helio with some input, however it ends.
func (h *Home) Try(input string, args ...string) Result {
	ctx, cancel := context.WithTimeout(context.Background(), commandTimeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	command := h.Command(ctx, args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(input), &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		return Result{Stderr: err.Error(), Code: -1}
	}
	return Result{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// Run runs helio, which must succeed.
func (h *Home) Run(args ...string) (Result, error) {
	result := h.Try("", args...)
	if result.Code != 0 {
		return result, fmt.Errorf("helio %s exited %d:\n%s%s", strings.Join(args, " "), result.Code, result.Stdout, result.Stderr)
	}
	return result, nil
}

// JSON runs helio with --json and decodes its output, whatever its exit code.
func (h *Home) JSON(into any, args ...string) error {
	result := h.Try("", append(args, "--json")...)
	if err := json.Unmarshal([]byte(result.Stdout), into); err != nil {
		return fmt.Errorf("helio %s: %w: %s", strings.Join(args, " "), err, result.Stderr)
	}
	return nil
}

// Service is one member's entry in `helio status`.
func (h *Home) Service(clusterName, instance string) (lifecycle.ServiceStatus, error) {
	var status struct{ Clusters []lifecycle.ClusterStatus }
	if err := h.JSON(&status, "status", clusterName); err != nil {
		return lifecycle.ServiceStatus{}, err
	}
	for _, svc := range status.Clusters[0].Services {
		if svc.Instance == instance {
			return svc, nil
		}
	}
	return lifecycle.ServiceStatus{}, fmt.Errorf("%s has no member %s", clusterName, instance)
}

func (h *Home) runner(clusterName string) service.Runner {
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

// Await calls check until it returns nil, and gives up with its last error.
func Await(limit time.Duration, check func() error) error {
	for deadline := time.Now().Add(limit); ; time.Sleep(200 * time.Millisecond) {
		if err := check(); err == nil {
			return nil
		} else if time.Now().After(deadline) {
			return fmt.Errorf("still, after %s: %w", limit, err)
		}
	}
}

// repository is the root of the checkout. The go command knows it, from whichever folder a test runs in.
var repository = sync.OnceValue(func() string {
	goMod, err := exec.CommandContext(context.Background(), "go", "env", "GOMOD").Output()
	if err != nil {
		panic(fmt.Sprintf("find the checkout with `go env GOMOD`: %v", err))
	}
	return filepath.Dir(strings.TrimSpace(string(goMod)))
})
