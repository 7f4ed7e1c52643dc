// Package reading searches and counts the events of the store.
package reading

import (
	"context"
	"fmt"
	"time"

	"helioscope/pipelines/query"
	"helioscope/pipelines/store"
	"helioscope/platform/timerange"
)

// Reader answers searches. It is safe for concurrent use.
type Reader struct {
	Store *store.Client
}

// NewReader returns a reader whose queries keep within the limits. It does not connect.
func NewReader(config store.Config, limits store.Limits) (*Reader, error) {
	client, err := store.NewClient(config, limits)
	if err != nil {
		return nil, err
	}
	return &Reader{client}, nil
}

// Search says which events are wanted.
type Search struct {
	Query query.Query
	Span  timerange.Range
	Limit int
	// Cursor is the Next of the page before.
	Cursor string
	// filter narrows it further. It is in Solr's syntax, and starts with a space.
	filter string
}

// maxClockLead is how far a producer's clock may be ahead before its events are no longer taken for the present.
const maxClockLead = 5 * time.Minute

// endingNow gives an end to a span that has only a start in the past, so that "the last 15 minutes" has no event of
// next year.
func endingNow(span timerange.Range) timerange.Range {
	now := time.Now()
	if !span.Since.IsZero() && span.Until.IsZero() && !span.Since.After(now) {
		span.Until = now.Add(maxClockLead)
	}
	return span
}

// matching is a query within a span, in Solr's syntax.
func matching(q query.Query, span timerange.Range) string {
	if span == (timerange.Range{}) {
		return "+(" + q.Solr() + ")"
	}
	return fmt.Sprintf("+(%s) +%s", q.Solr(), store.During(span))
}

// selection is where the events of a search are, and how to match them there.
type selection struct {
	store.View
	// lines matches all of the events, in Solr's syntax.
	lines string
	// repeats are those of the lines that must not be counted.
	repeats repeats
}

// counted matches the lines without the repeats.
func (s selection) counted() string { return s.lines + s.repeats.exclusion }

func (r *Reader) selectLines(ctx context.Context, search Search) (selection, error) {
	span := endingNow(search.Span)
	view, err := r.Store.Logs(ctx, span)
	return selection{View: view, lines: matching(search.Query, span)}, err
}

// selectCounted also finds the repeats, if the query is about requests. Any other search counts every line.
func (r *Reader) selectCounted(ctx context.Context, search Search) (selection, error) {
	selected, err := r.selectLines(ctx, search)
	if err != nil {
		return selected, err
	}
	if search.Query.AboutRequests() {
		selected.repeats, err = selected.findRepeats(ctx)
	}
	return selected, err
}

// Count returns how many events match. For a query about requests, the two lines of a slow request count as one.
func (r *Reader) Count(ctx context.Context, search Search) (int64, error) {
	selected, err := r.selectCounted(ctx, search)
	if err != nil {
		return 0, err
	}
	return selected.Count(ctx, selected.counted())
}
