package grafana

import (
	"fmt"
	"regexp"
	"strconv"
	"time"
)

// MaxPoints is the most points that a window gives a series.
const MaxPoints = 301

// Window is the times at which a board's queries are run: every Step from Start to End.
type Window struct {
	Start, End time.Time
	Step       time.Duration
	// RateInterval is long enough to hold four scrapes, and to leave out none between two steps.
	// It is at least a minute, below which rates and percentiles only jitter.
	RateInterval time.Duration
	// RateLag is how long after an event a rate can still show it: RateInterval, a scrape, and a run of the recording rules.
	RateLag time.Duration
}

// NewWindow covers a time range in steps that are a multiple of the scrape interval.
func NewWindow(from, to time.Time, scrapeInterval time.Duration) Window {
	scrape := max(scrapeInterval, time.Second).Round(time.Second)
	end := to.Truncate(scrape)
	scrapes := max(1, int64(end.Sub(from)/scrape))
	perStep := (scrapes-1)/(MaxPoints-1) + 1
	step := time.Duration(perStep) * scrape
	rateInterval := max(step+scrape, 4*scrape, time.Minute)
	return Window{
		Start: end.Add(-time.Duration(scrapes/perStep) * step), End: end, Step: step,
		RateInterval: rateInterval, RateLag: rateInterval + 2*scrape,
	}
}

// Points is how many times the window has.
func (w Window) Points() int { return int(w.End.Sub(w.Start)/w.Step) + 1 }

var (
	relativeTime = regexp.MustCompile(`^now(?:[+-]\d{0,5}[smhdwMQy]|/f?[smhdwMQy]){0,8}$`)
	timeOperator = regexp.MustCompile(`([+/-])(\d*)f?(.)`)
	timeLayouts  = []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, time.DateOnly, "20060102T150405", "20060102"}
	unitLengths  = map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour, "d": 24 * time.Hour, "w": 7 * 24 * time.Hour}
	unitMonths   = map[string]int{"M": 1, "Q": 3, "y": 12}
)

// ParseRange reads Grafana's from and to: epoch milliseconds, a time in UTC, or a form such as now-1h or now-1d/d.
// The range ends at now at the latest.
func ParseRange(fromText, toText string, now time.Time) (from, to time.Time, err error) {
	from, err = parseTime(fromText, now, false)
	if err != nil {
		return from, to, fmt.Errorf("from: %w", err)
	}
	to, err = parseTime(toText, now, true)
	if err != nil {
		return from, to, fmt.Errorf("to: %w", err)
	}
	if to.After(now) {
		to = now
	}
	if from.After(to) {
		err = fmt.Errorf("from (%s) is later than to or the present (%s); choose an earlier time", from.Format(time.RFC3339), to.UTC().Format(time.RFC3339))
	}
	return from, to, err
}

func parseTime(text string, now time.Time, isEnd bool) (time.Time, error) {
	at, found := parseAbsolute(text)
	if relativeTime.MatchString(text) {
		at, found = now.UTC(), true
		for _, operator := range timeOperator.FindAllStringSubmatch(text, -1) {
			at = applyOperator(at, operator[1], operator[2], operator[3], isEnd)
		}
	}
	if !found || at.Year() < 1970 || at.Year() > 2200 {
		return at, fmt.Errorf("%.60q is not a time from 1970 to 2200; write now-1h, epoch milliseconds, or a time such as 2026-01-31T09:00:00Z", text)
	}
	return at, nil
}

func parseAbsolute(text string) (time.Time, bool) {
	for _, layout := range timeLayouts {
		at, err := time.Parse(layout, text)
		if err == nil {
			return at.UTC(), true
		}
	}
	// Eight digits are a date. One that never was, such as 20260231, must not pass for a time in 1970.
	if len(text) == len("20060102") {
		return time.Time{}, false
	}
	ms, err := strconv.ParseInt(text, 10, 48)
	return time.UnixMilli(ms).UTC(), err == nil
}

// applyOperator shifts a time, or rounds it to the start of a unit or, for the end of a range, to that unit's end.
func applyOperator(at time.Time, sign, digits, unit string, isEnd bool) time.Time {
	switch {
	case sign != "/" && digits == "":
		return applyOperator(at, sign, "1", unit, isEnd)
	case sign != "/":
		count, _ := strconv.Atoi(sign + digits)
		return shift(at, count, unit)
	case isEnd:
		return shift(startOf(at, unit), 1, unit).Add(-time.Millisecond)
	}
	return startOf(at, unit)
}

func shift(at time.Time, count int, unit string) time.Time {
	months, found := unitMonths[unit]
	if !found {
		return time.UnixMilli(at.UnixMilli() + int64(count)*unitLengths[unit].Milliseconds()).UTC()
	}
	shifted := at.AddDate(0, count*months, 0)
	if shifted.Day() != at.Day() {
		// A month before 31 March is the last of February.
		return shifted.AddDate(0, 0, -shifted.Day())
	}
	return shifted
}

// startOf starts weeks on Monday, as the boards tell Grafana to.
func startOf(at time.Time, unit string) time.Time {
	months, found := unitMonths[unit]
	if found {
		return time.Date(at.Year(), at.Month()-(at.Month()-1)%time.Month(months), 1, 0, 0, 0, 0, time.UTC)
	}
	return at.Truncate(unitLengths[unit])
}
