package diagnose

import (
	"fmt"
	"strings"
	"time"

	"helioscope/pipelines/enrich"

	"github.com/dustin/go-humanize"
)

const (
	mergedAway = "bytes merged away"
	// leastMergedBytes is far more than routine merges free at once.
	leastMergedBytes = 500e6
)

var heavyMerge = rule{
	rank: 90, cause: "heavy-merge", title: "A large merge slowed queries", find: findHeavyMerge,
	explains: []string{"cpu-saturated", "disk-saturated", "page-cache-starved", "slow-shard"},
	alerts:   []string{"SolrQueriesSlow", "HostDiskSaturated", "HostCpuHigh", "HostDiskFilling"},
	// A merge writes its new segment beside the old ones, and deletes those at its end. The documents stay.
	metrics: map[string]string{mergedAway: fmt.Sprintf(`max by (node, collection, core) (
		max_over_time(helio_solr_index_bytes{$cluster}[$window]) - helio_solr_index_bytes > %g
		and helio_solr_index_bytes < 0.85 * max_over_time(helio_solr_index_bytes{$cluster}[$window])
		and helio_solr_index_docs >= 0.99 * max_over_time(helio_solr_index_docs{$cluster}[$window]))`, leastMergedBytes)},
}

func forcesMerge(l *line) bool {
	params := l.Params()
	return strings.Contains(params, "optimize=true") || strings.Contains(params, "expungeDeletes=true") || strings.Contains(l.Message, "optimize=}")
}

func findHeavyMerge(in *incident) (all []*Finding) {
	const advice = "Do not force merges (optimize, expungeDeletes) on an index that serves queries or still changes. To drop deleted documents sooner, lower deletesPctAllowed in the merge policy."
	add := func(collection string, when period, summary, advice string, fact Fact) {
		s, slowed := in.slowdownIn(when)
		if slowed && (len(all) == 0 || !all[len(all)-1].when.overlaps(when)) {
			all = append(all, &Finding{Collection: collection, when: when, Summary: summary, Advice: advice, Evidence: []Fact{fact, in.describeSlowdown(s)}})
		}
	}
	for _, l := range in.of(enrich.Update).where(func(l *line) bool { return qtime(l) >= 5000 && forcesMerge(l) }) {
		add(l.Collection, period{l.Start(), l.Time}, fmt.Sprintf("A forced merge of %s ran for %s, and queries were slow meanwhile.", l.Collection, millis(qtime(l))), advice, in.cite(l, "A client asked for it."))
	}
	for _, s := range in.slowdowns {
		// One that still runs has no request line yet.
		begun := in.of(enrich.ForcedMerge).during(period{s.from.Add(-aftermath), s.from.Add(10 * time.Second)})
		if len(begun) > 0 && len(in.of(enrich.Update).during(period{begun[0].Time, s.to}).where(forcesMerge)) == 0 {
			add(begun[0].Collection, s.period, fmt.Sprintf("Queries became slow when a forced merge of %s began.", begun[0].Collection), advice, in.cite(begun[0], "Solr began to rewrite the index."))
		}
		for _, freed := range in.metric(mergedAway) {
			ended := freed.during(instant(s.to).widened(aftermath))
			// A replica that copies its leader's index also drops the old one.
			core := freed.Labels["core"]
			if len(ended) > 0 && len(in.of(enrich.Recovering).during(s.widened(aftermath))) == 0 {
				add(freed.Labels["collection"], s.period, fmt.Sprintf("Queries were slow until a very large merge in %s ended.", core),
					"Lower maxMergedSegmentMB in the merge policy and maxThreadCount in the merge scheduler, or serve queries from PULL replicas, which do not merge.",
					in.charted("indexing", s.period, "Its index then shrank by %s, and lost no documents.", humanize.Bytes(uint64(ended[0].Value))))
			}
		}
	}
	return all
}
