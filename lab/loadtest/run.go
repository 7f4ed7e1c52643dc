// Package loadtest runs load tests on a SolrCloud, and says what limited each.
package loadtest

import (
	"fmt"
	"slices"
	"time"
)

// format is the version of run.json.
const format = 1

// Run is the record of one test, and the content of its run.json.
type Run struct {
	Format int    `json:"format"`
	ID     string `json:"id"`
	// Kind is "index" for a run with Cells, or "query" for one with a Target and Sweeps.
	Kind     string    `json:"kind"`
	Cluster  string    `json:"cluster"`
	Workload string    `json:"workload"`
	Started  time.Time `json:"started"`
	Ended    time.Time `json:"ended"`
	// Stopped says why the test ended early, if it did.
	Stopped string `json:"stopped,omitempty"`

	MaxCPU float64 `json:"max_cpu,omitempty"`
	Cells  []Cell  `json:"cells,omitempty"`

	Target *Target `json:"target,omitempty"`
	// Ceiling is the queries a second that helio itself can send, to a server that discards them.
	Ceiling float64 `json:"ceiling_per_second,omitempty"`
	Sweeps  []Sweep `json:"sweeps,omitempty"`

	Findings []string `json:"findings"`
	Warnings []string `json:"warnings"`
}

// NewRun starts a record.
func NewRun(kind, clusterName string) *Run {
	now := time.Now().UTC().Truncate(time.Second)
	id := kind + now.Format("-20060102-150405")
	return &Run{Format: format, ID: id, Kind: kind, Cluster: clusterName, Started: now, Warnings: []string{}}
}

// warn adds a warning, unless the run has it already.
func (r *Run) warn(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if !slices.Contains(r.Warnings, text) {
		r.Warnings = append(r.Warnings, text)
	}
}

// empty is true until the first cell or step has been measured.
func (r *Run) empty() bool { return len(r.rows()) == 0 }

// valid reports whether a record that was read has what its kind needs, and nothing of the other kind.
func (r *Run) valid() bool {
	isIndex := r.Kind == "index" && r.Sweeps == nil && r.Target == nil
	isQuery := r.Kind == "query" && r.Cells == nil && r.Target != nil
	return r.Format == format && (isIndex || isQuery) && !r.empty()
}

// Failed reports whether some cell lost documents or had a batch refused.
func (r *Run) Failed() bool {
	return slices.ContainsFunc(r.Cells, func(cell Cell) bool { return !cell.CountOK || cell.Errors > 0 })
}
