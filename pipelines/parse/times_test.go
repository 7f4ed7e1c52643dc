package parse

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"pgregory.net/rapid"

	"helioscope/pipelines/event"
)

// write makes files in a new folder from names and contents in turn.
func write(t *testing.T, files ...string) string {
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(filepath.Join(dir, files[i]), []byte(files[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func merged(t *testing.T, options Options, paths ...string) (times []time.Time, last Outcome) {
	err := Merge(t.Context(), Find(paths, options.Zone), options, nil, func(e *event.Event) { times = append(times, e.Time) },
		func(outcome Outcome) { last = outcome })
	if err != nil || last.Err != nil {
		t.Fatal(err, last.Err)
	}
	return times, last
}

func TestTimesStayInOrderAcrossDaylightSavingAndRotation(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		change := rapid.SampledFrom([][2]string{
			{"Europe/Berlin", "2026-10-25T01:00:00Z"}, {"Europe/Berlin", "2026-03-29T01:00:00Z"},
			{"America/New_York", "2026-11-01T06:00:00Z"}, {"Australia/Lord_Howe", "2026-04-04T15:00:00Z"},
		}).Draw(r, "change")
		zone, _ := time.LoadLocation(change[0])
		at, _ := time.Parse(time.RFC3339, change[1])
		const lines = 60
		perFile, newestHasOne := rapid.IntRange(3, 15).Draw(r, "lines a file"), rapid.Bool().Draw(r, "Log4j 1")
		count := (lines + perFile - 1) / perFile
		files := make([]string, 2*count)
		var want []time.Time
		for i := range lines {
			want = append(want, at.Add(time.Duration(i-lines/2)*7*time.Minute))
			file := i / perFile
			suffix := file + 1
			if newestHasOne {
				suffix = count - file - 1
			}
			files[2*file] = fmt.Sprint("solr.log.", suffix)
			files[2*file+1] += want[i].In(zone).Format(time.DateTime) + ".000 INFO  (main) [] a.B m\n"
		}
		files[2*count-2] = "solr.log"
		got, _ := merged(t, Options{Zone: zone}, write(t, files...))
		if fmt.Sprint(got) != fmt.Sprint(want) {
			r.Fatalf("got %v\nwant %v", got, want)
		}
	})
}

func TestUptimesAreAnchoredAndTheSummarySaysHow(t *testing.T) {
	const twoRuns = "0 INFO  (main) [] a.B m\n60000 INFO  (main) [] a.B m\n5 INFO  (main) [] a.B m\n30000 INFO  (main) [] a.B m\n"
	for _, c := range []struct{ text, want, anchor string }{
		{twoRuns, "08:58:30 08:59:30 08:59:30 09:00:00", "when the file last changed"},
		{"1000 INFO  (main) [] a.B m\n2000 INFO  (main) [] a.B Start time: 2026-01-31T07:00:02.000Z\n", "07:00:01 07:00:02", "Start time"},
	} {
		path := filepath.Join(write(t, "console.log.gz", gzipped(c.text)), "console.log.gz")
		if err := os.Chtimes(path, nineOClock, nineOClock); err != nil {
			t.Fatal(err)
		}
		times, outcome := merged(t, Options{Zone: time.UTC}, path)
		var got []string
		for _, at := range times {
			got = append(got, at.Format(time.TimeOnly))
		}
		if strings.Join(got, " ") != c.want || !strings.Contains(outcome.Anchor, c.anchor) {
			t.Errorf("got %s, %s; want %s", got, outcome.Anchor, c.want)
		}
	}
	_, summary, _ := readFrom(strings.NewReader(twoRuns), Options{})
	if !strings.Contains(summary.Anchor, "--start") {
		t.Errorf("a pipe's summary is %+v", summary)
	}
}

func TestMergeInterleavesFilesAndReadsEachOnce(t *testing.T) {
	var texts [2]string
	for i := range 2000 {
		texts[i%2] += nineOClock.Add(time.Duration(i)*time.Second).Format(time.DateTime) + " INFO  (main) [] a.B m\n"
	}
	dir := write(t, "node1.log", texts[0], "node2.log", texts[1])
	times, _ := merged(t, Options{Zone: time.UTC}, dir, dir+"/node1.log")
	for i, at := range times {
		if at.Sub(nineOClock) != time.Duration(i)*time.Second || len(times) != 2000 {
			t.Fatalf("event %d of %d is at %s", i, len(times), at)
		}
	}
}
