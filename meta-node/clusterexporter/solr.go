package clusterexporter

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"helioscope/platform/solrapi"
)

var (
	clusterInfo    = newMetric("helio_cluster_info", "1 for each attached Solr cluster.", "solr_version")
	stateReadable  = newMetric("helio_cluster_state_readable", "1 if a node gave the cluster's state.")
	nodeUp         = newMetric("helio_node_up", "1 if the node answers.", "host", "node")
	nodeLive       = newMetric("helio_node_live", "1 if the node is in ZooKeeper's live_nodes.", "host", "node")
	shardReplicas  = newMetric("helio_shard_replicas", "A shard's replicas.", "collection", "shard")
	activeReplicas = newMetric("helio_shard_active_replicas", "A shard's replicas that can serve.", "collection", "shard")
	shardLed       = newMetric("helio_shard_has_leader", "1 if an active replica leads the shard.", "collection", "shard")
	replicaState   = newMetric("helio_replica_state", "1 for the state that a replica is in.",
		"collection", "shard", "core", "host", "node", "state")
	replicaLeads = newMetric("helio_replica_leader", "1 for an active leader.", "collection", "shard", "core", "host", "node")
)

// solrWatcher remembers each cluster's last survey, so that its shards do not vanish when all its nodes do.
type solrWatcher struct {
	// last maps a cluster's name to its solrapi.Survey.
	last sync.Map
}

func (w *solrWatcher) forgetAllBut(attached map[string]SolrCluster) {
	for name := range w.last.Range {
		if attached[name.(string)].Nodes == nil {
			w.last.Delete(name)
		}
	}
}

func (w *solrWatcher) survey(ctx context.Context, name string, cluster SolrCluster, timeout time.Duration) solrapi.Survey {
	var addresses []string
	for _, node := range cluster.Nodes {
		addresses = append(addresses, node.Address)
	}
	client := cluster.Access.Client(addresses...)
	defer client.Transport.CloseIdleConnections()

	remembered, _ := w.last.Load(name)
	earlier, _ := remembered.(solrapi.Survey)
	survey := client.Survey(ctx, timeout, earlier)
	w.last.Store(name, survey)
	return survey
}

func collectSolr(cluster SolrCluster, survey solrapi.Survey, out *samples) {
	out.add(clusterInfo, 1, cluster.Version)
	out.flag(stateReadable, survey.Fresh)
	hostOf := map[string]string{}
	for _, node := range cluster.Nodes {
		hostOf[node.Name] = node.Host
		out.flag(nodeUp, survey.Answered[node.Address], node.Host, node.Name)
		if survey.Fresh {
			out.flag(nodeLive, slices.Contains(survey.LiveNodes, node.Name), node.Host, node.Name)
		}
	}
	for name, collection := range survey.Collections {
		for shardName, shard := range collection.Shards {
			// The parent of a split, and its children until it ends, serve nothing.
			if shard.State != "active" {
				continue
			}
			active, led := 0, false
			for _, replica := range shard.Replicas {
				leads := survey.Active(replica) && replica.Leader == "true"
				if survey.Active(replica) {
					active++
				}
				led = led || leads
				host, known := hostOf[replica.NodeName]
				if !known {
					host, _, _ = strings.Cut(replica.NodeName, ":")
				}
				out.add(replicaState, 1, name, shardName, replica.Core, host, replica.NodeName, replica.State)
				out.flag(replicaLeads, leads, name, shardName, replica.Core, host, replica.NodeName)
			}
			out.add(shardReplicas, float64(len(shard.Replicas)), name, shardName)
			out.add(activeReplicas, float64(active), name, shardName)
			out.flag(shardLed, led, name, shardName)
		}
	}
}
