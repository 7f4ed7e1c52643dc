package indexer

import (
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
)

var errStarting = errors.New("not connected yet")

// health is the current problem of each job. It logs a problem when it changes, not each time it is met.
type health struct {
	mu       sync.Mutex
	problems map[string]error
}

func (h *health) report(job string, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	before := h.problems[job]
	switch {
	case err == nil && before != nil:
		slog.Info("working", "job", job)
	case err != nil && (before == nil || before.Error() != err.Error()):
		slog.Warn("failing, and trying again", "job", job, "error", err)
	}
	h.problems[job] = err
}

func (h *health) of(job string) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.problems[job]
}

func (h *health) all() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	var problems []error
	for _, job := range slices.Backward(slices.Sorted(maps.Keys(h.problems))) {
		if err := h.problems[job]; err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", job, err))
		}
	}
	return errors.Join(problems...)
}
