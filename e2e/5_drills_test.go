//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/procfs"

	"helioscope/insight/diagnose"
	"helioscope/lab/drill"
)

func TestADrillIsDiagnosedOnTheMetaNodeAndFromFiles(t *testing.T) {
	var outcome drill.Outcome
	check(t, home.JSON(&outcome, "drill", "client-errors", "--seed", "1", "--for", "15s"))
	span := []string{"diagnose", "--since", outcome.Since.Format(time.RFC3339), "--until", outcome.Until.Format(time.RFC3339)}
	for _, source := range [][]string{{"--cluster", "demo"}, {home.MemberPath("demo", "solr-1", "logs"), home.MemberPath("demo", "solr-2", "logs")}} {
		await(t, func() error {
			var report diagnose.Report
			err := home.JSON(&report, append(span, source...)...)
			var found []string
			for _, finding := range report.Findings {
				found = append(found, finding.Cause+" in "+finding.Collection)
			}
			if err != nil {
				return err
			}
			return contains(strings.Join(found, ", "), "client-errors in "+outcome.Collection)
		})
	}
	check(t, hasCount("cluster:demo drill", 0))
	check(t, equal("its collection is left", strings.Contains(helio(t, "collection", "list", "demo").Stdout, outcome.Collection), false))
	refuses(t, home, "diagnose --cluster absent", `no such cluster as "absent"`, "demo")
}

func TestAKilledDrillLetsItsNodeGoAndTheNextOneTidiesUp(t *testing.T) {
	isFrozen := func(want bool) func() error {
		return func() error {
			frozen := false
			for _, member := range []string{"solr-1", "solr-2"} {
				process, _ := procfs.NewProc(home.PID("demo", member))
				stat, _ := process.Stat()
				frozen = frozen || stat.State == "T"
			}
			return equal("whether a node is frozen", frozen, want)
		}
	}
	killed := home.Command(t.Context(), "drill", "process-stall")
	check(t, killed.Start())
	await(t, isFrozen(true))
	check(t, killed.Process.Kill())
	_ = killed.Wait()
	await(t, isFrozen(false))

	record := filepath.Join(home.ClusterDir("demo"), "drill-collection")
	left, err := os.ReadFile(record)
	check(t, err)
	interrupted := home.Command(t.Context(), "drill", "quiet")
	var said strings.Builder
	interrupted.Stdout = &said
	check(t, interrupted.Start())
	await(t, func() error {
		next, _ := os.ReadFile(record)
		return equal("the next drill has begun", len(next) > 0 && string(next) != string(left), true)
	})
	// The list exits 1 while the new collection's replicas start.
	await(t, func() error { return contains(home.Try("", "collection", "list", "demo").Stdout, "catalog_") })
	check(t, interrupted.Process.Signal(os.Interrupt))
	check(t, interrupted.Wait())
	check(t, contains(said.String(), "The drill is over and undone", "diagnose --since"))
	check(t, equal("a drill's collection is left", strings.Contains(helio(t, "collection", "list", "demo").Stdout, "catalog_"), false))
}
