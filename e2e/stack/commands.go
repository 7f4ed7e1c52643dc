package stack

import (
	"strings"
	"testing"

	"helioscope/provisioning/lifecycle"
)

// Helio runs helio, and ends the test unless it succeeds.
func (h *Home) Helio(t *testing.T, args ...string) Result {
	t.Helper()
	result, err := h.Run(args...)
	Check(t, err)
	return result
}

// Succeeds is Helio for a command line, which it splits at the spaces.
func (h *Home) Succeeds(t *testing.T, line string) Result {
	t.Helper()
	return h.Helio(t, strings.Fields(line)...)
}

// Refuses runs a command line that must exit 1, with a message that has each of the substrings and no stack trace.
func (h *Home) Refuses(t *testing.T, line string, substrings ...string) {
	t.Helper()
	result := h.Try("", strings.Fields(line)...)
	Check(t, Equal("exit code", result.Code, 1), Contains(result.Stderr, substrings...))
	Check(t, Lacks(result.Stderr, "goroutine "), Lacks(result.Stderr, "\tat "))
}

// Status is what `helio status` says of every cluster.
func (h *Home) Status(t *testing.T) []lifecycle.ClusterStatus {
	t.Helper()
	var status struct{ Clusters []lifecycle.ClusterStatus }
	Check(t, h.JSON(&status, "status"))
	return status.Clusters
}

// AwaitSuccess runs helio until it succeeds.
func (h *Home) AwaitSuccess(t *testing.T, args ...string) {
	t.Helper()
	Await(t, func() error {
		_, err := h.Run(args...)
		return err
	})
}

// Restore starts the services that a test has stopped, and waits until `helio status` finds nothing wrong.
func (h *Home) Restore(t *testing.T) {
	t.Helper()
	if h.Try("", "status").Code != 0 {
		h.Helio(t, "start")
		h.AwaitSuccess(t, "status")
	}
}
