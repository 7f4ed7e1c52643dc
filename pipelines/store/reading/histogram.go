package reading

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"helioscope/pipelines/event"
	"helioscope/pipelines/query"
	"helioscope/pipelines/store"
	"helioscope/platform/timerange"
)

const (
	histogramSteps = 100
	maxLevels      = 20
)

// Histogram counts events by level in equal steps of time.
type Histogram struct {
	// Total counts all that match. If the span has no end, that includes the events of a clock that is a little
	// ahead, which are in no step.
	Total int64
	// Repeats is the number of slow-log lines that match, and are not counted because their request's own line is.
	Repeats int64
	// Start is nil if there are no steps.
	Start  *time.Time
	StepMS int64
	// Levels has one count for each step. Events without a level, and those of too many odd levels, are under "".
	Levels map[string][]int64
}

var roundSteps = []time.Duration{
	10 * time.Millisecond, 100 * time.Millisecond, time.Second, 2 * time.Second, 5 * time.Second, 10 * time.Second, 30 * time.Second,
	time.Minute, 2 * time.Minute, 5 * time.Minute, 10 * time.Minute, 15 * time.Minute, 30 * time.Minute,
	time.Hour, 2 * time.Hour, 3 * time.Hour, 6 * time.Hour, 12 * time.Hour, store.Day,
}

// histogramStep is the smallest round step that covers a length of time. It counts in milliseconds because a
// time.Duration ends at 292 years, and a producer's clock can be further off.
func histogramStep(lengthMS int64) int64 {
	for _, step := range roundSteps {
		if lengthMS <= step.Milliseconds()*histogramSteps {
			return step.Milliseconds()
		}
	}
	return (lengthMS/(store.Day.Milliseconds()*histogramSteps) + 1) * store.Day.Milliseconds()
}

func roundDown(ms, step int64) int64 { return ms - (ms%step+step)%step }

// Histogram counts what a search finds. A span with only a start ends now, and one without starts at the first event.
func (r *Reader) Histogram(ctx context.Context, search Search) (Histogram, error) {
	histogram := Histogram{Levels: map[string][]int64{}}
	selected, err := r.selectCounted(ctx, search)
	if err != nil {
		return histogram, err
	}
	histogram.Repeats = selected.repeats.count
	first, last := search.Span.Since, cmp.Or(search.Span.Until, time.Now())
	if first.IsZero() {
		var found timedTally
		if err := selected.Facet(ctx, selected.counted(), store.TimeBounds(), &found); err != nil {
			return histogram, err
		}
		if found.Count == 0 {
			return histogram, nil
		}
		first, last = found.Since, cmp.Or(search.Span.Until, found.Until)
	}
	counter := newStepCounter(&histogram, first, last)
	if histogram.StepMS%store.SlotLength.Milliseconds() == 0 {
		err = counter.bySlot(ctx, selected)
	} else {
		err = counter.byRange(ctx, selected)
	}
	return histogram, err
}

// timedTally is the reply to a facet with store.TimeBounds.
type timedTally struct {
	store.Tally[string]
	timerange.Range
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
	histogram.Start = new(time.UnixMilli(startMS).UTC())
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
func (c stepCounter) bySlot(ctx context.Context, selected selection) error {
	replies := make([]struct {
		Count int64
		Slots store.Labels
	}, len(selected.Collections))
	err := selected.Each(func(i int, one store.View) error {
		return one.Facet(ctx, selected.counted(), store.Object{"slots": store.SortedTerms(store.SlotField)}, &replies[i])
	})
	if err != nil {
		return err
	}
	for _, reply := range replies {
		c.Total += reply.Count
		for _, slot := range reply.Slots.Buckets {
			start, level := store.ParseSlot(slot.Val)
			c.add(level, start, slot.Count)
		}
	}
	return nil
}

func (c stepCounter) byRange(ctx context.Context, selected selection) error {
	type level struct {
		Val   string
		Steps store.Buckets[store.Tally[time.Time]]
	}
	end := c.Start.Add(time.Duration(c.steps*c.StepMS-1) * time.Millisecond)
	steps := store.Object{"steps": store.Object{
		"type": "range", "field": event.TimeField, "gap": fmt.Sprintf("+%dMILLISECONDS", c.StepMS),
		"start": timerange.Format(*c.Start), "end": timerange.Format(end),
	}}
	// Refining makes the counts of the listed levels whole, also where a shard has had to cut its list.
	levels := store.Terms("level", maxLevels).Nest(steps).With("missing", true).With("refine", true)
	var found struct {
		Count  int64
		Levels store.Buckets[level]
	}
	q := selected.counted()
	if err := selected.Facet(ctx, q, store.Object{"levels": levels}, &found); err != nil {
		return err
	}
	c.Total = found.Count
	if len(found.Levels.Buckets) == maxLevels {
		// The list may be cut, so all other levels are counted together with the events that have none.
		for _, listed := range found.Levels.Buckets {
			q += " -level:" + query.Quote(listed.Val)
		}
		found.Levels.Missing = level{}
		if err := selected.Facet(ctx, q, steps, &found.Levels.Missing); err != nil {
			return err
		}
	}
	for _, level := range found.Levels.WithMissing() {
		for _, step := range level.Steps.Buckets {
			c.add(level.Val, step.Val, step.Count)
		}
	}
	return nil
}
