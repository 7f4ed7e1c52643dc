package diagnose

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"helioscope/insight/evidence"
	"helioscope/pipelines/enrich"
)

const quorum = "quorum"

var zooKeeperUnavailable = rule{
	rank: 30, cause: "zookeeper-unavailable", title: "ZooKeeper had no quorum", find: findZooKeeperUnavailable, breaks: true,
	explains: []string{"slow-shard", "cpu-saturated"},
	alerts:   []string{"ZooKeeperQuorumLost", "ZooKeeperQuorumAtRisk", "ZooKeeperServerDown", "ClusterStateUnreadable", "ShardDown", "ShardLeaderless", "SolrServerErrorsHigh"},
	metrics:  map[string]string{quorum: `min by (cluster) (min_over_time(helio_zookeeper_quorum{$ensemble}[$step]) or helio_zookeeper_quorum{$ensemble})`},
}

// shortestQuorumLoss is longer than an election.
const shortestQuorumLoss = 10 * time.Second

type quorumLoss struct {
	period
	open  bool
	facts []Fact
}

func findZooKeeperUnavailable(in *incident) (all []*Finding) {
	for _, loss := range in.quorumLost {
		f := &Finding{when: loss.period, Evidence: loss.facts}
		f.Summary = fmt.Sprintf("ZooKeeper did not serve for %s. Solr takes no updates without it, and cannot elect leaders.", lasting(loss.length()))
		if loss.open {
			f.Summary += " It had not come back."
		}
		own := in.of(enrich.Ensemble).during(loss.widened(aftermath)).where(func(l *line) bool { return !strings.Contains(l.Message, "Expiring") })
		if len(own) > 0 {
			f.Evidence = append(f.Evidence, in.cite(own[0], "Its servers held an election."))
		}
		f.Advice = "Get a majority of its servers running and in touch with each other: `helio status` shows which are down. Then look in their logs for slow fsyncs, " +
			"full disks and pauses. Run three or five servers, on hosts and disks of their own. Solr reconnects by itself."
		all = append(all, f)
	}
	return all
}

func (in *incident) withoutQuorum(p period) bool {
	return slices.ContainsFunc(in.quorumLost, func(loss quorumLoss) bool { return loss.overlaps(p) })
}

func (in *incident) findQuorumLosses() []quorumLoss {
	all := in.allCutOff()
	for _, serving := range in.metric(quorum) {
		for _, spell := range in.spells(serving, 1, func(point evidence.Point) bool { return point.Value == 0 }) {
			fact := in.charted("cluster", spell, "The meta node saw no quorum in the ensemble %s for about %s.", serving.Labels["cluster"], lasting(spell.length()+in.Step))
			at := slices.IndexFunc(all, func(loss quorumLoss) bool { return loss.overlaps(spell.widened(in.Step)) })
			switch {
			case at >= 0:
				all[at].facts, all[at].from = append(all[at].facts, fact), earlier(all[at].from, spell.from)
			// Solr must have noticed too, or it is only the meta node that cannot reach it.
			case serving.at(spell.from.Add(-in.Step)) == 1 && spell.length() > 0 && len(in.of(enrich.SessionSuspended, enrich.SessionUnheard).during(spell.widened(aftermath))) > 0:
				all = append(all, quorumLoss{period{spell.from.Add(-in.Step / 2), spell.to}, serving.at(spell.to.Add(in.Step)) != 1, []Fact{fact}})
			}
		}
	}
	return slices.DeleteFunc(all, func(loss quorumLoss) bool { return instant(loss.from).widened(aftermath / 2).overlapsAny(in.planned) })
}

// allCutOff finds the times in which every node that was running tried to reach ZooKeeper and could not.
func (in *incident) allCutOff() (all []quorumLoss) {
	type cutOff struct {
		period
		first *line
	}
	var cuts []cutOff
	for _, own := range in.of(enrich.SessionSuspended, enrich.SessionConnected, enrich.Started, enrich.Stopping).by(byNode) {
		for i, l := range own {
			if l.Is != enrich.SessionSuspended || i > 0 && own[i-1].Is == enrich.SessionSuspended {
				continue
			}
			cut := cutOff{period{l.Time, in.Span.Until}, l}
			end := slices.IndexFunc(own[i:], func(l *line) bool { return l.Is != enrich.SessionSuspended })
			if end >= 0 {
				cut.to = own[i+end].Time
			}
			if cut.length() >= shortestQuorumLoss {
				cuts = append(cuts, cut)
			}
		}
	}
	slices.SortFunc(cuts, func(a, b cutOff) int { return a.from.Compare(b.from) })
	for _, cut := range cuts {
		var nodes []string
		shared := cut.period
		for _, other := range cuts {
			if other.overlaps(cut.period) && !slices.Contains(nodes, other.first.Node) {
				nodes, shared = append(nodes, other.first.Node), period{later(shared.from, other.from), earlier(shared.to, other.to)}
			}
		}
		running := lines(in.Lines).during(shared).where(func(l *line) bool { return l.Source == "solr" }).distinct(byNode)
		servedThroughout := slices.ContainsFunc(in.metric(quorum), func(s series) bool { return s.mean(shared) == 1 && len(s.during(shared)) > 1 })
		if !servedThroughout && shared.length() > 0 && !slices.ContainsFunc(running, func(node string) bool { return !slices.Contains(nodes, node) }) &&
			!slices.ContainsFunc(all, func(loss quorumLoss) bool { return loss.overlaps(shared) }) {
			fact := in.cite(cut.first, "%s could reach none of its servers, and no node is known that could.", listed(nodes))
			// Servers that hang are given up only after a while.
			unheard := in.of(enrich.SessionUnheard).during(instant(cut.from).widened(2 * time.Second))
			if len(unheard) > 0 {
				cut.from = cut.from.Add(-time.Duration(unheardMS(unheard[0])) * time.Millisecond)
			}
			all = append(all, quorumLoss{period{cut.from, shared.to}, shared.to.Equal(in.Span.Until), []Fact{fact}})
		}
	}
	return all
}
