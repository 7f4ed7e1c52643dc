package grafana

import (
	"testing"
	"time"

	"helioscope/platform/timerange"

	"pgregory.net/rapid"
)

var now = time.Date(2026, 3, 31, 10, 20, 30, 0, time.UTC)

func TestAWindowCoversItsRangeInFewPoints(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from := now.Add(-time.Duration(rapid.Int64Range(0, int64(50*365*24*time.Hour)).Draw(t, "length")))
		scrape := time.Duration(rapid.IntRange(1, 300).Draw(t, "scrape seconds")) * time.Second
		w := NewWindow(from, now, scrape)
		switch {
		case w.Points() < 2 || w.Points() > MaxPoints:
			t.Fatalf("%+v has %d points", w, w.Points())
		case w.End.After(now) || now.Sub(w.End) >= scrape || w.Start.Sub(from) >= w.Step:
			t.Fatalf("%+v does not cover the time from %s", w, from)
		case w.RateInterval <= w.Step || w.RateInterval < 4*scrape:
			t.Fatalf("%+v skips samples", w)
		}
	})
}

func FuzzWindow(f *testing.F) {
	f.Add("now-1M/M", "now/fy")
	f.Add("1767225600000", "2026-01-01T12:00:00+01:00")
	f.Fuzz(func(t *testing.T, fromText, toText string) {
		span, err := timerange.ParseGrafana(fromText, toText, now)
		if err == nil {
			points := NewWindow(span.Since, span.Until, 15*time.Second).Points()
			if span.Until.After(now) || points < 2 || points > MaxPoints {
				t.Errorf("%s to %s has %d points", span.Since, span.Until, points)
			}
		}
	})
}
