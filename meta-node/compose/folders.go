package compose

import (
	"path"

	"helioscope/lab/demo"
	metanode "helioscope/meta-node"
	"helioscope/platform/cluster"
	"helioscope/platform/settings"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
	"helioscope/provisioning/runner/container"
)

// Folders lists where docker-compose.yml mounts the services' volumes, for the image to create.
func Folders() ([]string, error) {
	s, err := settings.Load("", settings.Overrides{"route": "logstash", "public.host": "localhost"})
	var folders []string
	for _, each := range []struct {
		cluster.Cluster
		role lifecycle.Role
	}{
		{cluster.Cluster{Name: demo.MetaName, Role: cluster.Meta, Provider: cluster.InContainers}, metanode.Role},
		{cluster.Cluster{Name: demo.ZooKeeperName, Nodes: 1}, fleet.ZooKeeperRole},
		{cluster.Cluster{Name: demo.SolrName, Nodes: 2, Meta: demo.MetaName, DemoTraffic: true}, demo.SolrRole},
	} {
		for _, member := range each.role(&each.Cluster, s) {
			folder := path.Join(container.Root, container.Name(&each.Cluster, member.Name))
			folders = append(folders, folder, path.Join(folder, "data"))
		}
	}
	return folders, err
}
