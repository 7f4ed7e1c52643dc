//go:build e2e

package faults

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/procfs"

	"helioscope/e2e/stack"
	"helioscope/insight/diagnose"
	"helioscope/lab/drill"
)

func TestADrillIsDiagnosedOnTheMetaNodeAndFromFiles(t *testing.T) {
	var outcome drill.Outcome
	check(t, demo.JSON(&outcome, "drill", "client-errors", "--seed", "1", "--for", "15s"))
	span := []string{"diagnose", "--since", outcome.Since.Format(time.RFC3339), "--until", outcome.Until.Format(time.RFC3339)}
	for _, source := range [][]string{{"--cluster", "demo"}, {demo.Logs("solr-1"), demo.Logs("solr-2")}} {
		await(t, func() error {
			var report diagnose.Report
			err := demo.JSON(&report, append(span, source...)...)
			var found []string
			for _, finding := range report.Findings {
				found = append(found, finding.Cause+" in "+finding.Collection)
			}
			if err != nil {
				return err
			}
			return stack.Contains(strings.Join(found, ", "), "client-errors in "+outcome.Collection)
		})
	}
	check(t, demo.HasCount("cluster:demo drill", 0))
	check(t, stack.Lacks(demo.Helio(t, "collection", "list", "demo").Stdout, outcome.Collection))
	demo.Refuses(t, "diagnose --cluster absent", `no such cluster as "absent"`, "demo")
}

func TestAKilledDrillLetsItsNodeGoAndTheNextOneTidiesUp(t *testing.T) {
	restoreAfter(t)
	isFrozen := func(want bool) func() error {
		return func() error {
			frozen := false
			for _, member := range []string{"solr-1", "solr-2"} {
				process, _ := procfs.NewProc(demo.PID("demo", member))
				stat, _ := process.Stat()
				frozen = frozen || stat.State == "T"
			}
			return stack.Equal("whether a node is frozen", frozen, want)
		}
	}
	killed := demo.Command(t.Context(), "drill", "process-stall")
	check(t, killed.Start())
	await(t, isFrozen(true))
	check(t, killed.Process.Kill())
	_ = killed.Wait()
	await(t, isFrozen(false))

	record := filepath.Join(demo.ClusterDir("demo"), "drill-collection")
	left, err := os.ReadFile(record)
	check(t, err)
	interrupted := demo.Command(t.Context(), "drill", "quiet")
	var said strings.Builder
	interrupted.Stdout = &said
	check(t, interrupted.Start())
	await(t, func() error {
		next, _ := os.ReadFile(record)
		return stack.Equal("the next drill has begun", len(next) > 0 && string(next) != string(left), true)
	})
	// The list exits 1 while the new collection's replicas start.
	await(t, func() error { return stack.Contains(demo.Try("", "collection", "list", "demo").Stdout, "catalog_") })
	check(t, interrupted.Process.Signal(os.Interrupt))
	check(t, interrupted.Wait())
	check(t, stack.Contains(said.String(), "The drill is over and undone", "diagnose --since"))
	check(t, stack.Lacks(demo.Helio(t, "collection", "list", "demo").Stdout, "catalog_"))
}
