package grafana

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// A Tuesday.
var now = time.Date(2026, 3, 31, 10, 20, 30, 0, time.UTC)

func TestGrafanasTimesAreRead(t *testing.T) {
	for text, want := range map[string]string{
		"now-90m now":                 "2026-03-31 08:50:30 2026-03-31 10:20:30",
		"now-1d/d now-1d/d":           "2026-03-30 00:00:00 2026-03-30 23:59:59",
		"now/w now/w":                 "2026-03-30 00:00:00 2026-03-31 10:20:30",
		"now-1M/M now-M/M":            "2026-02-01 00:00:00 2026-02-28 23:59:59",
		"now-1Q/fQ now-1Q/fQ":         "2025-10-01 00:00:00 2025-12-31 23:59:59",
		"now-1y/y now/d+2h-1d":        "2025-01-01 00:00:00 2026-03-31 01:59:59",
		"1767225600000 1767229200000": "2026-01-01 00:00:00 2026-01-01 01:00:00",
		"20260101 20260101T120000":    "2026-01-01 00:00:00 2026-01-01 12:00:00",
		"2026-01-01T09:00:00.000Z 2026-01-01T12:00:00+01:00": "2026-01-01 09:00:00 2026-01-01 11:00:00",
	} {
		fromText, toText, _ := strings.Cut(text, " ")
		from, to, err := ParseRange(fromText, toText, now)
		got := from.Format(time.DateTime) + " " + to.Format(time.DateTime)
		if err != nil || got != want {
			t.Errorf("%s: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestBadTimesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"yesterday now":  `from: "yesterday" is not a time`,
		"now-1h now-1x":  `to: "now-1x" is not a time`,
		"now-99999w now": "from 1970 to 2200",
		"-5 now":         "from 1970 to 2200",
		"now-1h now-2h":  "is later than",
		"now+1h now+2h":  "is later than",
	} {
		fromText, toText, _ := strings.Cut(text, " ")
		if _, _, err := ParseRange(fromText, toText, now); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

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

func FuzzParseRange(f *testing.F) {
	f.Add("now-1M/M", "now/fy")
	f.Add("1767225600000", "2026-01-01T12:00:00+01:00")
	f.Fuzz(func(t *testing.T, fromText, toText string) {
		from, to, err := ParseRange(fromText, toText, now)
		if err == nil {
			points := NewWindow(from, to, 15*time.Second).Points()
			if to.After(now) || points < 2 || points > MaxPoints {
				t.Errorf("%s to %s has %d points", from, to, points)
			}
		}
	})
}
