package ledger

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"helioscope/pipelines/event"
	"helioscope/pipelines/query"
	"helioscope/pipelines/store"
	"helioscope/platform/timerange"
)

const (
	// A range that is not as expected is split this many ways, until it has at most maxListed numbers.
	splitWays = 8
	maxListed = 1 << 15
	// maxExactSum is where a float64, in which Solr sums, starts to round.
	maxExactSum = 1 << 53
)

// presence is which numbers of a stream the logs have.
type presence struct {
	present event.Ranges
	// duplicates counts the events whose number another event has too.
	duplicates int64
}

// seqIndex looks for one stream's events by their numbers.
type seqIndex struct {
	store.View
	filter string
}

func newSeqIndex(view store.View, stream, filter string) seqIndex {
	return seqIndex{view, fmt.Sprintf("+stream:%s -origin:%s %s", query.Quote(stream), event.OriginImport, filter)}
}

// seqIndex returns the index of the events that a stream logged in a span of time.
func (l Ledger) seqIndex(ctx context.Context, stream string, span timerange.Range) (seqIndex, error) {
	view, err := l.store.Logs(ctx, span)
	return newSeqIndex(view, stream, "+"+store.During(span)), err
}

func (x seqIndex) matching(r event.Range) string {
	return fmt.Sprintf("%s +seq:[%d TO %d]", x.filter, r.First, r.Last)
}

// extent returns the lowest and highest of some numbers that a stream logged in a span, or a zero Range.
func (l Ledger) extent(ctx context.Context, stream string, span timerange.Range, numbers event.Range) (found event.Range, _ error) {
	index, err := l.seqIndex(ctx, stream, span)
	if err != nil {
		return found, err
	}
	err = index.Facet(ctx, index.matching(numbers), store.Object{"first": "min(seq)", "last": "max(seq)"}, &found)
	return found, err
}

// find adds the numbers that are present within a range to found, which must have only lower ones so far. absent has
// those that probably are not: a range whose count and sum of numbers are as that predicts takes one query, however long.
func (x seqIndex) find(ctx context.Context, r event.Range, absent event.Ranges, found *presence) error {
	if r.Count() == 0 {
		return nil
	}
	var totals struct {
		Count int64
		Sum   float64
	}
	if err := x.Facet(ctx, x.matching(r), store.Object{"sum": "sum(seq)"}, &totals); err != nil {
		return err
	}
	if totals.Count == 0 {
		return nil
	}
	expected := event.Ranges{r}.Minus(absent)
	if totals.Count == expected.Count() && totals.Sum < maxExactSum && totals.Sum == sumOf(expected) {
		for _, numbers := range expected {
			found.present = found.present.Append(numbers)
		}
		return nil
	}
	if totals.Count <= maxListed || r.Count() <= maxListed {
		return x.list(ctx, r, found)
	}
	width := r.Count()/splitWays + 1
	for first := r.First; first <= r.Last; first += width {
		if err := x.find(ctx, event.Range{First: first, Last: min(first+width-1, r.Last)}, absent, found); err != nil {
			return err
		}
	}
	return nil
}

func sumOf(ranges event.Ranges) (sum float64) {
	for _, r := range ranges {
		sum += float64(r.First+r.Last) / 2 * float64(r.Count())
	}
	return sum
}

// list counts each number with a facet, which reads only doc values.
func (x seqIndex) list(ctx context.Context, r event.Range, found *presence) error {
	var listed struct {
		Numbers store.Buckets[store.Tally[int64]]
	}
	err := x.Facet(ctx, x.matching(r), store.Object{"numbers": store.SortedTerms("seq")}, &listed)
	for _, number := range listed.Numbers.Buckets {
		found.present = found.present.Append(event.Range{First: number.Val, Last: number.Val})
		found.duplicates += number.Count - 1
	}
	return err
}

// neighbourTimes returns when the events just before and just after each range were logged, by number, for those that
// are present.
func (x seqIndex) neighbourTimes(ctx context.Context, ranges []event.Range) (map[int64]time.Time, error) {
	var numbers []string
	for _, r := range ranges {
		numbers = append(numbers, strconv.FormatInt(r.First-1, 10), strconv.FormatInt(r.Last+1, 10))
	}
	var documents []struct {
		Seq  int64
		Time time.Time `json:"event_timestamp"`
	}
	params := url.Values{
		"q": {x.filter}, "fq": {"{!terms f=seq}" + strings.Join(numbers, ",")},
		"fl": {"seq,event_timestamp"}, "rows": {strconv.Itoa(2 * len(numbers))},
	}
	_, err := x.Select(ctx, params, &documents, nil)
	times := map[int64]time.Time{}
	for _, document := range documents {
		times[document.Seq] = document.Time
	}
	return times, err
}
