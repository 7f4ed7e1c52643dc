package ledger

import (
	"slices"
	"testing"
	"time"
)

func TestFindingsNameEachGapAndOnlyAnAppendersCrash(t *testing.T) {
	nine := time.Date(2026, 1, 31, 9, 0, 0, 0, time.UTC)
	showTime := func(at time.Time) string { return at.Format("15:04") }
	gaps := []Gap{
		{FirstSeq: 1, LastSeq: 2, Count: 2, Before: nine},
		{FirstSeq: 5, LastSeq: 5, Count: 1, After: nine, Before: nine.Add(time.Hour)},
	}
	node := Node{Streams: []Stream{{ID: "s", State: Crashed, Gaps: gaps, GapCount: 5}}}
	want := []string{
		"stream s crashed. What it logged in its last second may be uncounted.",
		"2 missing, seq 1 to 2 of stream s, before 09:00",
		"1 missing, seq 5 to 5 of stream s, after 09:00, before 10:00",
		"3 more gaps in stream s; --since and --until show them.",
	}
	for name, want := range map[string][]string{"solr1:8983_solr": want, "solr1:agent": want[1:]} {
		node.Node = name
		got := node.Findings(showTime)
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
