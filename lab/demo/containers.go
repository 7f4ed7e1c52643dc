package demo

import (
	"context"
	"slices"

	"helioscope/meta-node/compose"
	"helioscope/platform/cluster"
	"helioscope/platform/settings"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

// SetUpContainers records and describes the demo's ensemble and cluster for docker-compose.yml, and attaches them.
func SetUpContainers(ctx context.Context, m *lifecycle.Manager) error {
	if err := compose.ForgetOverrides(m, SolrName); err != nil {
		return err
	}
	ensemble, solr, err := defineFleet(ctx, m, cluster.Cluster{Provider: cluster.InContainers, Chroot: "/demo", DemoTraffic: true})
	if err != nil {
		return err
	}
	return m.Write(ctx, ensemble, solr)
}

// ContainerFolders lists where docker-compose.yml mounts the volumes of the demo's ensemble and cluster.
func ContainerFolders() []string {
	var s settings.Settings // These roles have the same members under any settings.
	ensemble := &cluster.Cluster{Name: ZooKeeperName, Nodes: 1}
	solr := &cluster.Cluster{Name: SolrName, Nodes: 2, Meta: MetaName, DemoTraffic: true}
	return slices.Concat(
		compose.Folders(ensemble, s, fleet.ZooKeeperRole), compose.Folders(solr, s, fleet.SolrRole), compose.Folders(solr, s, TrafficRole))
}
