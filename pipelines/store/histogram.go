package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"helioscope/pipelines/event"
	"helioscope/pipelines/query"
	"helioscope/platform/timerange"
)

const (
	histogramSteps = 100
	// slotLength is part of the store's format: see the field "slot" in configsets/logs.xml.
	slotLength = 5 * time.Minute
	maxLevels  = 20
)

// Histogram counts events by level in equal steps of time.
type Histogram struct {
	// Total counts all that match. With no end to the span, that includes those of a clock that is a little ahead,
	// which have no step.
	Total int64 `json:"total"`
	// Repeats is the number of slow-log lines that match, and are not counted because their request's own line is.
	Repeats int64 `json:"repeats,omitempty"`
	// Start is nil if there are no steps.
	Start  *time.Time `json:"start,omitempty"`
	StepMS int64      `json:"step_ms"`
	// Levels has one count for each step. Events without a level, and those of too many odd levels, are under "".
	Levels map[string][]int64 `json:"levels"`
}

var roundSteps = []time.Duration{
	10 * time.Millisecond, 100 * time.Millisecond, time.Second, 2 * time.Second, 5 * time.Second, 10 * time.Second, 30 * time.Second,
	time.Minute, 2 * time.Minute, 5 * time.Minute, 10 * time.Minute, 15 * time.Minute, 30 * time.Minute,
	time.Hour, 2 * time.Hour, 3 * time.Hour, 6 * time.Hour, 12 * time.Hour, day,
}

// histogramStep is the smallest round step that covers a length of time. It counts in milliseconds because a
// time.Duration ends at 292 years, and a producer's clock can be further off.
func histogramStep(lengthMS int64) int64 {
	for _, step := range roundSteps {
		if lengthMS <= step.Milliseconds()*histogramSteps {
			return step.Milliseconds()
		}
	}
	return (lengthMS/(day.Milliseconds()*histogramSteps) + 1) * day.Milliseconds()
}

func roundDown(ms, step int64) int64 { return ms - (ms%step+step)%step }

// slotOf is the start of an event's slot, in Unix seconds, and its level.
func slotOf(e *event.Event) string {
	return strconv.FormatInt(roundDown(e.Time.UnixMilli(), slotLength.Milliseconds())/1000, 10) + " " + e.Level
}

// Histogram counts what a search finds. A span with only a start ends now, and one without starts at the first event.
func (s *Store) Histogram(ctx context.Context, search Search) (Histogram, error) {
	histogram := Histogram{Levels: map[string][]int64{}}
	selected, err := s.selectEvents(ctx, search)
	if err != nil {
		return histogram, err
	}
	histogram.Repeats = selected.repeats.count
	collections, counted := selected.collections, selected.requests()
	first, last := search.Span.Since, cmp.Or(search.Span.Until, s.Now())
	if first.IsZero() {
		found, err := facet[struct {
			Count int64
			timerange.Range
		}](ctx, s, collections, counted, object{"since": "min(event_timestamp)", "until": "max(event_timestamp)"})
		if err != nil || found.Count == 0 {
			return histogram, err
		}
		first, last = found.Since, cmp.Or(search.Span.Until, found.Until)
	}
	counter := newStepCounter(&histogram, first, last)
	if histogram.StepMS%slotLength.Milliseconds() == 0 {
		err = counter.bySlot(ctx, s, collections, counted)
	} else {
		err = counter.byRange(ctx, s, collections, counted)
	}
	return histogram, err
}

type stepCounter struct {
	*Histogram
	steps int64
}

// newStepCounter gives a histogram the steps that cover two times.
func newStepCounter(histogram *Histogram, first, last time.Time) stepCounter {
	lastMS := max(last.UnixMilli(), first.UnixMilli())
	histogram.StepMS = histogramStep(lastMS - first.UnixMilli())
	// A long step can round down to before the year 1, which JSON and Solr cannot write.
	startMS := max(roundDown(first.UnixMilli(), histogram.StepMS), time.Time{}.UnixMilli())
	start := time.UnixMilli(startMS).UTC()
	histogram.Start = &start
	return stepCounter{histogram, (lastMS-startMS)/histogram.StepMS + 1}
}

func (c stepCounter) add(level string, at time.Time, count int64) {
	step := (at.UnixMilli() - c.Start.UnixMilli()) / c.StepMS
	if count == 0 || step < 0 || step >= c.steps {
		return
	}
	if c.Levels[level] == nil && len(c.Levels) >= maxLevels && !slices.Contains(event.Levels, level) {
		level = ""
	}
	if c.Levels[level] == nil {
		c.Levels[level] = make([]int64, c.steps)
	}
	c.Levels[level][step] += count
}

// bySlot asks each collection by itself: Solr would spend longer merging their thousands of buckets than counting.
func (c stepCounter) bySlot(ctx context.Context, s *Store, collections []string, search string) error {
	type slots struct {
		Count int64
		Slots buckets[struct {
			Val   string
			Count int64
		}]
	}
	found, err := inParallel(collections, func(collection string) (slots, error) {
		all := object{"type": "terms", "field": "slot", "limit": -1, "sort": "index asc"}
		return facet[slots](ctx, s, []string{collection}, search, object{"slots": all})
	})
	for _, part := range found {
		c.Total += part.Count
		for _, slot := range part.Slots.Buckets {
			start, level, _ := strings.Cut(slot.Val, " ")
			seconds, _ := strconv.ParseInt(start, 10, 64)
			c.add(level, time.Unix(seconds, 0), slot.Count)
		}
	}
	return err
}

func (c stepCounter) byRange(ctx context.Context, s *Store, collections []string, search string) error {
	type level struct {
		Val   string
		Steps buckets[struct {
			Val   time.Time
			Count int64
		}]
	}
	end := c.Start.Add(time.Duration(c.steps*c.StepMS-1) * time.Millisecond)
	steps := object{"steps": object{
		"type": "range", "field": "event_timestamp", "start": timerange.Format(*c.Start), "gap": fmt.Sprintf("+%dMILLISECONDS", c.StepMS),
		"end": timerange.Format(end),
	}}
	// Refining makes the counts of the listed levels whole, also where a shard has had to cut its list.
	levels := object{"type": "terms", "field": "level", "limit": maxLevels, "missing": true, "refine": true, "facet": steps}
	found, err := facet[struct {
		Count  int64
		Levels struct {
			Buckets []level
			Missing level
		}
	}](ctx, s, collections, search, object{"levels": levels})
	if err != nil {
		return err
	}
	c.Total = found.Count
	others := found.Levels.Missing
	if len(found.Levels.Buckets) == maxLevels {
		for _, listed := range found.Levels.Buckets {
			search += " -level:" + query.Quote(listed.Val)
		}
		others, err = facet[level](ctx, s, collections, search, steps)
		if err != nil {
			return err
		}
	}
	for _, level := range append(found.Levels.Buckets, others) {
		for _, step := range level.Steps.Buckets {
			c.add(level.Val, step.Val, step.Count)
		}
	}
	return nil
}
