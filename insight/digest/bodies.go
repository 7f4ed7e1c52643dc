package digest

import (
	"slices"

	"helioscope/insight/trace"
	"helioscope/pipelines/enrich"
	"helioscope/pipelines/event"
	"helioscope/pipelines/shape"
)

// The lines of one request are matched if they lie within this much of each other, in either order.
const (
	generationBytes = 4 << 20
	mostLinesOfAnID = 64
)

// bodies finds the shape of the queries that came in a JSON body, which Solr logs only in their requests to shards.
type bodies struct {
	young, old    map[string]*lineGroup
	bytes, groups int
	// resolved gets each query in the end, with its parameters if they were found.
	resolved func(query *event.Event, params string, found bool)
}

// lineGroup is the lines with one id.
type lineGroup struct {
	number  int
	queries []event.Event
	shards  []shardLine
}

// shardLine is the little that is kept of each of the many.
type shardLine struct {
	millis           int64
	cluster, message string
}

func (b *bodies) group(id string, size int) *lineGroup {
	b.bytes += size
	if b.bytes > generationBytes || b.young == nil {
		b.retire()
	}
	group := b.young[id]
	if group == nil {
		group = b.old[id]
		if group == nil {
			b.groups++
			group = &lineGroup{number: b.groups, shards: make([]shardLine, 0, 4)}
		}
		delete(b.old, id)
		b.young[id] = group
	}
	return group
}

func (b *bodies) addShardLine(e *event.Event) {
	const overhead = 300
	id := trace.IDOf(e)
	if id != "" {
		group := b.group(id, overhead+len(e.Message))
		if len(group.shards) < mostLinesOfAnID {
			group.shards = append(group.shards, shardLine{e.Time.UnixMilli(), e.Cluster, e.Message})
		}
	}
}

func (b *bodies) addQuery(e *event.Event) {
	id := trace.IDOf(e)
	if id == "" {
		b.resolved(e, "", false)
		return
	}
	group := b.group(id, 2*e.Size())
	group.queries = append(group.queries, *e)
	if len(group.queries) == mostLinesOfAnID {
		b.resolve(group)
		*group = lineGroup{number: group.number}
	}
}

func (b *bodies) retire() {
	var waiting []*lineGroup
	for _, group := range b.old {
		if group.queries != nil {
			waiting = append(waiting, group)
		}
	}
	// In order, so that two runs choose the same examples.
	slices.SortFunc(waiting, func(a, b *lineGroup) int { return a.number - b.number })
	for _, group := range waiting {
		b.resolve(group)
	}
	clear(b.old)
	if b.old == nil {
		b.old = map[string]*lineGroup{}
	}
	b.young, b.old, b.bytes = b.old, b.young, 0
}

func (b *bodies) resolve(group *lineGroup) {
	chosen := make([]string, len(group.queries))
	// The request for the stored fields leaves out the sort and the facets, so it is the last choice.
	for _, takesAny := range []bool{false, true} {
		for _, kept := range group.shards {
			if !slices.Contains(chosen, "") {
				break
			}
			line := event.Event{Time: timeOf(kept.millis), Cluster: kept.cluster, Message: kept.message, IsShard: true}
			params := enrich.Params(&line)
			owner := trace.Owner(group.queries, &line)
			if owner >= 0 && chosen[owner] == "" && (takesAny || shape.Param(params, "ids") == "") {
				chosen[owner] = enrich.Mask("{" + params)[1:]
			}
		}
	}
	for i := range group.queries {
		query, params := &group.queries[i], chosen[i]
		found := shape.Param(params, "q") != ""
		if found {
			query.Fingerprint = shape.ShardRequest(query.Path, params)
		}
		b.resolved(query, params, found)
	}
}

func (b *bodies) flush() {
	b.retire()
	b.retire()
}
