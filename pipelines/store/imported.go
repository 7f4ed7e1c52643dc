package store

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"helioscope/pipelines/event"
	"helioscope/pipelines/query"
	"helioscope/platform/timerange"
)

// Imports is the imported events that a stream would have shipped itself. An import labels them with their node, and
// leaves out those that the node did ship, so they are what it has added to the stream's gaps.
type Imports struct {
	store       *Store
	collections []string
	filter      string
}

// ImportsFor returns them, or nil if there are none.
func (s *Store) ImportsFor(ctx context.Context, stream Stream) (*Imports, error) {
	partitions, err := s.readable(ctx, Logs, timerange.Range{})
	if err != nil {
		return nil, err
	}
	imports := &Imports{store: s, filter: "+origin:" + event.OriginImport + hasLabel("cluster", stream.Cluster)}
	imports.collections = namesOf(slices.DeleteFunc(partitions, func(p Partition) bool { return !p.Import }))
	isAgent := strings.HasSuffix(stream.Node, event.AgentSuffix)
	switch {
	case isAgent:
		imports.filter += hasLabel("host", stream.Host) + " -source:solr -source:jetty"
	case stream.Node != "":
		imports.filter += hasLabel("node", stream.Node) + " +source:solr"
	default:
		imports.filter += hasLabel("host", stream.Host) + " +source:solr"
	}
	count, err := s.count(ctx, imports.collections, url.Values{"q": {imports.filter}})
	if err != nil || count == 0 {
		return nil, err
	}
	if isAgent {
		return imports, nil
	}
	unshipped, err := s.unshippedLevels(ctx, stream.ID)
	for _, level := range unshipped {
		imports.filter += " -level:" + level
	}
	return imports, err
}

// unshippedLevels are those below the least severe that a stream has shipped, up to INFO. A file has them all the same.
func (s *Store) unshippedLevels(ctx context.Context, stream string) ([]string, error) {
	collections, err := s.Collections(ctx, Logs, timerange.Range{})
	if err != nil {
		return nil, err
	}
	levels := []string{"TRACE", "DEBUG", "INFO"}
	facets := object{"levels": object{"type": "terms", "field": "level", "limit": -1}}
	found, err := facet[struct {
		Count  int64
		Levels labelFacet
	}](ctx, s, collections, "+stream:"+query.Quote(stream), facets)
	if err != nil {
		return nil, err
	}
	if found.Count == 0 {
		// Nothing of it has arrived, so the appender's usual level is all there is to go by.
		return []string{"TRACE", "DEBUG"}, nil
	}
	for i, level := range levels {
		if slices.ContainsFunc(found.Levels.Buckets, func(shipped struct{ Val string }) bool { return shipped.Val == level }) {
			return levels[:i], nil
		}
	}
	return levels, nil
}

// Count returns how many there are in each span.
func (i *Imports) Count(ctx context.Context, spans []timerange.Range) ([]int64, error) {
	const spansAtOnce = 500
	counts := make([]int64, 0, len(spans))
	for some := range slices.Chunk(spans, spansAtOnce) {
		facets := object{}
		for at, span := range some {
			facets["span"+strconv.Itoa(at)] = object{"type": "query", "q": timeFilter(span)}
		}
		found, err := facet[rawFacets](ctx, i.store, i.collections, i.filter, facets)
		if err != nil {
			return nil, fmt.Errorf("count the imported events: %w", err)
		}
		for at := range some {
			var in struct{ Count int64 }
			if err := found.read("span"+strconv.Itoa(at), &in); err != nil {
				return nil, err
			}
			counts = append(counts, in.Count)
		}
	}
	return counts, nil
}
