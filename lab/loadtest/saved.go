package loadtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/disk"
	"helioscope/platform/textfile"
)

// The files in a run's folder.
const (
	RunFile     = "run.json"
	ReportFile  = "report.html"
	ResultsFile = "results.csv"
)

const maxRunBytes = 64 << 20

// Dir is the folder in which a home keeps a folder for each run.
func Dir(home cluster.Home) string { return filepath.Join(home.Dir, "bench") }

// Save sets the run's end and its findings, and writes its three files to a folder. The run must have a result.
func (r *Run) Save(dir string) error {
	r.Ended = time.Now().UTC().Truncate(time.Second)
	r.Findings = r.findings()
	record, err := json.MarshalIndent(r, "", "  ")
	var report, results bytes.Buffer
	if err := errors.Join(err, r.WriteHTML(&report), writeCSV(&results, r.rows())); err != nil {
		return err
	}
	write := func(name string, content []byte) error { return disk.Write(filepath.Join(dir, name), content, 0o644) }
	return errors.Join(write(RunFile, append(record, '\n')), write(ReportFile, report.Bytes()), write(ResultsFile, results.Bytes()))
}

// Find reads a run, given its id, its folder or its run.json.
func Find(home cluster.Home, name string) (*Run, error) {
	for _, path := range []string{filepath.Join(name, RunFile), name, filepath.Join(Dir(home), name, RunFile)} {
		info, err := os.Stat(path)
		if err == nil && !info.IsDir() {
			return readRun(path)
		}
	}
	return nil, fmt.Errorf("there is no run %q; `helio bench list` shows their ids, and a run's folder or its %s will do too",
		name, RunFile)
}

func readRun(path string) (*Run, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(textfile.NewReader(io.LimitReader(file, maxRunBytes)))
	if err != nil {
		return nil, err
	}
	run := new(Run)
	err = json.Unmarshal(content, run)
	// A newer format may fail to decode, so its number is checked first.
	if run.Format > format {
		return nil, fmt.Errorf("%s is from a newer helio; use that to read it", path)
	}
	if err != nil || !run.valid() {
		return nil, fmt.Errorf("%s is not the whole %s of a load test; `helio bench list` shows the runs", path, RunFile)
	}
	return run, nil
}

// List reads a home's runs, oldest first. For each run that cannot be read, it calls skipped with the reason.
func List(home cluster.Home, skipped func(error)) ([]*Run, error) {
	entries, err := os.ReadDir(Dir(home))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	runs := []*Run{}
	for _, entry := range entries {
		run, err := readRun(filepath.Join(Dir(home), entry.Name(), RunFile))
		if err == nil {
			runs = append(runs, run)
		} else if entry.IsDir() && !errors.Is(err, fs.ErrNotExist) {
			skipped(err)
		}
	}
	slices.SortStableFunc(runs, func(a, b *Run) int { return a.Started.Compare(b.Started) })
	return runs, nil
}
