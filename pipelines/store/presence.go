package store

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"helioscope/pipelines/event"
	"helioscope/pipelines/query"
	"helioscope/platform/timerange"
)

const (
	// A range that is not as expected is split this many ways, until it is narrow enough to list.
	splitWays  = 8
	listWidth  = 1 << 15
	exactBelow = 1 << 53
)

// Presence is which numbers of a stream the logs have.
type Presence struct {
	Present event.Ranges
	// Duplicates counts the events whose number another event has too.
	Duplicates int64
}

// SeqIndex looks for one stream's events.
type SeqIndex struct {
	store       *Store
	collections []string
	filter      string
}

// SeqIndex returns a census of the events that a stream logged in a span of time.
func (s *Store) SeqIndex(ctx context.Context, stream string, span timerange.Range) (SeqIndex, error) {
	collections, err := s.Collections(ctx, Logs, span)
	return s.census(collections, stream, "+"+timeFilter(span)), err
}

func (s *Store) census(collections []string, stream, filter string) SeqIndex {
	return SeqIndex{s, collections, fmt.Sprintf("+stream:%s -origin:%s %s", query.Quote(stream), event.OriginImport, filter)}
}

func (c SeqIndex) matching(r event.Range) string {
	return fmt.Sprintf("%s +seq:[%d TO %d]", c.filter, r.First, r.Last)
}

// Refresh makes the census see everything that has been written.
func (c SeqIndex) Refresh(ctx context.Context) error { return c.store.Refresh(ctx, c.collections...) }

// Extent returns the lowest and highest number that is present within a range, or a zero Range.
func (c SeqIndex) Extent(ctx context.Context, r event.Range) (event.Range, error) {
	return facet[event.Range](ctx, c.store, c.collections, c.matching(r), object{"first": "min(seq)", "last": "max(seq)"})
}

// Find returns the numbers that are present within a range. absent has those that probably are not: a range whose
// count and sum of numbers are as that predicts takes one query, however long it is.
func (c SeqIndex) Find(ctx context.Context, r event.Range, absent event.Ranges) (Presence, error) {
	var found Presence
	err := c.find(ctx, r, absent, &found)
	return found, err
}

func (c SeqIndex) find(ctx context.Context, r event.Range, absent event.Ranges, found *Presence) error {
	if r.Count() == 0 {
		return nil
	}
	totals, err := facet[struct {
		Count int64
		Sum   float64
	}](ctx, c.store, c.collections, c.matching(r), object{"sum": "sum(seq)"})
	if err != nil || totals.Count == 0 {
		return err
	}
	expected := (event.Ranges{r}).Minus(absent)
	if totals.Count == expected.Count() && totals.Sum < exactBelow && totals.Sum == sumOf(expected) {
		for _, part := range expected {
			found.Present = found.Present.Append(part)
		}
		return nil
	}
	if totals.Count <= listWidth || r.Count() <= listWidth {
		return c.list(ctx, r, found)
	}
	width := r.Count()/splitWays + 1
	for first := r.First; first <= r.Last; first += width {
		if err := c.find(ctx, event.Range{First: first, Last: min(first+width-1, r.Last)}, absent, found); err != nil {
			return err
		}
	}
	return nil
}

func sumOf(ranges event.Ranges) float64 {
	var sum float64
	for _, r := range ranges {
		sum += float64(r.First+r.Last) / 2 * float64(r.Count())
	}
	return sum
}

// list counts each number with a facet, which reads only doc values.
func (c SeqIndex) list(ctx context.Context, r event.Range, found *Presence) error {
	listed, err := facet[struct {
		Numbers buckets[struct{ Val, Count int64 }]
	}](ctx, c.store, c.collections, c.matching(r), object{"numbers": object{"type": "terms", "field": "seq", "limit": -1, "sort": "index asc"}})
	for _, number := range listed.Numbers.Buckets {
		found.Present = found.Present.Append(event.Range{First: number.Val, Last: number.Val})
		found.Duplicates += number.Count - 1
	}
	return err
}

// Times returns when the events with the given numbers were logged, for those that are present.
func (c SeqIndex) Times(ctx context.Context, numbers []int64) (map[int64]time.Time, error) {
	terms := make([]string, len(numbers))
	for i, number := range numbers {
		terms[i] = strconv.FormatInt(number, 10)
	}
	var reply selectReply[struct {
		Seq  int64
		Time time.Time `json:"event_timestamp"`
	}, struct{}]
	err := c.store.ask(ctx, c.collections, url.Values{
		"q": {c.filter}, "fq": {"{!terms f=seq}" + strings.Join(terms, ",")}, "fl": {"seq,event_timestamp"}, "rows": {strconv.Itoa(2 * len(numbers))},
	}, &reply)
	times := map[int64]time.Time{}
	for _, document := range reply.Response.Docs {
		times[document.Seq] = document.Time
	}
	return times, err
}
