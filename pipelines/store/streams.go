package store

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"helioscope/pipelines/event"
	"helioscope/platform/timerange"
)

// Stream is what the store knows of one run of one producer, seen from a span of time.
type Stream struct {
	ID string
	Producer

	// Beats is the time from its first heartbeat to its last, by its own clock, and Heard is when that one arrived.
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
}

type labelFacet = buckets[struct{ Val string }]

type producerFacets struct {
	Cluster, Host, Node labelFacet
}

func (f producerFacets) producer() Producer {
	first := func(facet labelFacet) string {
		if len(facet.Buckets) == 0 {
			return ""
		}
		return facet.Buckets[0].Val
	}
	return Producer{first(f.Cluster), first(f.Host), first(f.Node)}
}

// byStream is a facet with a bucket for each stream, which has the given facets and the stream's producer.
func byStream(facets object) object {
	for _, field := range []string{"cluster", "host", "node"} {
		facets[field] = object{"type": "terms", "field": field, "limit": 1}
	}
	return object{"streams": object{"type": "terms", "field": "stream", "limit": -1, "facet": facets}}
}

func within(query string, facets object) object {
	return object{"type": "query", "q": query, "facet": facets}
}

// isNumbered matches the events that are in the ledger.
const isNumbered = "+stream:[* TO *] -origin:" + event.OriginImport

// Streams returns every stream that the ledger knows, and those with events in the span, in order of id.
func (s *Store) Streams(ctx context.Context, span timerange.Range) ([]Stream, error) {
	streams, err := s.ledgerStreams(ctx, span)
	if err != nil {
		return nil, err
	}
	collections, err := s.Collections(ctx, Logs, span)
	if err != nil {
		return nil, err
	}
	stored, err := s.storedStreams(ctx, collections, "+"+timeFilter(span))
	for _, found := range stored {
		stream := streams[found.ID]
		stream.ID, stream.InSpan, stream.Stored, stream.Producer = found.ID, found.InSpan, found.Stored, cmp.Or(stream.Producer, found.Producer)
		streams[found.ID] = stream
	}
	return slices.SortedFunc(maps.Values(streams), func(a, b Stream) int { return cmp.Compare(a.ID, b.ID) }), err
}

// storedStreams lists the streams of the events that match a filter.
func (s *Store) storedStreams(ctx context.Context, collections []string, filter string) ([]Stream, error) {
	found, err := facet[struct {
		Streams buckets[struct {
			Val string
			producerFacets
			timerange.Range
			First, Last int64
		}]
	}](ctx, s, collections, isNumbered+" "+filter, byStream(object{"first": "min(seq)", "last": "max(seq)", "since": "min(event_timestamp)", "until": "max(event_timestamp)"}))
	var streams []Stream
	for _, bucket := range found.Streams.Buckets {
		if bucket.Last > 0 {
			streams = append(streams, Stream{ID: bucket.Val, Producer: bucket.producer(), InSpan: event.Range{First: bucket.First, Last: bucket.Last}, Stored: bucket.Range})
		}
	}
	return streams, err
}

func (s *Store) ledgerStreams(ctx context.Context, span timerange.Range) (map[string]Stream, error) {
	if err := s.requireServing(ctx, ledgerCollection); err != nil {
		return nil, err
	}
	facets := object{
		"last": "max(last_seq)",
		"beats": within(isHeartbeat, object{
			"since": "min(event_timestamp)", "until": "max(event_timestamp)", "heard": "max(received)",
			"states": object{"type": "terms", "field": "state"},
		}),
		"settled": within(fmt.Sprintf("%s +settled:[* TO %s]", isHeartbeat, timerange.Format(s.Now())), object{"seq": "max(sent_seq)"}),
	}
	if !span.Since.IsZero() {
		facets["before"] = within(fmt.Sprintf("%s +event_timestamp:[* TO %s}", isHeartbeat, timerange.Format(span.Since)), object{"seq": "max(last_seq)"})
	}
	if !span.Until.IsZero() {
		facets["after"] = within(fmt.Sprintf("%s +event_timestamp:{%s TO *]", isHeartbeat, timerange.Format(span.Until)), object{"seq": "min(last_seq)"})
	}
	type seq struct{ Seq int64 }
	found, err := facet[struct {
		Streams buckets[struct {
			Val string
			producerFacets
			Last  int64
			Beats struct {
				timerange.Range
				Heard  time.Time
				States labelFacet
			}
			Settled, Before, After seq
		}]
	}](ctx, s, []string{ledgerCollection}, "+*:* -"+isRetirement, byStream(facets))
	streams := map[string]Stream{}
	for _, bucket := range found.Streams.Buckets {
		stream := Stream{
			ID: bucket.Val, Producer: bucket.producer(), Beats: bucket.Beats.Range, Heard: bucket.Beats.Heard,
			LastSeq: bucket.Last, SettledSeq: bucket.Settled.Seq, Before: bucket.Before.Seq, After: bucket.After.Seq,
		}
		for _, state := range bucket.Beats.States.Buckets {
			if state.Val != event.Running && stream.End != event.Stopped {
				stream.End = state.Val
			}
		}
		streams[bucket.Val] = stream
	}
	return streams, err
}
