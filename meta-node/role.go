// Package metanode describes the meta node: the services that take, keep and show a fleet's logs and metrics.
package metanode

import (
	"context"
	"fmt"

	"helioscope/alerts"
	"helioscope/platform/cluster"
	"helioscope/platform/component"
	"helioscope/platform/settings"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

// services are those of a meta node, each after the ones that it needs. Each is described in a file of its own.
// The gateway is not among them, because it depends on which of these there are.
var services = []lifecycle.Role{
	brokerMembers,
	storeMembers,
	indexerMembers,
	logstashMembers,
	always(clusterExporterMember),
	always(fleet.NodeExporter),
	always(prometheusMember),
	alertmanagerMembers,
	grafanaMembers,
	always(consoleMember),
	always(bananaMember),
}

// Role lists the members of a meta node.
func Role(meta *cluster.Cluster, s settings.Settings) (members []lifecycle.Blueprint) {
	for _, membersOf := range services {
		members = append(members, membersOf(meta, s)...)
	}
	return withGateway(meta, members, s)
}

func always(member lifecycle.Blueprint) lifecycle.Role {
	return func(*cluster.Cluster, settings.Settings) []lifecycle.Blueprint { return []lifecycle.Blueprint{member} }
}

func onlyIf(wanted bool, member lifecycle.Blueprint) []lifecycle.Blueprint {
	if !wanted {
		return nil
	}
	return []lifecycle.Blueprint{member}
}

func httpPort(preferred int) map[string]int { return map[string]int{"http": preferred} }

// hostHas reports whether a meta node has a host of its own, on which a vendor's package is installed.
func hostHas(meta *cluster.Cluster, comp component.Component) bool {
	return len(meta.Hosts) > 0 && meta.Hosts[0].Programs[comp.Name] != ""
}

// Define records a meta node, or confirms the recorded one.
func Define(ctx context.Context, m *lifecycle.Manager, wanted cluster.Cluster) (*cluster.Cluster, error) {
	wanted.Role = cluster.Meta
	c, err := m.Define(ctx, wanted, func(c *cluster.Cluster) error {
		c.SolrVersion = storeVersion
		if len(c.Hosts) > 1 {
			return fmt.Errorf("a meta node is one host, and %s lists %d for %s; list one", c.Inventory, len(c.Hosts), c.Name)
		}
		if c.Has(cluster.OwnHosts) {
			c.Nodes, c.NodesPerHost = 1, 1
			return nil
		}
		s, err := m.Settings(c)
		if err == nil && s.Route == logstashRoute {
			_, err = findLogstash(c, s)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if m.DryRun {
		return c, nil
	}
	return c, m.Home.OfferStarter(m.Home.ThresholdsPath(), alerts.ThresholdsStarter())
}
