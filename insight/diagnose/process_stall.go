package diagnose

import (
	"fmt"
	"slices"

	"helioscope/pipelines/enrich"
)

var processStall = rule{
	rank: 60, cause: "process-stall", title: "A node stood still", find: findProcessStall, breaks: true,
	explains: []string{"slow-shard", "cpu-saturated"},
	alerts:   []string{"SolrNodeDown", "ShardDown", "ShardLeaderless", "SolrQueriesSlow", "SolrServerErrorsHigh", "LogsSilent"},
}

func findProcessStall(in *incident) (all []*Finding) {
	for _, o := range in.outages {
		if o.died || in.isPausedThrough(o) {
			continue
		}
		f := &Finding{Node: o.node, when: o.period, Evidence: slices.Clone(o.facts)}
		f.Summary = fmt.Sprintf("%s went silent for %s, and GC does not explain it.", o.node, lasting(o.length()))
		f.Advice = "The whole process did not run. Look on its host for swapping (vmstat), a suspended or migrated VM, a frozen or throttled container, " +
			"a hung disk (dmesg), a heap dump, or a SIGSTOP. Turn swap off. A longer ZooKeeper timeout would only hide it."
		paused := in.of(enrich.Pause).on(o.node).during(o.widened(shortestStall))
		if !in.hasGCLog(o.node) {
			f.Summary = fmt.Sprintf("%s went silent for %s. Without its GC log, a pause cannot be ruled out.", o.node, lasting(o.length()))
			f.Advice = "Read its solr_gc.log first. " + f.Advice
		} else if len(paused) == 0 {
			f.Evidence = append(f.Evidence, Fact{Text: "Its GC log has no pause to speak of at that time.", Link: in.logs(o.period, term("node", o.node), "kind:pause")})
		} else {
			f.Evidence = append(f.Evidence, in.cite(paused.most(pauseMS), "Its GC pauses at that time come to only %s.", millis(paused.sum(pauseMS))))
		}
		if o.open {
			f.Summary += " It had not come back."
		}
		in.addShards(f, o)
		all = append(all, f)
	}
	return all
}
