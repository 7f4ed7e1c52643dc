package diagnose

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"helioscope/insight/digest"
	"helioscope/pipelines/enrich"
	"helioscope/pipelines/shape"
	"helioscope/platform/render"
)

var filterCacheThrash = rule{
	rank: 70, cause: "filter-cache-thrash", title: "A filter that seldom repeats churns the filter cache", find: findFilterCacheThrash,
	explains: []string{"useless-cache", "commit-storm", "expensive-query", "slow-shard", "cpu-saturated", "gc-pressure"},
	alerts:   []string{"SolrFilterCacheEvictionsHigh", "SolrCacheHitRatioLow", "SolrWarmupSlow", "SolrQueriesSlow", "HostCpuHigh"},
}

// Such a filter is a cause only if it does harm: warm-ups grow, or the cache evicts much of what it takes in.
const (
	slowWarmupMS       = 1000
	warmupGrowth       = 3
	leastEvictionRate  = 1
	leastEvictionShare = 0.25
)

// warmupMS is 0 before Solr 8.6, which does not log it.
func warmupMS(l *line) float64 {
	_, figure, _ := strings.Cut(l.Message, "autowarm time: ")
	value, _ := strconv.ParseUint(strings.TrimSuffix(strings.TrimSpace(figure), " ms"), 10, 40)
	return float64(value)
}

func isSlowToWarm(l *line) bool { return warmupMS(l) >= slowWarmupMS }

func findFilterCacheThrash(in *incident) (all []*Finding) {
	for collection, queries := range in.asked().by(byCollection) {
		// The digest has the worst first.
		filters := filtersOf(queries)
		if len(filters) == 0 || filters[0].Advice == "" {
			continue
		}
		filter := filters[0]
		uses := queries.where(func(l *line) bool { return hasFilter(l, filter.Fingerprint) })
		if len(uses) == 0 {
			continue
		}
		when := uses.period()
		harm := append(in.longerWarmups(collection, when), in.evictions(collection, when)...)
		if len(harm) == 0 {
			continue
		}
		// The filters stay in the cache, and are warmed again and again.
		for _, slow := range in.of(enrich.Searcher).in(collection).where(isSlowToWarm).bursts(aftermath) {
			if slow.period().overlaps(when.widened(aftermath)) {
				when.to = later(when.to, slow.period().to)
			}
		}
		use := in.cite(uses.most(qtime), "The filter had %d values in the %d uses that were read.", filter.Distinct, filter.Count)
		all = append(all, &Finding{
			Collection: collection, when: when, Evidence: append([]Fact{use}, harm...), Advice: filter.Advice,
			Summary: fmt.Sprintf("A filter that hardly ever repeats fills the filterCache of %s: fq=%s", collection, filter.Fingerprint),
		})
	}
	return all
}

func filtersOf(queries lines) []digest.Filter {
	d := digest.New()
	for _, l := range queries {
		own := l.Event
		own.IsShard = false
		d.Add(&own)
	}
	return d.Report(1).Filters
}

func hasFilter(l *line, fingerprint string) bool {
	for name, value := range shape.Pairs(l.Params()) {
		if name == "fq" && shape.Filter(shape.Decode(value)) == fingerprint {
			return true
		}
	}
	return false
}

func (in *incident) longerWarmups(collection string, when period) []Fact {
	searchers := in.of(enrich.Searcher).in(collection)
	slow := searchers.during(period{when.from, when.to.Add(aftermath)}).where(isSlowToWarm)
	before := searchers.during(period{to: when.from.Add(-time.Millisecond)})
	if len(slow) < 2 || slow.quantile(0.5, warmupMS) < warmupGrowth*before.quantile(0.5, warmupMS) {
		return nil
	}
	longest := slow.most(warmupMS)
	text := "New searchers, which run the cached filters again, took up to " + millis(warmupMS(longest)) + " to warm"
	if len(before) > 0 {
		text += ", against " + millis(before.quantile(0.5, warmupMS)) + " before"
	}
	return []Fact{in.cite(longest, "%s.", text)}
}

func (in *incident) evictions(collection string, when period) []Fact {
	own := series{Labels: map[string]string{"collection": collection, "cache": "filterCache"}}
	seen := period{when.from.Add(in.Step), when.to.Add(in.Step)}
	evicted, inserted := in.like(own, cacheEvictions, "collection", "cache").mean(seen), in.like(own, cacheInserts, "collection", "cache").mean(seen)
	if evicted < leastEvictionRate || evicted < leastEvictionShare*inserted {
		return nil
	}
	return []Fact{in.charted("caches", when, "The filterCache evicted %.0f entries a second, %s of what it took in.", evicted, render.Percent(min(evicted/inserted, 1)))}
}
