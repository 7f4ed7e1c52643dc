package digest

import (
	"slices"

	"helioscope/insight/trace"
	"helioscope/pipelines/enrich"
	"helioscope/pipelines/event"
	"helioscope/pipelines/shape"
)

const (
	// generationBytes is about how much of a log can lie between the lines of one request, in either order, for them to be matched.
	generationBytes = 4 << 20
	maxLinesPerID   = 64
)

// bodies finds the shape of the queries that came in a JSON body. Solr logs their parameters only in their requests to shards.
//
// To bound its memory, it keeps the lines in two generations, by request id. When the young generation is full, the queries of
// the old one are resolved with the shard lines that have been seen, and the young one becomes the old one.
type bodies struct {
	young, old map[string]*lineGroup
	youngBytes int
	groupCount int
	// resolved gets each query in the end. shardParams is "" if none of its requests to shards was found.
	resolved func(query *event.Event, shardParams string)
}

// lineGroup is the lines with one id.
type lineGroup struct {
	// number orders the groups by when they were first seen.
	number  int
	queries []event.Event
	shards  []shardLine
}

// shardLine is what is kept of a request to a shard. There are many, so it is smaller than an event.
type shardLine struct {
	millis           int64
	cluster, message string
}

// group returns the lines of an id, which are about to grow by size bytes, and moves them to the young generation.
func (b *bodies) group(id string, size int) *lineGroup {
	b.youngBytes += size
	if b.young == nil || b.youngBytes > generationBytes {
		b.nextGeneration()
	}
	group := b.young[id]
	if group != nil {
		return group
	}
	group = b.old[id]
	if group == nil {
		b.groupCount++
		group = &lineGroup{number: b.groupCount, shards: make([]shardLine, 0, 4)}
	}
	delete(b.old, id)
	b.young[id] = group
	return group
}

func (b *bodies) addShardLine(e *event.Event) {
	const overhead = 300
	id := trace.IDOf(e)
	if id == "" {
		return
	}
	group := b.group(id, overhead+len(e.Message))
	if len(group.shards) < maxLinesPerID {
		group.shards = append(group.shards, shardLine{e.Time.UnixMilli(), e.Cluster, e.Message})
	}
}

func (b *bodies) addQuery(e *event.Event) {
	id := trace.IDOf(e)
	if id == "" {
		b.resolved(e, "")
		return
	}
	group := b.group(id, 2*e.Size())
	group.queries = append(group.queries, *e)
	if len(group.queries) == maxLinesPerID {
		b.resolve(group)
		*group = lineGroup{number: group.number}
	}
}

func (b *bodies) nextGeneration() {
	var waiting []*lineGroup
	for _, group := range b.old {
		if group.queries != nil {
			waiting = append(waiting, group)
		}
	}
	// Sort them so that two runs choose the same examples.
	slices.SortFunc(waiting, func(a, b *lineGroup) int { return a.number - b.number })
	for _, group := range waiting {
		b.resolve(group)
	}
	b.young, b.old = make(map[string]*lineGroup, len(b.young)), b.young
	b.youngBytes = 0
}

func (b *bodies) resolve(group *lineGroup) {
	chosen := make([]string, len(group.queries))
	// A request that only fetches fields lacks the sort and the facets, so it is taken only in the second pass.
	for _, secondPass := range []bool{false, true} {
		for _, kept := range group.shards {
			if !slices.Contains(chosen, "") {
				break
			}
			line := event.Event{Time: timeOf(kept.millis), Cluster: kept.cluster, Message: kept.message, IsShard: true}
			params := enrich.Params(&line)
			owner := trace.Owner(group.queries, &line)
			if owner >= 0 && chosen[owner] == "" && (secondPass || !enrich.FetchesFields(params)) {
				// The brace tells Mask that the first name is a request's parameter.
				chosen[owner] = enrich.Mask("{" + params)[1:]
			}
		}
	}
	for i := range group.queries {
		query, params := &group.queries[i], chosen[i]
		if shape.Param(params, "q") == "" {
			params = ""
		} else {
			query.Fingerprint = shape.ShardRequest(query.Path, params)
		}
		b.resolved(query, params)
	}
}

// flush resolves the queries of both generations.
func (b *bodies) flush() {
	b.nextGeneration()
	b.nextGeneration()
}
