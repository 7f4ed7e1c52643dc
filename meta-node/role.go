// Package metanode describes the meta node: the services that take, keep and show a fleet's logs and metrics.
package metanode

import (
	"context"
	"fmt"

	"helioscope/alerts"
	"helioscope/platform/cluster"
	"helioscope/platform/component"
	"helioscope/platform/settings"
	"helioscope/provisioning/lifecycle"
)

//go:generate go run helioscope/scripts/genlist part parts

// A part is one service of a meta node, in a file of its own.
type part struct {
	// rank puts it after the parts that it needs.
	rank    int
	members func(*cluster.Cluster, settings.Settings) []lifecycle.Blueprint
}

func always(member lifecycle.Blueprint) func(*cluster.Cluster, settings.Settings) []lifecycle.Blueprint {
	return func(*cluster.Cluster, settings.Settings) []lifecycle.Blueprint { return onlyIf(true, member) }
}

func onlyIf(wanted bool, member lifecycle.Blueprint) []lifecycle.Blueprint {
	if !wanted {
		return nil
	}
	return []lifecycle.Blueprint{member}
}

func httpPort(preferred int) map[string]int { return map[string]int{"http": preferred} }

// hostHas tells whether a remote meta node's host has a maker's package.
func hostHas(meta *cluster.Cluster, part component.Component) bool {
	return len(meta.Hosts) > 0 && meta.Hosts[0].Programs[part.Name] != ""
}

// Role is the members of a meta node, each after those that it needs.
func Role(c *cluster.Cluster, s settings.Settings) (members []lifecycle.Blueprint) {
	for _, p := range parts {
		members = append(members, p.members(c, s)...)
	}
	return opened(c, members, s)
}

// Define records a meta node, or confirms the recorded one.
func Define(ctx context.Context, m *lifecycle.Manager, wanted cluster.Cluster) (*cluster.Cluster, error) {
	wanted.Role = cluster.Meta
	c, err := m.Define(ctx, wanted, func(c *cluster.Cluster) error {
		c.SolrVersion = storeVersion
		if len(c.Hosts) > 1 {
			return fmt.Errorf("a meta node is one host, and %s lists %d for %s; list one", c.Inventory, len(c.Hosts), c.Name)
		}
		if c.Remote() {
			c.Nodes, c.NodesPerHost = 1, 1
			return nil
		}
		s, err := m.Settings(c)
		if err == nil && s.Route == logstashRoute {
			_, err = findLogstash(c, s)
		}
		return err
	})
	if err != nil || m.DryRun {
		return c, err
	}
	return c, m.Home.OfferStarter(m.Home.ThresholdsPath(), alerts.ThresholdsStarter())
}
