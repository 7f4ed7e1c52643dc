// Package stack drives a real helio and the services that it starts, for the end-to-end tests, the drills and the benchmark.
package stack

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"helioscope/platform/cluster"
	"helioscope/provisioning/lifecycle"
)

const commandTimeout = 8 * time.Minute

// InRepository is a path from the root of the checkout.
func InRepository(path string) string {
	return filepath.Join(repository(), path)
}

// Home is a temporary HELIO_HOME that shares the user's cache.
type Home struct {
	cluster.Home
	// Env is added to the environment of each command.
	Env []string
}

// NewHome makes an empty home. Call Remove when it is no longer needed.
func NewHome() (*Home, error) {
	found, err := cluster.FindHome()
	if err != nil {
		return nil, err
	}
	found.Dir, err = os.MkdirTemp("", "helio-")
	return &Home{Home: found}, err
}

// TempHome makes an empty home that is removed when the test ends.
func TempHome(t *testing.T) *Home {
	t.Helper()
	home, err := NewHome()
	Check(t, err)
	t.Cleanup(func() { Check(t, home.Remove()) })
	return home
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

// Try runs helio with some input, and returns the result whether it succeeds or not.
func (h *Home) Try(input string, args ...string) Result {
	ctx, cancel := context.WithTimeout(context.Background(), commandTimeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	command := h.Command(ctx, args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(input), &stdout, &stderr
	err := command.Run()
	if command.ProcessState == nil {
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

// repository is the root of the checkout. The go command knows it, from whichever folder a test runs in.
var repository = sync.OnceValue(func() string {
	goMod, err := exec.CommandContext(context.Background(), "go", "env", "GOMOD").Output()
	if err != nil {
		panic(fmt.Sprintf("find the checkout with `go env GOMOD`: %v", err))
	}
	return filepath.Dir(strings.TrimSpace(string(goMod)))
})
