package ledger

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"helioscope/pipelines/event"
	"helioscope/pipelines/store"
	"helioscope/platform/timerange"
)

// run is what the store knows of one stream, which is one run of one producer, seen from a span of time.
type run struct {
	ID string
	Producer

	// Beats is the time from its first heartbeat to its last, by its own clock, and Heard is when the last one arrived.
	// They are zero for a producer that sends none.
	Beats timerange.Range
	Heard time.Time
	// End is event.Stopped or event.Crashed, or "" while no heartbeat has said either.
	End string
	// LastSeq is the highest number that the ledger knows of.
	LastSeq int64
	// SettledSeq is the number up to which nothing more is on its way.
	SettledSeq int64
	// Before and After are the last numbers of the nearest heartbeats outside the span, or 0.
	Before, After int64

	// InSpan is from the lowest to the highest number of its stored events in the span, or zero if there are none.
	InSpan event.Range
	// Stored is from the earliest to the latest time of those events.
	Stored timerange.Range

	// Retired says that an operator has given the run up.
	Retired bool
	// PreviousEnd is the time up to which the node's run before this one has shipped, or zero.
	PreviousEnd time.Time
}

// streamBucket is what every bucket of byStream has.
type streamBucket struct {
	Val                 string
	Cluster, Host, Node store.Labels
}

func (b streamBucket) producer() Producer {
	return Producer{cmp.Or(b.Cluster.Values()...), cmp.Or(b.Host.Values()...), cmp.Or(b.Node.Values()...)}
}

// byStream runs facets for each stream among the documents that match a query. A Bucket embeds streamBucket.
func byStream[Bucket any](ctx context.Context, view store.View, q string, facets store.Object) ([]Bucket, error) {
	for _, field := range []string{"cluster", "host", "node"} {
		facets[field] = store.Terms(field, 1)
	}
	var found struct{ Streams store.Buckets[Bucket] }
	err := view.Facet(ctx, q, store.Object{"streams": store.Terms("stream", store.NoLimit).Nest(facets)}, &found)
	return found.Streams.Buckets, err
}

// runs returns every run that the ledger knows, and those with events in the span, in order of id.
func (v verifier) runs(ctx context.Context) ([]run, error) {
	runs, err := v.recordedRuns(ctx)
	if err != nil {
		return nil, err
	}
	view, err := v.store.Logs(ctx, v.span)
	if err != nil {
		return nil, err
	}
	stored, err := storedRuns(ctx, view, "+"+store.During(v.span))
	if err != nil {
		return nil, err
	}
	for _, found := range stored {
		r := runs[found.ID]
		r.ID, r.InSpan, r.Stored = found.ID, found.InSpan, found.Stored
		r.Producer = cmp.Or(r.Producer, found.Producer)
		runs[found.ID] = r
	}
	return slices.SortedFunc(maps.Values(runs), func(a, b run) int { return cmp.Compare(a.ID, b.ID) }), nil
}

// storedRuns lists the runs of the numbered events that match a filter.
func storedRuns(ctx context.Context, view store.View, filter string) (runs []run, _ error) {
	const isNumbered = "+stream:[* TO *] -origin:" + event.OriginImport
	type bucket struct {
		streamBucket
		timerange.Range
		First, Last int64
	}
	bounds := store.TimeBounds().With("first", "min(seq)").With("last", "max(seq)")
	streams, err := byStream[bucket](ctx, view, isNumbered+" "+filter, bounds)
	for _, b := range streams {
		if b.Last > 0 {
			runs = append(runs, run{ID: b.Val, Producer: b.producer(), InSpan: event.Range{First: b.First, Last: b.Last}, Stored: b.Range})
		}
	}
	return runs, err
}

// recordedRuns returns the runs that have entries in the ledger, by id.
func (v verifier) recordedRuns(ctx context.Context) (map[string]run, error) {
	view, err := v.store.Serving(ctx, store.LedgerCollection)
	if err != nil {
		return nil, err
	}
	seqOfBeats := func(aggregate, filterLayout string, at time.Time) store.Object {
		return store.Matching(isHeartbeat + fmt.Sprintf(filterLayout, timerange.Format(at))).Nest(store.Object{"seq": aggregate})
	}
	beats := store.TimeBounds().With("heard", "max(received)").With("states", store.Object{"type": "terms", "field": "state"})
	facets := store.Object{
		"last":    "max(last_seq)",
		"beats":   store.Matching(isHeartbeat).Nest(beats),
		"settled": seqOfBeats("max(sent_seq)", " +settled:[* TO %s]", v.now),
	}
	if !v.span.Since.IsZero() {
		facets["before"] = seqOfBeats("max(last_seq)", " +event_timestamp:[* TO %s}", v.span.Since)
	}
	if !v.span.Until.IsZero() {
		facets["after"] = seqOfBeats("min(last_seq)", " +event_timestamp:{%s TO *]", v.span.Until)
	}
	type bucket struct {
		streamBucket
		Last  int64
		Beats struct {
			timerange.Range
			Heard  time.Time
			States store.Labels
		}
		Settled, Before, After struct{ Seq int64 }
	}
	streams, err := byStream[bucket](ctx, view, "+*:* -"+isRetirement, facets)
	runs := map[string]run{}
	for _, b := range streams {
		r := run{
			ID: b.Val, Producer: b.producer(), Beats: b.Beats.Range, Heard: b.Beats.Heard,
			LastSeq: b.Last, SettledSeq: b.Settled.Seq, Before: b.Before.Seq, After: b.After.Seq,
		}
		for _, state := range b.Beats.States.Values() {
			if state != event.Running && r.End != event.Stopped {
				r.End = state
			}
		}
		runs[b.Val] = r
	}
	return runs, err
}
