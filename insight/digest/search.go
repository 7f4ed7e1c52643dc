package digest

import (
	"context"
	"fmt"

	"helioscope/pipelines/event"
	"helioscope/pipelines/query"
	"helioscope/pipelines/store"
	"helioscope/platform/timerange"
)

// Scope is the stored events that a digest is of.
type Scope struct {
	// Query narrows them, in the language of searches.
	Query string
	Span  timerange.Range
	// MostEvents bounds the work. With more, the digest is of the newest.
	MostEvents int
	// Progress, if set, is told how many events there are to read, and then of each.
	Progress func(total int64) (each func())
}

// FromStore reads the queries and errors of a scope. It returns the span that it has covered.
func FromStore(ctx context.Context, logs store.Searcher, scope Scope) (*Digest, timerange.Range, error) {
	d, span := New(), scope.Span
	narrowed := func(ours string) string { return query.Join(ours, scope.Query) }
	if _, err := logs.Count(ctx, scope.Query, span); err != nil {
		return d, span, err
	}
	// Requests to shards are most of a log, and are needed only for the queries that came in a body.
	inBodies, err := logs.Count(ctx, narrowed("kind:query is_shard:false fingerprint:*not*logged*"), span)
	if err != nil {
		return d, span, err
	}
	wanted := "((kind:query is_shard:false) OR level:ERROR OR level:FATAL)"
	if inBodies > 0 {
		wanted = "(kind:query OR level:ERROR OR level:FATAL)"
	}
	each := func() {}
	if scope.Progress != nil {
		total, err := logs.Count(ctx, narrowed(wanted), span)
		if err != nil {
			return d, span, err
		}
		each = scope.Progress(total)
	}
	more, err := logs.Search(ctx, narrowed(wanted), span, scope.MostEvents, func(e *event.Event) error {
		each()
		d.Add(e)
		return nil
	})
	if more {
		span.Since = d.since
		d.notes = append(d.notes, fmt.Sprintf("These are the newest %d lines, from %s on. `helio digest` reads them all.", scope.MostEvents, d.since.Format(timerange.Layout)))
	}
	if err == nil && inBodies == 0 {
		d.shardRequests, err = logs.Count(ctx, narrowed("kind:query is_shard:true -logger:SlowRequest"), span)
	}
	return d, span, err
}
