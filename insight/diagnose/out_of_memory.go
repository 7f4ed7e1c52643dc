package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"helioscope/pipelines/enrich"
)

var outOfMemory = rule{
	rank: 10, cause: "out-of-memory", title: "A node ran out of memory", find: findOutOfMemory, breaks: true,
	explains: []string{"node-lost", "gc-pressure", "process-stall", "expensive-query", "slow-shard", "cpu-saturated"},
	alerts:   []string{"SolrNodeDown", "SolrNodeRestarting", "SolrHeapHigh", "SolrGcTimeHigh", "ShardDown", "ShardLeaderless"},
}

const requestsShown = 3

func findOutOfMemory(in *incident) (all []*Finding) {
	for node, own := range in.of(enrich.OutOfMemory).by(byNode) {
		// The crash file and the console both tell of it.
		for _, burst := range own.bursts(20 * time.Second) {
			crash := burst[0]
			f := &Finding{Node: node, when: burst.period(), Summary: fmt.Sprintf("%s ran out of memory.", node)}
			f.Evidence = []Fact{in.cite(crash, "The JVM said so.")}
			for _, o := range in.outages {
				if o.node == node && o.overlaps(f.when.widened(30*time.Second)) {
					f.when.to = later(f.when.to, o.to)
				}
			}
			f.Advice = "Solr logs a request when it ends, so the one that took the memory may be missing: look for it in the clients' logs. " +
				"If none stands out, compare the heap after GC with its limit, and shrink the caches (maxRamMB) or raise solr.heap."
			reason := crash.Message + crash.Stack
			if strings.Contains(reason, "native") || strings.Contains(reason, "Native") || strings.Contains(reason, "Map failed") {
				f.Advice = "It was not the heap: the system refused a thread or a mapping. Raise the limits on processes and vm.max_map_count (`helio doctor` checks them), or lower solr.heap."
			}
			in.addLastRequests(f, crash)
			all = append(all, f)
		}
	}
	return all
}

// addLastRequests shows the requests with a costly trait, and then the very last.
func (in *incident) addLastRequests(f *Finding, crash *line) {
	last := slices.Clone(lines(in.LastRequests).on(f.Node).during(period{crash.Time.Add(-2 * time.Minute), crash.Time.Add(time.Second)}))
	slices.Reverse(last)
	shown := map[string]bool{}
	for _, l := range slices.Concat(last.where(func(l *line) bool { return traitOf(l) != nil }), last) {
		key := cmp.Or(l.Fingerprint, l.Path)
		if shown[key] || len(shown) == requestsShown {
			continue
		}
		shown[key] = true
		text := fmt.Sprintf("A request %s before", lasting(max(crash.Time.Sub(l.Time), 0)))
		trait := traitOf(l)
		if trait != nil {
			text += ", with " + trait.name
			if len(shown) == 1 {
				f.Summary = fmt.Sprintf("%s ran out of memory just after a query with %s: %s", f.Node, trait.name, l.Fingerprint)
				f.Advice = trait.advice + " " + f.Advice
			}
		}
		f.Evidence = append(f.Evidence, in.cite(l, "%s.", text))
	}
}
