// Package loadtest runs load tests on a SolrCloud, and says what limited each.
package loadtest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/disk"
)

const (
	format       = 1
	mostRunBytes = 64 << 20
)

// The files of a run's folder.
const (
	RunFile     = "run.json"
	ReportFile  = "report.html"
	ResultsFile = "results.csv"
)

// Run is the record of one test: the content of run.json.
type Run struct {
	Format int    `json:"format"`
	ID     string `json:"id"`
	// Kind is "index", with Cells, or "query", with Sweeps.
	Kind     string    `json:"kind"`
	Cluster  string    `json:"cluster"`
	Workload string    `json:"workload"`
	Started  time.Time `json:"started"`
	Ended    time.Time `json:"ended"`
	// Stopped says why it ended early.
	Stopped string `json:"stopped,omitempty"`

	MaxCPU float64 `json:"max_cpu,omitempty"`
	Cells  []Cell  `json:"cells,omitempty"`

	Target *Target `json:"target,omitempty"`
	// Ceiling is the queries a second that the generator makes against a null sink.
	Ceiling float64 `json:"ceiling_per_second,omitempty"`
	Sweeps  []Sweep `json:"sweeps,omitempty"`

	Findings []string `json:"findings"`
	Warnings []string `json:"warnings"`
}

// NewRun starts a record.
func NewRun(kind, clusterName string) *Run {
	now := time.Now().UTC().Truncate(time.Second)
	return &Run{Format: format, ID: kind + now.Format("-20060102-150405"), Kind: kind, Cluster: clusterName, Started: now, Findings: []string{}, Warnings: []string{}}
}

func (r *Run) warn(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if !slices.Contains(r.Warnings, text) {
		r.Warnings = append(r.Warnings, text)
	}
}

// Empty is true before the first result.
func (r *Run) Empty() bool { return len(r.rows()) == 0 }

// Dir has the folders of a home's runs.
func Dir(home cluster.Home) string { return filepath.Join(home.Dir, "bench") }

// Save writes the record, the report and the table.
func (r *Run) Save(dir string) error {
	r.Ended, r.Findings = time.Now().UTC().Truncate(time.Second), r.findings()
	record, err := json.MarshalIndent(r, "", "  ")
	var report, results strings.Builder
	if err := errors.Join(err, r.WriteHTML(&report), r.WriteCSV(&results)); err != nil {
		return err
	}
	return errors.Join(
		disk.Write(filepath.Join(dir, RunFile), append(record, '\n'), 0o644),
		disk.Write(filepath.Join(dir, ReportFile), []byte(report.String()), 0o644),
		disk.Write(filepath.Join(dir, ResultsFile), []byte(results.String()), 0o644))
}

// Find reads a run, given its id, its folder or its run.json.
func Find(home cluster.Home, name string) (*Run, error) {
	for _, path := range []string{filepath.Join(name, RunFile), name, filepath.Join(Dir(home), name, RunFile)} {
		info, err := os.Stat(path)
		if err == nil && !info.IsDir() {
			return load(path)
		}
	}
	return nil, fmt.Errorf("there is no run %q; `helio bench list` shows their ids, and a run's folder or its %s will do too", name, RunFile)
}

func load(path string) (*Run, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, mostRunBytes))
	if err != nil {
		return nil, err
	}
	run := new(Run)
	switch err := json.Unmarshal([]byte(strings.TrimPrefix(string(content), "\ufeff")), run); {
	case run.Format > format:
		return nil, fmt.Errorf("%s is from a newer helio; use that to read it", path)
	case err != nil || !run.isWhole():
		return nil, fmt.Errorf("%s is not the whole %s of a load test; `helio bench list` shows the runs", path, RunFile)
	}
	return run, nil
}

func (r *Run) isWhole() bool {
	ofIndex, ofQuery := r.Kind == "index" && r.Sweeps == nil && r.Target == nil, r.Kind == "query" && r.Cells == nil && r.Target != nil
	return r.Format == format && (ofIndex || ofQuery) && !r.Empty()
}

// List reads a home's runs, oldest first. One that cannot be read is passed to skipped.
func List(home cluster.Home, skipped func(error)) (runs []*Run, _ error) {
	entries, err := os.ReadDir(Dir(home))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		run, err := load(filepath.Join(Dir(home), entry.Name(), RunFile))
		if err == nil {
			runs = append(runs, run)
		} else if entry.IsDir() && !errors.Is(err, fs.ErrNotExist) {
			skipped(err)
		}
	}
	slices.SortStableFunc(runs, func(a, b *Run) int { return a.Started.Compare(b.Started) })
	return runs, nil
}
