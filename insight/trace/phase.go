package trace

import (
	"strconv"
	"strings"

	"helioscope/pipelines/enrich"
	"helioscope/pipelines/event"
	"helioscope/pipelines/shape"
)

// purposes are the bits of shards.purpose, from Solr's ShardRequest.
var purposes = []struct {
	bits int64
	name string
}{
	{0x8002, "term statistics"}, {0x4, "top ids"}, {0x8, "refine top ids"}, {0x800, "top groups"},
	{0x100010, "facets"}, {0x202020, "refine facets"}, {0x200, "statistics"}, {0x400, "terms"}, {0x1000, "more like this"},
	{0x40, "fields"}, {0x80, "highlights"}, {0x100, "debug"},
}

// The two phases of an update.
const (
	toLeader  = "to the leader"
	toReplica = "to a replica"
)

// phaseOf names the phase of a distributed request that a line from another node belongs to.
func phaseOf(e *event.Event) string {
	params := enrich.Params(e)
	switch shape.Param(params, "update.distrib") {
	case "TOLEADER":
		return toLeader
	case "FROMLEADER":
		return toReplica
	}
	purpose, _ := strconv.ParseInt(shape.Param(params, "shards.purpose"), 10, 64)
	var names []string
	for _, known := range purposes {
		if purpose&known.bits != 0 {
			names = append(names, known.name)
		}
	}
	switch {
	case names != nil:
		return strings.Join(names, " + ")
	case enrich.FetchesFields(params):
		// Solr 4 logs no purpose.
		return "fields"
	case shape.Param(params, "fsv") != "":
		return "top ids"
	}
	return "other"
}
