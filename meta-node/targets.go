package metanode

import (
	"maps"
	"slices"

	"helioscope/meta-node/clusterexporter"
	"helioscope/platform/cluster"
	"helioscope/platform/pki"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

// attached lists the Solr clusters and the remote ensembles that send to this meta node.
func attached(env lifecycle.Environment) []*cluster.Cluster {
	return slices.DeleteFunc(slices.Clone(env.All), func(c *cluster.Cluster) bool { return c.Meta != env.Cluster.Name })
}

// watchedEnsembles are those that are attached, or that an attached cluster uses.
func watchedEnsembles(env lifecycle.Environment) []*cluster.Cluster {
	users := attached(env)
	return slices.DeleteFunc(slices.Clone(env.All), func(c *cluster.Cluster) bool {
		return c.Role != cluster.ZooKeeper || !slices.ContainsFunc(users, func(user *cluster.Cluster) bool { return user == c || user.ZooKeeper == c.Name })
	})
}

func watchedFleet(env lifecycle.Environment) clusterexporter.Fleet {
	watched := clusterexporter.Fleet{
		Solr: map[string]clusterexporter.SolrCluster{}, ZooKeeper: map[string][]clusterexporter.Server{}, ZooKeeperTLS: map[string]pki.Mutual{},
	}
	for _, c := range attached(env) {
		solr := clusterexporter.SolrCluster{Version: c.SolrVersion, Access: fleet.MonitorAccess(c)}
		for _, node := range c.MembersOf("solr") {
			solr.Nodes = append(solr.Nodes, clusterexporter.Server{Name: fleet.NodeName(node), Host: node.Host, Address: node.URL() + "/solr"})
		}
		if c.Role == cluster.Solr {
			watched.Solr[c.Name] = solr
		}
	}
	for _, ensemble := range watchedEnsembles(env) {
		for _, server := range ensemble.MembersOf("zookeeper") {
			address := server.HostPort("client")
			watched.ZooKeeper[ensemble.Name] = append(watched.ZooKeeper[ensemble.Name], clusterexporter.Server{Name: address, Host: server.Host, Address: address})
		}
		if ensemble.Remote() {
			watched.ZooKeeperTLS[ensemble.Name] = fleet.EnsembleAccess(ensemble)
		}
	}
	return watched
}

// nearTargets are on the meta node's own machine.
func nearTargets(env lifecycle.Environment) []fleet.ScrapeTarget {
	meta := env.Cluster
	exporter := []string{meta.Member("cluster_exporter").HostPort("http")}
	targets := fleet.ScrapeTargets(meta)
	for _, job := range []string{"indexer", "cluster_exporter", "prometheus", "alertmanager"} {
		for _, member := range meta.MembersOf(job) {
			targets = append(targets, fleet.NewScrapeTarget(job, meta, member, "http"))
		}
	}
	ensembleOf := map[string]string{}
	for _, c := range attached(env) {
		ensembleOf[c.Name] = c.ZooKeeper
		if !c.Remote() {
			targets = append(targets, fleet.ScrapeTargets(c)...)
			continue
		}
		for _, node := range c.MembersOf("solr") {
			name := fleet.NodeName(node)
			if fleet.HasOwnMetrics(c) {
				targets = append(targets, fleet.ScrapeTarget{Targets: exporter, Labels: map[string]string{
					"job": "solr10", "cluster": c.Name, "host": node.Host, "node": name, "instance": node.HostPort("http"),
					"__metrics_path__": clusterexporter.RelayPath, "__param_cluster": c.Name, "__param_node": name,
				}})
			}
		}
	}
	for _, ensemble := range watchedEnsembles(env) {
		ensembleOf[ensemble.Name] = ensemble.Name
	}
	for _, name := range slices.Sorted(maps.Keys(ensembleOf)) {
		targets = append(targets, fleet.ScrapeTarget{Targets: exporter, Labels: map[string]string{
			"job": "cluster", "cluster": name, "ensemble": ensembleOf[name], "__metrics_path__": clusterexporter.ClusterPath, "__param_name": name,
		}})
	}
	return targets
}

// guardedTargets are on other hosts, and ask for TLS and a login.
func guardedTargets(env lifecycle.Environment) []fleet.ScrapeTarget {
	targets := []fleet.ScrapeTarget{}
	for _, c := range attached(env) {
		if c.Remote() {
			targets = append(targets, fleet.ScrapeTargets(c)...)
		}
	}
	return targets
}
