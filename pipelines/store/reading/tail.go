package reading

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"helioscope/pipelines/event"
	"helioscope/pipelines/query"
	"helioscope/pipelines/store"
	"helioscope/platform/timerange"
)

// TailOverlap is how long after the indexer has sent an event it may still become visible, and be found by a Tail.
const TailOverlap = 90 * time.Second

// Tail follows the events that match a query by the time of their arrival, so it finds the late ones too.
// Events do not become visible in order. It therefore counts the arrivals of each recent second, and reads those
// seconds again whose count has changed.
type Tail struct {
	// From is the first second that it still looks at. A new Tail from there misses nothing that this one would find.
	From time.Time

	reader *Reader
	query  query.Query
	read   map[time.Time]readSecond
	passed RecentIDs
}

// arrivals sums up the events that arrived in one second. A redelivered event moves to a later second, so the count alone
// could stay the same while another joins. The sum of their numbers shows that.
type arrivals struct {
	Count int64
	Sum   float64
}

// readSecond is what a tail has made of one second's arrivals.
type readSecond struct {
	arrivals
	// hasSkips keeps it from being read again, which would show events that have been counted as skipped.
	hasSkips bool
}

// Skipped is the events that a poll has left out. Span holds their own times.
type Skipped struct {
	Count int64
	Span  timerange.Range
}

func (s *Skipped) add(count int64, span timerange.Range) {
	if s.Count == 0 || span.Since.Before(s.Span.Since) {
		s.Span.Since = span.Since
	}
	if s.Count == 0 || span.Until.After(s.Span.Until) {
		s.Span.Until = span.Until
	}
	s.Count += count
}

// Tail starts following from a second of arrival.
func (r *Reader) Tail(q query.Query, from time.Time) *Tail {
	return &Tail{From: from.Truncate(time.Second), reader: r, query: q, read: map[time.Time]readSecond{}}
}

func (t *Tail) sinceFrom() string { return fmt.Sprintf("received:[%s TO *]", timerange.Format(t.From)) }

// Backlog returns the newest events that arrived before From, oldest first.
func (t *Tail) Backlog(ctx context.Context, span timerange.Range, limit int) ([]event.Event, error) {
	page, err := t.reader.Search(ctx, Search{Query: t.query, Span: span, Limit: limit, filter: " -" + t.sinceFrom()})
	slices.Reverse(page.Events)
	return page.Events, err
}

// Overlap is how many of the events that it has passed on or skipped a new Tail that starts at From would meet again.
func (t *Tail) Overlap() (count int64) {
	for _, second := range t.read {
		count += second.Count
	}
	return count
}

// Poll passes on what has arrived since the last call. With a limit above 0 it takes only that many, from the latest
// seconds, and returns the others as skipped, even with an error.
// After an error it can be called again, and misses nothing.
func (t *Tail) Poll(ctx context.Context, limit int64, each func([]event.Event) error) (skipped Skipped, err error) {
	started := time.Now()
	view, err := t.reader.Store.Logs(ctx, timerange.Range{})
	if err != nil {
		return skipped, err
	}
	type second struct {
		Val time.Time
		arrivals
		timerange.Range
	}
	seconds := store.SortedTerms("received").Nest(store.TimeBounds().With("sum", "sum(seq)"))
	var found struct{ Seconds store.Buckets[second] }
	q := fmt.Sprintf("+(%s) +%s", t.query.Solr(), t.sinceFrom())
	if err := view.Facet(ctx, q, store.Object{"seconds": seconds}, &found); err != nil {
		return skipped, err
	}
	changed := slices.DeleteFunc(found.Seconds.Buckets, func(s second) bool { return t.read[s.Val].arrivals == s.arrivals })
	freshIn := func(s second) int64 { return max(s.Count-t.read[s.Val].Count, 0) }
	// later is how many fresh events the seconds after the current one have. They have the first claim on the limit.
	var later int64
	for _, s := range changed {
		later += freshIn(s)
	}
	for _, s := range changed {
		fresh := freshIn(s)
		later -= fresh
		hasSkips := t.read[s.Val].hasSkips
		var start int64
		if hasSkips {
			start = s.Count
		} else if limit > 0 && later+fresh > limit {
			start = s.Count - max(limit-later, 0)
		}
		passed, err := t.passSecond(ctx, view, s.Val, start, s.Count, each)
		if err != nil {
			return skipped, err
		}
		// The fresh events need not be the second's last, so the skipped ones are worked out from what was really passed on.
		if start > 0 && passed < fresh {
			skipped.add(fresh-passed, s.Range)
			hasSkips = true
		}
		t.read[s.Val] = readSecond{s.arrivals, hasSkips}
	}
	from := started.Add(-TailOverlap).Truncate(time.Second)
	if from.After(t.From) {
		t.From = from
		maps.DeleteFunc(t.read, func(at time.Time, _ readSecond) bool { return at.Before(from) })
	}
	return skipped, nil
}

// passSecond passes on those of a second's events from start to end that are new, and counts them.
func (t *Tail) passSecond(
	ctx context.Context, view store.View, at time.Time, start, end int64, each func([]event.Event) error,
) (passed int64, err error) {
	q := fmt.Sprintf("+(%s) +received:[%s TO %[2]s]", t.query.Solr(), timerange.Format(at))
	for ; start < end; start += MaxPageSize {
		// Those that have become visible since the count belong to the next poll.
		params := sorted(q, oldestFirst, int(min(MaxPageSize, end-start)))
		params.Set("start", strconv.FormatInt(start, 10))
		events, err := view.Events(ctx, params)
		if err != nil {
			return passed, err
		}
		events = t.passed.Sift(events, time.Now())
		if len(events) == 0 {
			continue
		}
		if err := each(events); err != nil {
			return passed, err
		}
		passed += int64(len(events))
	}
	return passed, nil
}
