package diagnose

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"helioscope/pipelines/enrich"
	"helioscope/pipelines/shape"
)

var slowShard = rule{
	rank: 120, cause: "slow-shard", title: "One replica holds up distributed queries", find: findSlowShard,
	explains: []string{"cpu-saturated"}, alerts: []string{"SolrQueriesSlow"},
}

// A core is slow while a quarter of its requests take many times as long as those of any core elsewhere.
const (
	slowCoreMS        = 50
	slowCoreFactor    = 5
	leastSlowRequests = 10
	shortestSlowCore  = 15 * time.Second
)

func p75(own lines) float64 { return own.quantile(0.75, qtime) }

func findSlowShard(in *incident) (all []*Finding) {
	// Fetching the fields of a few documents is quick on any shard, and would hide the search.
	searches := in.of(enrich.ShardQuery).where(func(l *line) bool { return l.Core != "" && shape.Param(l.Params(), "ids") == "" })
	for collection, requests := range searches.by(byCollection) {
		for core, own := range requests.by(byCore) {
			for _, slow := range own.where(func(l *line) bool { return qtime(l) >= slowCoreMS }).bursts(10 * time.Second) {
				when := slow.period()
				if len(slow) >= leastSlowRequests && when.length() >= shortestSlowCore && !in.isCold(own[0].Node, when) {
					f := in.judgeCore(own.during(when), requests.during(when))
					if f != nil {
						f.Collection, f.about, all = collection, core, append(all, f)
					}
				}
			}
		}
	}
	// The cores of one slow node or one large shard are one finding.
	return slices.CompactFunc(all, func(a, b *Finding) bool { return a.Summary == b.Summary && a.when.overlaps(b.when) })
}

func (in *incident) isCold(node string, when period) bool {
	return slices.ContainsFunc(in.of(enrich.Joined).on(node), func(joined *line) bool {
		return when.shared(period{joined.Time, joined.Time.Add(2 * coldTime)}) >= when.length()/2
	})
}

func (in *incident) judgeCore(own, all lines) *Finding {
	first, took := own[0], p75(own)
	var quick lines
	var slowShards, slowNodes []string
	for _, other := range all.by(byCore) {
		if p75(other)*slowCoreFactor <= took {
			quick = append(quick, other...)
		} else if len(other) >= 3 {
			slowShards, slowNodes = append(slowShards, other[0].Shard), append(slowNodes, other[0].Node)
		}
	}
	slices.Sort(slowShards)
	slices.Sort(slowNodes)
	oneShard, oneNode := len(slices.Compact(slowShards)) == 1, len(slices.Compact(slowNodes)) == 1
	if took < slowCoreMS || len(quick) < leastSlowRequests || !oneShard && !oneNode {
		return nil
	}
	f := &Finding{Node: first.Node, when: own.period(), Evidence: []Fact{
		in.cite(own.most(qtime), "A quarter of the requests to %s took %s or more, against %s on the other cores.", first.Core, millis(took), millis(p75(quick))),
	}}
	hits := func(l *line) float64 { return l.Hits.Value }
	ownHits, otherHits := own.quantile(0.75, hits), quick.quantile(0.75, hits)
	f.Summary = fmt.Sprintf("Distributed queries wait for %s on %s.", first.Core, first.Node)
	f.Advice = "Compare its host's CPU, disk and page cache, and its count of segments, with the other replicas'. If only this replica is slow, add one elsewhere (ADDREPLICA) and delete it."
	switch {
	case oneShard && ownHits >= slowCoreFactor*max(otherHits, 1):
		f.Evidence = append(f.Evidence, Fact{Text: fmt.Sprintf("Its requests matched %s, and the others' %.0f.", counted(ownHits, "document"), otherHits)})
		f.Advice = fmt.Sprintf("It holds far more of the matching documents. Split %s (SPLITSHARD), or spread the routing keys: prefix/2!id puts a key on a quarter of the shards.", first.Shard)
	case !oneShard:
		f.Summary = fmt.Sprintf("Distributed queries wait for the replicas on %s.", first.Node)
	}
	if !oneNode {
		f.Node, f.Summary = "", strings.TrimSpace("Distributed queries wait for every replica of "+first.Shard)+"."
	}
	return f
}
