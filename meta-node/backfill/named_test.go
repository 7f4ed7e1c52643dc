package backfill

import (
	"fmt"
	"testing"
	"time"

	"helioscope/pipelines/ledger"
	"helioscope/platform/timerange"
)

func TestCompleteSpansKeepClearOfGaps(t *testing.T) {
	at := func(second int64) time.Time { return time.Unix(second, 0) }
	whole := timerange.Range{Since: at(100), Until: at(900)}
	for want, stream := range map[string]ledger.Stream{
		"102-898 ":         {Range: whole},
		"102-398 502-898 ": {Range: whole, GapCount: 1, Gaps: []ledger.Gap{{After: at(400), Before: at(500)}}},
		"102-798 ":         {Range: whole, GapCount: 2, Gaps: []ledger.Gap{{Before: at(100)}, {After: at(800)}}},
		"":                 {Range: whole, Counts: ledger.Counts{Shed: 1}},
	} {
		got := ""
		for _, span := range completeSpans(stream) {
			got += fmt.Sprintf("%d-%d ", span.Since.Unix(), span.Until.Unix())
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
