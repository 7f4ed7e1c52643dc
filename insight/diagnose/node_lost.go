package diagnose

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"helioscope/pipelines/enrich"
)

const (
	shortShards = "shards short of replicas"
	deadShards  = "shards with no replica"
)

var nodeLost = rule{
	rank: 40, cause: "node-lost", title: "A node died", find: findNodeLost, breaks: true,
	explains: []string{"slow-shard", "cpu-saturated"},
	alerts:   []string{"SolrNodeDown", "HostDown", "SolrNodeRestarting", "ShardDown", "ShardLeaderless", "ReplicaStuckRecovering", "SolrServerErrorsHigh", "LogsSilent"},
	metrics: map[string]string{
		startTime: outageMetrics[startTime], scrapeHanging: outageMetrics[scrapeHanging],
		shortShards: `min by (collection, shard) (helio_shard_active_replicas{$cluster} < helio_shard_replicas)`,
		deadShards:  `min by (collection, shard) (helio_shard_active_replicas{$cluster} == 0)`,
	},
}

func findNodeLost(in *incident) (all []*Finding) {
	crashes := in.of(enrich.Crashed)
	for _, o := range in.outages {
		if !o.died {
			continue
		}
		f := &Finding{Node: o.node, when: o.period, Evidence: slices.Clone(o.facts), Summary: fmt.Sprintf("%s died, and was away for %s.", o.node, lasting(o.length()))}
		f.Advice = "Find what ended the process: look in the kernel's log on its host (journalctl -k) for the OOM killer, and for a reboot or a kill -9. " +
			"Keep two replicas of each shard on different hosts, and have clients retry updates."
		if o.open {
			f.Summary = fmt.Sprintf("%s died, and had not come back after %s.", o.node, lasting(o.length()))
			f.Advice = "Start it with `helio start`. " + f.Advice
		}
		own := crashes.on(o.node).during(o.widened(aftermath))
		if len(own) > 0 {
			f.Evidence, f.Advice = append(f.Evidence, in.cite(own[0], "Its JVM crashed.")), crashAdvice
			crashes = crashes.where(func(l *line) bool { return !slices.Contains(own, l) })
		}
		in.addShards(f, o)
		all = append(all, f)
	}
	for _, crash := range crashes {
		all = append(all, &Finding{
			Node: crash.Node, when: instant(crash.Time), Summary: fmt.Sprintf("The JVM of %s crashed.", crash.Node),
			Evidence: []Fact{in.cite(crash, "It left a crash file.")}, Advice: crashAdvice,
		})
	}
	return all
}

// electionTime is how long after a node is back an election can still be of its outage.
const electionTime = 15 * time.Second

const crashAdvice = `Read "Problematic frame" in the crash file, and update the JDK. A SIGBUS means that a mapped index file could not be read: check the disk.`

// addShards says which shards an outage touched, and how badly.
func (in *incident) addShards(f *Finding, o *outage) {
	after := period{o.from, o.to.Add(electionTime)}
	shardOf := func(l *line) string {
		if l.Shard == "" {
			return ""
		}
		return l.Collection + "/" + l.Shard
	}
	shards := map[string]bool{}
	for shard, elected := range in.of(enrich.Elected).during(after).by(shardOf) {
		shards[shard] = true
		if len(shards) <= 6 {
			f.Evidence = append(f.Evidence, in.cite(elected[0], "%s had no leader for %s, and took no updates.", shard, lasting(elected[0].Time.Sub(o.from))))
		}
	}
	for _, shard := range lines(in.Lines).during(o.widened(electionTime)).on(o.node).distinct(shardOf) {
		shards[shard] = true
	}
	for _, short := range in.metric(shortShards) {
		name := short.Labels["collection"] + "/" + short.Labels["shard"]
		if len(short.during(o.period)) > 0 {
			shards[name] = true
			dead := in.like(short, deadShards, "collection", "shard").during(after)
			if len(dead) > 0 {
				f.Evidence = append(f.Evidence, in.charted("cluster", o.period, "%s had no replica that could serve for about %s.", name, lasting(time.Duration(len(dead))*in.Step)))
			}
		}
	}
	delete(shards, "")
	if len(shards) > 0 {
		f.Summary += " It had replicas of " + listed(slices.Sorted(maps.Keys(shards))) + "."
	}
}
