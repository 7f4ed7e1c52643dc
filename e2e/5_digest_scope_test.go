//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"helioscope/insight/digest"
)

func TestDigestNarrowsAndRanksFilesAndTheStoreAlike(t *testing.T) {
	var log strings.Builder
	at := time.Now().UTC().Add(-time.Minute)
	for i, line := range [][3]string{
		{"x:alone", "slow", "hits=1 status=0 QTime=900"},
		{"x:alone", "broken", "status=400 QTime=0"},
		{"c:books s:shard1 r:core_node2 x:books_shard1_replica_n1", "first", "hits=1 status=0 QTime=5"},
		{"c:books s:shard2 r:core_node4 x:books_shard2_replica_n3", "second", "hits=1 status=0 QTime=7"},
	} {
		fmt.Fprintf(&log, "%s INFO  (qtp1-%d) [%s] o.a.s.c.S.Request webapp=/solr path=/select params={q=%s:a} %s\n",
			at.Format("2006-01-02 15:04:05.000"), i, line[0], line[1], line[2])
	}
	path := filepath.Join(t.TempDir(), "solr.log")
	check(t, os.WriteFile(path, []byte(log.String()), 0o600))
	name := fmt.Sprint("cores", at.Unix())
	helio(t, "logs", "import", path, "--cluster", name)

	for flags, want := range map[string]string{
		"--collection alone":                   "/select q=slow:? of 2",
		"--collection alone --sort errors":     "/select q=broken:? of 2",
		"--collection books":                   "/select q=second:? of 2",
		"--collection books_shard1_replica_n1": "/select q=first:? of 1",
	} {
		for _, source := range []string{path, "--cluster=" + name} {
			var report digest.Report
			check(t, home.JSON(&report, append([]string{"digest", source, "--limit", "1"}, strings.Fields(flags)...)...))
			check(t, equal("the rows of "+source+" "+flags, len(report.Queries), 1))
			check(t, equal(source+" "+flags, fmt.Sprint(report.Queries[0].Fingerprint, " of ", report.Totals.Queries), want))
		}
	}
}
