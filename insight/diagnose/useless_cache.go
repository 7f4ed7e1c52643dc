package diagnose

import (
	"fmt"

	"helioscope/insight/evidence"
	"helioscope/platform/render"
)

const (
	cacheLookups   = "cache lookups"
	cacheHits      = "cache hits"
	cacheInserts   = "cache inserts"
	cacheEvictions = "cache evictions"
)

func cacheRate(counter string) string {
	return fmt.Sprintf("sum by (collection, cache) (rate(helio_solr_cache_%s_total{$cluster}[$window]))", counter)
}

var uselessCache = rule{
	rank: 170, cause: "useless-cache", title: "A cache costs more than it saves", find: findUselessCache,
	alerts:  []string{"SolrCacheHitRatioLow", "SolrFilterCacheEvictionsHigh"},
	metrics: map[string]string{cacheLookups: cacheRate("lookups"), cacheHits: cacheRate("hits"), cacheInserts: cacheRate("inserts"), cacheEvictions: cacheRate("evictions")},
}

// A cache is useless if it is busy, seldom hits, and evicts for most of its lookups.
const (
	leastLookupRate    = 10
	mostUselessHits    = 0.1
	leastUselessEvicts = 0.5
)

func findUselessCache(in *incident) (all []*Finding) {
	for _, lookups := range in.metric(cacheLookups) {
		hits, evictions := in.like(lookups, cacheHits, "collection", "cache"), in.like(lookups, cacheEvictions, "collection", "cache")
		cache, collection := lookups.Labels["cache"], lookups.Labels["collection"]
		for _, spell := range in.freshSpells(lookups, 2, func(p evidence.Point) bool {
			return p.Value >= leastLookupRate && hits.at(p.Time) < mostUselessHits*p.Value && evictions.at(p.Time) >= leastUselessEvicts*p.Value
		}) {
			when, rate := in.measured(spell), lookups.mean(spell)
			all = append(all, &Finding{
				Collection: collection, about: cache, when: when,
				Summary:  fmt.Sprintf("The %s of %s answered %s of its lookups, and evicted its entries before they were used again.", cache, collection, render.Percent(hits.mean(spell)/rate)),
				Evidence: []Fact{in.charted("caches", when, "Each second it had %.0f lookups, %.1f hits and %.0f evictions.", rate, hits.mean(spell), evictions.mean(spell))},
				Advice: fmt.Sprintf(`If requests repeat but not soon enough, raise the size of <%s> in solrconfig.xml. If they do not repeat, set enabled="false" there, `+
					"which saves its heap and its warm-up. `helio config deploy` applies either.", cache),
			})
		}
	}
	return all
}
