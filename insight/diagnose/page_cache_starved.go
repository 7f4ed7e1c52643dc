package diagnose

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"helioscope/insight/evidence"
	"helioscope/platform/render"
)

const (
	indexBytes      = "index bytes"
	cachedBytes     = "index bytes cached"
	majorFaults     = "major faults"
	memoryAvailable = "memory available"
	heapTaken       = "heap taken"
	heapLive        = "heap live"
)

var pageCacheStarved = rule{
	rank: 110, cause: "page-cache-starved", title: "The index does not fit in memory", find: findPageCacheStarved,
	explains: []string{"disk-saturated", "slow-shard"}, alerts: []string{"IndexOutOfPageCache", "HostDiskSaturated", "SolrQueriesSlow"},
	metrics: map[string]string{
		indexBytes:      `sum by (host) (helio_index_bytes{$cluster})`,
		cachedBytes:     `sum by (host) (helio_index_cached_bytes{$cluster})`,
		majorFaults:     `max by (host) (rate(node_vmstat_pgmajfault{$cluster}[$window]))`,
		memoryAvailable: `max by (host) (node_memory_MemAvailable_bytes{$cluster})`,
		heapTaken:       `sum by (host) (jvm_memory_committed_bytes{job="solr", area="heap", $cluster})`,
		// The least that is in use over some minutes is what a collection leaves.
		heapLive: `sum by (host) (min_over_time(jvm_memory_used_bytes{job="solr", area="heap", $cluster}[10m]))`,
	},
}

// An index that is cold but would fit is only warming up, and one that causes no faults is not being read.
const (
	starvedShare     = 0.8
	leastFaultRate   = 50
	heapOverLiveData = 3
	leastHeap        = 1 << 30
)

func findPageCacheStarved(in *incident) (all []*Finding) {
	for _, index := range in.metric(indexBytes) {
		of := func(name string) series { return in.like(index, name, "host") }
		cached, faults, available := of(cachedBytes), of(majorFaults), of(memoryAvailable)
		for _, spell := range in.freshSpells(index, 4, func(p evidence.Point) bool {
			return cached.at(p.Time) < starvedShare*p.Value && faults.at(p.Time) >= leastFaultRate && available.at(p.Time) < p.Value
		}) {
			when, host := in.measured(spell), index.Labels["host"]
			size := func(s series) string { return humanize.IBytes(uint64(s.mean(spell))) }
			f := &Finding{Host: host, when: when}
			f.Summary = fmt.Sprintf("The indexes on %s take %s, and only %s of that is in memory, so queries read the disk.", host, size(index), render.Percent(cached.mean(spell)/index.mean(spell)))
			f.Evidence = []Fact{in.charted("hosts", when, "The page cache can have %s, and there were %.0f major faults a second.", size(available), faults.mean(spell))}
			f.Advice = "Add memory, or move replicas to more hosts."
			taken, live := of(heapTaken), of(heapLive)
			if taken.mean(spell) > 0 {
				f.Evidence = append(f.Evidence, in.charted("jvm", when, "Solr's heap takes %s there, and %s of it outlives a collection.", size(taken), size(live)))
				needed := max(heapOverLiveData*live.mean(spell), leastHeap)
				if needed < 0.8*taken.mean(spell) {
					f.Advice = fmt.Sprintf("Give %s of heap back to the page cache: lower solr.heap until the host's nodes have %s between them. If that is not enough, add memory or hosts.",
						humanize.IBytes(uint64(taken.mean(spell)-needed)), humanize.IBytes(uint64(needed)))
				} else {
					f.Advice = "The heap has nothing to give back. " + f.Advice
				}
			}
			all = append(all, f)
		}
	}
	return all
}
