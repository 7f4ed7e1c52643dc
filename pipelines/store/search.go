package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"time"

	"helioscope/pipelines/event"
	"helioscope/pipelines/query"
	"helioscope/platform/timerange"
)

// MaxPageSize is the most events that one search returns. Its cursor gives the rest.
const MaxPageSize = 1000

// ErrBadCursor is the error for a cursor that no search returned.
var ErrBadCursor = errors.New(`the cursor is not the "next" of an earlier search`)

// Search asks for events, newest first.
type Search struct {
	Query query.Query
	Span  timerange.Range
	Limit int
	// Cursor is the Next of the page before.
	Cursor string
	// only narrows it further, in Solr's syntax.
	only string
}

// Page is a part of what a search found.
type Page struct {
	Events []event.Event `json:"events"`
	Next   string        `json:"next,omitempty"`
}

// cursor is the time and number of the last event returned, and how many events with those two have been.
// Solr's own cursors would need doc values for the ids, which cost disk.
type cursor struct {
	millis, seq int64
	skip        int
}

const cursorLayout = "%d_%d_%d"

func matching(q query.Query, span timerange.Range) string {
	if span == (timerange.Range{}) {
		return "+(" + q.Solr() + ")"
	}
	return fmt.Sprintf("+(%s) +%s", q.Solr(), timeFilter(span))
}

// maxClockLead is how far a producer's clock may be ahead before its events are no longer taken for the present.
const maxClockLead = 5 * time.Minute

// endingNow gives an end to a span that has only a start in the past, so that "the last 15 minutes" has no event of
// next year.
func (s *Store) endingNow(span timerange.Range) timerange.Range {
	now := s.Now()
	if !span.Since.IsZero() && span.Until.IsZero() && !span.Since.After(now) {
		span.Until = now.Add(maxClockLead)
	}
	return span
}

// selection is the events of a search, to be counted.
type selection struct {
	collections []string
	// lines matches all of them, in Solr's syntax.
	lines string
	// repeats is to be left out of them where requests are counted.
	repeats repeats
}

func (s selection) requests() string { return s.lines + s.repeats.exclusion }

// selectEvents looks for repeats only if the query is about requests. Any other search counts lines.
func (s *Store) selectEvents(ctx context.Context, search Search) (selection, error) {
	span := s.endingNow(search.Span)
	collections, err := s.Collections(ctx, Logs, span)
	if err != nil {
		return selection{}, err
	}
	selected := selection{collections: collections, lines: matching(search.Query, span)}
	if search.Query.AboutRequests() {
		selected.repeats, err = s.findRepeats(ctx, collections, selected.lines)
	}
	return selected, err
}

// Count returns how many events match. For a query about requests, the two lines of a slow request count as one.
func (s *Store) Count(ctx context.Context, search Search) (int64, error) {
	selected, err := s.selectEvents(ctx, search)
	if err != nil {
		return 0, err
	}
	return s.count(ctx, selected.collections, url.Values{"q": {selected.requests()}})
}

// Search returns one page of events.
func (s *Store) Search(ctx context.Context, search Search) (Page, error) {
	var from cursor
	limit := min(search.Limit, MaxPageSize)
	f := finder{store: s, query: search.Query, span: s.endingNow(search.Span), only: search.only}
	if search.Cursor != "" {
		const mostSkipped = 1 << 20
		if _, err := fmt.Sscanf(search.Cursor, cursorLayout, &from.millis, &from.seq, &from.skip); err != nil || from.skip < 0 || from.skip > mostSkipped {
			return Page{}, ErrBadCursor
		}
		last := time.UnixMilli(from.millis)
		f.span.Until = last
		f.only += fmt.Sprintf(" +event_timestamp:[* TO %s] -(+%s +seq:{%d TO *])", timerange.Format(last), atInstant(last), from.seq)
	}
	// One more than the page tells whether there is a next.
	found, err := f.newest(ctx, from.skip+limit+1)
	if err != nil {
		return Page{}, err
	}
	found = found[min(from.skip, len(found)):]
	page := Page{Events: append([]event.Event{}, found[:min(limit, len(found))]...)}
	if len(found) > limit {
		for _, e := range page.Events {
			if e.Time.UnixMilli() != from.millis || e.Seq != from.seq {
				from = cursor{millis: e.Time.UnixMilli(), seq: e.Seq}
			}
			from.skip++
		}
		page.Next = fmt.Sprintf(cursorLayout, from.millis, from.seq, from.skip)
	}
	return page, nil
}

// finder finds the newest events without visiting all that match: it goes back in time and stops when it has enough.
type finder struct {
	store *Store
	query query.Query
	span  timerange.Range
	only  string
}

// lookBacks are the first steps back from the end of the span. After them it takes a day at a time.
var lookBacks = []time.Duration{4 * time.Minute, 2 * time.Hour}

func (f finder) newest(ctx context.Context, wanted int) ([]event.Event, error) {
	partitions, err := f.store.readable(ctx, Logs, f.span)
	if err != nil {
		return nil, err
	}
	var found []event.Event
	end := f.store.Now()
	if !f.span.Until.IsZero() && f.span.Until.Before(end) {
		end = f.span.Until
	}
	end = end.Truncate(time.Millisecond)
	until := f.span.Until
	for step := 0; step <= len(lookBacks); step++ {
		window := timerange.Range{Since: f.span.Since, Until: until}
		isLast := step == len(lookBacks) || !end.Add(-lookBacks[step]).After(f.span.Since)
		if !isLast {
			window.Since = end.Add(-lookBacks[step])
		}
		for _, partition := range slices.Backward(partitions) {
			if len(found) < wanted && partition.isDated() && partition.mayHold(window) {
				events, err := f.ask(ctx, []Partition{partition}, window, wanted-len(found))
				if err != nil {
					return nil, err
				}
				found = append(found, events...)
			}
		}
		until = window.Since.Add(-time.Millisecond)
		if isLast {
			break
		}
	}

	// Imports and the overflow can have any time. Only what is no older than the page's last event matters.
	span := f.span
	if len(found) == wanted {
		span.Since = found[wanted-1].Time
	}
	undated, err := f.ask(ctx, slices.DeleteFunc(partitions, Partition.isDated), span, wanted)
	if err != nil {
		return nil, err
	}
	found = append(found, undated...)
	slices.SortStableFunc(found, func(a, b event.Event) int {
		return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(b.Seq, a.Seq), cmp.Compare(a.Stream, b.Stream))
	})
	return found[:min(wanted, len(found))], nil
}

const (
	newestFirst = "event_timestamp desc, seq desc, stream asc"
	inOrder     = "event_timestamp asc, seq asc, stream desc"
)

func (f finder) ask(ctx context.Context, partitions []Partition, span timerange.Range, rows int) ([]event.Event, error) {
	return f.store.events(ctx, namesOf(partitions), url.Values{"q": {matching(f.query, span) + f.only}, "sort": {newestFirst}, "rows": {strconv.Itoa(rows)}})
}

func (s *Store) events(ctx context.Context, collections []string, params url.Values) ([]event.Event, error) {
	var reply selectReply[json.RawMessage, struct{}]
	if err := s.ask(ctx, collections, params, &reply); err != nil {
		return nil, err
	}
	events := make([]event.Event, len(reply.Response.Docs))
	for i, document := range reply.Response.Docs {
		e, err := readEvent(document)
		if err != nil {
			return nil, err
		}
		events[i] = e
	}
	return events, nil
}
