package lifecycle

import (
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/settings"
	"helioscope/provisioning/rollout"
)

// solrJRecheck is how often SolrJ tries the replicas that it has found down. Until then it sends their updates to
// the shard's other replicas, whichever leads, and does not always try again when one of those has stopped.
const solrJRecheck = time.Minute

// clientPause keeps a node running until clients have taken back the nodes that will stand in for it.
type clientPause struct {
	length time.Duration
	backAt map[string]time.Time
}

func newClientPause(c *cluster.Cluster, s settings.Settings) clientPause {
	length := s.SolrRestartPause
	if length < 0 && c.HasLogins() {
		length = solrJRecheck
	}
	return clientPause{length: length, backAt: map[string]time.Time{}}
}

func (p clientPause) noteBack(nodes ...string) {
	for _, node := range nodes {
		p.backAt[node] = time.Now()
	}
}

// before says for which partner a node has to go on running, and how much longer.
func (p clientPause) before(node string, state rollout.State) (partner string, left time.Duration) {
	solr, _ := state.(rollout.Solr)
	for _, other := range solr.Partners(node) {
		at, isBack := p.backAt[other]
		if isBack && time.Until(at.Add(p.length)) > left {
			partner, left = other, time.Until(at.Add(p.length))
		}
	}
	return partner, left
}
