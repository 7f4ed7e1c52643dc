package reading

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"time"

	"helioscope/pipelines/event"
	"helioscope/pipelines/store"
	"helioscope/platform/timerange"
)

// MaxPageSize is the most events that one search returns. Its cursor gives the rest.
const MaxPageSize = 1000

const (
	newestFirst = "event_timestamp desc, seq desc, stream asc"
	oldestFirst = "event_timestamp asc, seq asc, stream desc"
)

// sorted is the parameters of a query for the first rows in an order.
func sorted(q, order string, rows int) url.Values {
	return url.Values{"q": {q}, "sort": {order}, "rows": {strconv.Itoa(rows)}}
}

// Page is some of what a search found, newest first.
type Page struct {
	Events []event.Event
	Next   string
}

// ErrBadCursor is the error for a cursor that no search returned.
var ErrBadCursor = errors.New(`the cursor is not the "next" of an earlier search`)

// cursor is the time and number of the last event returned, and how many events with that time and number have been
// returned. Solr's own cursors would need doc values for the ids, which cost disk.
type cursor struct {
	millis, seq int64
	skip        int
}

const cursorLayout = "%d_%d_%d"

func parseCursor(text string) (c cursor, err error) {
	const maxSkip = 1 << 20
	_, err = fmt.Sscanf(text, cursorLayout, &c.millis, &c.seq, &c.skip)
	if err != nil || c.skip < 0 || c.skip > maxSkip {
		return c, ErrBadCursor
	}
	return c, nil
}

// after is the text of the cursor that follows a page which started at this one.
func (c cursor) after(page []event.Event) string {
	for _, e := range page {
		if e.Time.UnixMilli() != c.millis || e.Seq != c.seq {
			c = cursor{millis: e.Time.UnixMilli(), seq: e.Seq}
		}
		c.skip++
	}
	return fmt.Sprintf(cursorLayout, c.millis, c.seq, c.skip)
}

// laterInMillisecond matches the events of one millisecond whose numbers are above seq.
func laterInMillisecond(at time.Time, seq int64) string {
	return fmt.Sprintf("(+%s +seq:{%d TO *])", store.Between(at, at), seq)
}

// upTo is a filter for the events up to and including a time and a number.
func upTo(at time.Time, seq int64) string {
	return fmt.Sprintf(" +event_timestamp:[* TO %s] -%s", timerange.Format(at), laterInMillisecond(at, seq))
}

// Search returns one page of events.
func (r *Reader) Search(ctx context.Context, search Search) (page Page, err error) {
	search.Span = endingNow(search.Span)
	var from cursor
	if search.Cursor != "" {
		from, err = parseCursor(search.Cursor)
		if err != nil {
			return page, err
		}
		search.Span.Until = time.UnixMilli(from.millis)
		search.filter += upTo(search.Span.Until, from.seq)
	}
	limit := min(search.Limit, MaxPageSize)
	// One more than the page tells whether there is a next.
	found, err := r.newest(ctx, search, from.skip+limit+1)
	if err != nil {
		return page, err
	}
	found = found[min(from.skip, len(found)):]
	page.Events = append([]event.Event{}, found[:min(limit, len(found))]...)
	if len(found) > limit {
		page.Next = from.after(page.Events)
	}
	return page, nil
}

// newest finds the newest events without visiting all that match: it goes back in time and stops when it has enough.
func (r *Reader) newest(ctx context.Context, search Search, wanted int) ([]event.Event, error) {
	span := search.Span
	partitions, err := r.Store.Readable(ctx, store.Logs, span)
	if err != nil {
		return nil, err
	}
	ask := func(span timerange.Range, rows int, collections ...string) ([]event.Event, error) {
		return r.Store.View(collections...).Events(ctx, sorted(matching(search.Query, span)+search.filter, newestFirst, rows))
	}
	var found []event.Event
	for _, window := range windowsBack(span, time.Now()) {
		for _, partition := range slices.Backward(partitions) {
			if len(found) >= wanted || !partition.IsDated() || !partition.MayHold(window) {
				continue
			}
			events, err := ask(window, wanted-len(found), partition.Name())
			if err != nil {
				return nil, err
			}
			found = append(found, events...)
		}
	}

	// Imports and the overflow can have any time. Only what is no older than the page's last event matters.
	if len(found) == wanted {
		span.Since = found[wanted-1].Time
	}
	undated, err := ask(span, wanted, partitions.Except(store.Partition.IsDated).Names()...)
	if err != nil {
		return nil, err
	}
	found = append(found, undated...)
	slices.SortStableFunc(found, func(a, b event.Event) int {
		return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(b.Seq, a.Seq), cmp.Compare(a.Stream, b.Stream))
	})
	return found[:min(wanted, len(found))], nil
}

// windowsBack cuts a span into its last minutes, its last hours and the rest. Most searches fill a page from the first.
func windowsBack(span timerange.Range, now time.Time) (windows []timerange.Range) {
	end := now
	if !span.Until.IsZero() && span.Until.Before(now) {
		end = span.Until
	}
	for _, lookBack := range []time.Duration{4 * time.Minute, 2 * time.Hour} {
		since := end.Truncate(time.Millisecond).Add(-lookBack)
		if !since.After(span.Since) {
			break
		}
		windows = append(windows, timerange.Range{Since: since, Until: span.Until})
		span.Until = since.Add(-time.Millisecond)
	}
	return append(windows, span)
}

// First returns the oldest event that matches, if any does.
func (r *Reader) First(ctx context.Context, search Search) ([]event.Event, error) {
	selected, err := r.selectLines(ctx, search)
	if err != nil {
		return nil, err
	}
	return selected.Events(ctx, sorted(selected.lines, oldestFirst, 1))
}
