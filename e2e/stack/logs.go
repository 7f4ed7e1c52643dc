package stack

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"helioscope/pipelines/event"
	"helioscope/pipelines/ledger"
)

// Search returns the events that `helio logs search` finds.
func (h *Home) Search(query string, flags ...string) ([]event.Event, error) {
	result, err := h.Run(slices.Concat([]string{"logs", "search", "--json"}, flags, []string{"--", query})...)
	if err != nil {
		return nil, err
	}
	var events []event.Event
	for line := range strings.Lines(result.Stdout) {
		var e event.Event
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			return nil, err
		}
		events = append(events, e)
	}
	return events, nil
}

// AwaitEvent waits until a query matches, and returns the newest match.
func (h *Home) AwaitEvent(t *testing.T, query string) (found event.Event) {
	t.Helper()
	Await(t, func() error {
		events, err := h.Search(query, "--limit", "1")
		if err != nil {
			return err
		}
		if len(events) == 0 {
			return fmt.Errorf("nothing matches %s", query)
		}
		found = events[0]
		return nil
	})
	return found
}

// HasCount fails unless the store has that many events for a query.
func (h *Home) HasCount(query string, want int, flags ...string) error {
	result, err := h.Run(slices.Concat([]string{"logs", "search", "--count"}, flags, []string{"--", query})...)
	if err != nil {
		return err
	}
	return Equal(query, result.Stdout, fmt.Sprintln(want))
}

// AwaitCount waits until the store has that many events for a query.
func (h *Home) AwaitCount(t *testing.T, query string, want int, flags ...string) {
	t.Helper()
	Await(t, func() error { return h.HasCount(query, want, flags...) })
}

// Ledger is what `helio logs verify` says of one node.
func (h *Home) Ledger(name string, flags ...string) (ledger.Node, error) {
	var report ledger.Report
	if err := h.JSON(&report, append([]string{"logs", "verify"}, flags...)...); err != nil {
		return ledger.Node{}, err
	}
	for _, node := range report.Nodes {
		if node.Node == name {
			return node, nil
		}
	}
	return ledger.Node{}, fmt.Errorf("the ledger has no node %s", name)
}

// AwaitLedger waits until a node's ledger has those counts.
func (h *Home) AwaitLedger(t *testing.T, name string, want ledger.Counts, flags ...string) (node ledger.Node) {
	t.Helper()
	Await(t, func() (err error) {
		node, err = h.Ledger(name, flags...)
		return errors.Join(err, Equal("the ledger of "+name, node.Counts, want))
	})
	return node
}
