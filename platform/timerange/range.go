// Package timerange has ranges of time, and reads times as people write them.
package timerange

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Layout is how times are written: UTC, to the millisecond.
const Layout = "2006-01-02T15:04:05.000Z"

// Format writes a time in Layout.
func Format(at time.Time) string { return at.UTC().Format(Layout) }

// Range is a range of time with both ends included. A zero end is open.
type Range struct {
	Since time.Time `json:"since,omitzero"`
	Until time.Time `json:"until,omitzero"`
}

// Contains tells whether a time is in the range.
func (r Range) Contains(at time.Time) bool {
	return !at.Before(r.Since) && (r.Until.IsZero() || !at.After(r.Until))
}

// Parse reads the two ends as people write them: "" for open, an age such as 15m or 2d, or a date with or
// without a time. The zone is that of times that name none.
func Parse(since, until string, now time.Time, zone *time.Location) (span Range, err error) {
	span.Since, err = parseMoment(since, now, zone)
	if err != nil {
		return span, fmt.Errorf("since: %w", err)
	}
	span.Until, err = parseMoment(until, now, zone)
	if err != nil {
		return span, fmt.Errorf("until: %w", err)
	}
	if !span.Until.IsZero() && span.Until.Before(span.Since) {
		return span, fmt.Errorf("since (%s) is later than until (%s); swap them", Format(span.Since), Format(span.Until))
	}
	return span, nil
}

var (
	daysAgo       = regexp.MustCompile(`^(\d{1,5})([dw])$`)
	momentLayouts = []string{
		"2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05Z0700", "2006-01-02 15:04Z07:00",
		time.DateTime, "2006-01-02 15:04", time.DateOnly,
	}
)

func parseMoment(text string, now time.Time, zone *time.Location) (time.Time, error) {
	switch text = strings.TrimSpace(text); text {
	case "":
		return time.Time{}, nil
	case "now":
		return now, nil
	}
	age, err := time.ParseDuration(text)
	if err == nil && age >= 0 {
		return now.Add(-age), nil
	}
	match := daysAgo.FindStringSubmatch(text)
	if match != nil {
		count, _ := strconv.Atoi(match[1])
		return now.AddDate(0, 0, -count*map[string]int{"d": 1, "w": 7}[match[2]]), nil
	}
	for _, layout := range momentLayouts {
		at, err := time.ParseInLocation(layout, strings.Replace(text, "T", " ", 1), zone)
		if err == nil && at.Year() > 1 && at.Year() < 9999 {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf(`%.60q is not a time; write an age such as 15m, 2h or 7d, or a time such as "2026-01-31 09:00"`, text)
}
