package check

import (
	"fmt"

	"helioscope/insight/check/snapshot"
	"helioscope/platform/render"
)

// minCacheUses is how much use a cache must have had for its ratios to mean something.
const minCacheUses = 10_000

// maxFilterCacheBytes is what a core's filter cache takes when it is full of filters that match much: a bit for each document.
func maxFilterCacheBytes(cache snapshot.Cache, c *snapshot.Core) float64 {
	if cache.MaxRAMMB > 0 {
		// A small index cannot fill a large allowance with any likely number of filters.
		return min(float64(cache.MaxRAMMB)*mebibyte, 1e6*float64(c.MaxDoc/8))
	}
	return float64(cache.Size) * float64(c.MaxDoc/8)
}

var filterCacheTooLarge = Check{
	Name: "filter-cache-too-large", Severity: Warning, Title: "The filter caches can outgrow the heap",
	FiresWhen: "A node's filter caches, when full, would take over half of its heap",
	Why:       "An entry takes a bit for each document of the core, so a run of new filters can end in an OutOfMemoryError.",
	Source:    cachesPage + "filter-cache",
	judge: eachSystem(func(n node) verdict {
		failure := n.Cores.Err
		var total, largest float64
		var largestIndex string
		for _, c := range n.Cores.Value.Loaded {
			config, err := n.in.Config(c.Index)
			if err != nil {
				failure = err
				continue
			}
			bytes := maxFilterCacheBytes(config.FilterCache, c)
			total += bytes
			if bytes > largest {
				largest, largestIndex = bytes, c.Index
			}
		}
		if total <= float64(n.HeapMax)/2 {
			return verdict{unread: failure}
		}
		allowance := max(int64(float64(n.HeapMax)/5*largest/total)/mebibyte, 1)
		const text = "They can grow to %s, in a heap of %s. The largest is that of %s, at %s."
		return seen(text, size(int64(total)), size(n.HeapMax), largestIndex, size(int64(largest))).
			fixBy("For %s: %s. Limit the others likewise.", largestIndex,
				inConfig("query", fmt.Sprintf(`<filterCache class="solr.CaffeineCache" maxRamMB="%d" autowarmCount="16"/>`, allowance)))
	}),
}

var filterCacheChurn = Check{
	Name: "filter-cache-churn", Severity: Warning, Title: "The filter cache evicts much of what it is given",
	FiresWhen: "Of 10,000 inserts or more, a third were evicted",
	Why:       "Filters that are used once push out those that recur. The hit ratio can look well meanwhile.",
	Source:    cachesPage + "monitoring-cache-sizes-and-usage",
	judge: eachCoreMetrics(func(c core, metrics *snapshot.CoreMetrics) verdict {
		cache := metrics.Caches["filterCache"]
		// A cache that nearly always hits inserts little, whatever becomes of that.
		if cache.Inserts < minCacheUses || share(cache.Evictions, cache.Inserts) < 1.0/3 || share(cache.Hits, cache.Lookups) >= 0.9 {
			return fine
		}
		evicted := percent(cache.Evictions, cache.Inserts)
		return seen("On %s it has evicted %s of %s inserts.", c.node.Name, evicted, render.Count(cache.Inserts)).
			fixBy("Put `{!cache=false}` before the filters that never recur, and round dates, as in `NOW/HOUR`. `helio digest` names them.")
	}),
}

var cacheNeverHits = Check{
	Name: "cache-never-hits", Severity: Info, Title: "A cache hardly ever hits",
	FiresWhen: "Of 10,000 lookups or more in the filter, query result or document cache, under 2% hit",
	Why:       "It takes heap and warming time, and saves no work.",
	Source:    cachesPage + "monitoring-cache-sizes-and-usage",
	judge: eachCoreMetrics(func(c core, metrics *snapshot.CoreMetrics) verdict {
		var names, figures []string
		for _, name := range []string{"filterCache", "queryResultCache", "documentCache"} {
			cache := metrics.Caches[name]
			if cache.Lookups >= minCacheUses && share(cache.Hits, cache.Lookups) < 0.02 {
				names = append(names, "`<"+name+">`")
				hits, lookups := render.Count(cache.Hits), render.Count(cache.Lookups)
				figures = append(figures, fmt.Sprintf("%s hit %s of %s lookups", name, hits, lookups))
			}
		}
		if names == nil {
			return fine
		}
		return seen("On %s, %s.", c.node.Name, listed(figures)).
			fixBy("Commit less often, and round `NOW` in queries. If they truly never recur, set `size=\"64\" autowarmCount=\"0\"` on %s.",
				listed(names))
	}),
}
