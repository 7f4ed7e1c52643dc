package timerange

import (
	"strings"
	"testing"
	"time"
)

func TestParse(t *testing.T) {
	now, zone := time.Date(2026, 3, 20, 12, 0, 0, 0, time.UTC), time.FixedZone("", 3600)
	for _, c := range []struct{ since, until, want string }{
		{"", "", "[* TO *]"},
		{"1h30m", "now", "[2026-03-20T10:30:00.000Z TO 2026-03-20T12:00:00.000Z]"},
		{"2w", " 1d ", "[2026-03-06T12:00:00.000Z TO 2026-03-19T12:00:00.000Z]"},
		{"2026-01-31", "2026-01-31 09:00", "[2026-01-30T23:00:00.000Z TO 2026-01-31T08:00:00.000Z]"},
		{"2026-01-31T09:03:08.069Z", "2026-01-31 09:03:08,5-0200", "[2026-01-31T09:03:08.069Z TO 2026-01-31T11:03:08.500Z]"},
		{"01/02/2026", "", `since: "01/02/2026" is not a time`},
		{"", "-5m", `until: "-5m" is not a time`},
		{"1h", "2h", "swap them"},
	} {
		span, err := Parse(c.since, c.until, now, zone)
		got := "[" + formatEnd(span.Since) + " TO " + formatEnd(span.Until) + "]"
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q to %q: got %s, want %s", c.since, c.until, got, c.want)
		}
	}
}

func formatEnd(at time.Time) string {
	if at.IsZero() {
		return "*"
	}
	return Format(at)
}
