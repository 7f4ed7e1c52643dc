package diagnose

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"helioscope/insight/evidence"
	"helioscope/pipelines/parse"
	"helioscope/platform/timerange"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// `make drills DRILLS='-record insight/diagnose/testdata/drills'` writes these again.
func TestRecordedDrillsHaveTheirCauseFirstAndQuietRunsNone(t *testing.T) {
	paths, _ := filepath.Glob("testdata/drills/*.json.zst")
	if len(paths) < 13 {
		t.Fatalf("there are only %d recordings", len(paths))
	}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".json.zst")
		t.Run(name, func(t *testing.T) {
			file, err := os.Open(path)
			check(t, err)
			defer file.Close()
			plain, err := zstd.NewReader(file)
			check(t, err)
			defer plain.Close()
			var recorded evidence.Evidence
			check(t, json.NewDecoder(plain).Decode(&recorded))
			report := Diagnose(&recorded)
			first, _, _ := strings.Cut(causesOf(report), " ")
			if first != name && (first != "" || slices.Contains(Causes(), name)) {
				t.Error(textOf(t, report))
			} else {
				t.Log(textOf(t, report))
			}
		})
	}
}

func diagnoseFiles(t *testing.T, span timerange.Range, patterns ...string) Report {
	t.Helper()
	var paths []string
	for _, pattern := range patterns {
		found, _ := filepath.Glob("testdata/live/" + pattern)
		paths = append(paths, found...)
	}
	reader := evidence.NewReader(span)
	check(t, parse.Merge(t.Context(), parse.Find(paths, time.UTC), parse.Options{Zone: time.UTC}, func(int) {}, reader.Add,
		func(outcome parse.Outcome) { check(t, outcome.Err) }))
	return Diagnose(reader.Evidence())
}

// These are excerpts from a real cluster: a filter that never repeats, then a kill -9 of node 1, a SIGSTOP of node 2,
// and an OutOfMemoryError.
func TestRealIncidentsAreDiagnosedFromFilesAlone(t *testing.T) {
	all := timerange.Range{}
	expect(t, diagnoseFiles(t, all, "solr9-node1-*"), "node-lost filter-cache-thrash", "{!frange cache=false", "up to 20.2 s to warm")
	expect(t, diagnoseFiles(t, all, "solr9-node2-*", "zookeeper-*"), "node-lost process-stall filter-cache-thrash",
		"127.0.0.1:21101_solr died", "127.0.0.1:21102_solr went silent for 42 s", "ZooKeeper was up", "had no leader for 31 s")
	expect(t, diagnoseFiles(t, all, "solr9-oom-*", "solr9-jvm_crash*"), "out-of-memory", "127.0.0.1:21102_solr ran out", "rows=50000000")
	expect(t, diagnoseFiles(t, all, "*"), "out-of-memory node-lost process-stall filter-cache-thrash")

	at := func(minute int) time.Time { return time.Date(2026, 12, 25, 8, minute, 0, 0, time.UTC) }
	expect(t, diagnoseFiles(t, timerange.Range{Until: at(58)}, "*"), "")
	expect(t, diagnoseFiles(t, timerange.Range{Since: at(62).Add(20 * time.Second), Until: at(65)}, "*"), "process-stall")
}
