// Package adopt brings a SolrCloud that someone else installed under watch: it finds the nodes, and records them as a cluster
// that can then be attached to a meta node.
package adopt

import (
	"context"
	"errors"
	"fmt"

	"helioscope/platform/cluster"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

// Plan says in words what Attach would do to a cluster that Find has returned.
func Plan(c *cluster.Cluster) (steps []string) {
	for _, node := range c.MembersOf("solr") {
		step := fmt.Sprintf("%s is Solr %s at %s, run by %s", node.Name, c.SolrVersion, node.URL(), node.Foreign.User)
		if c.Has(cluster.SSHAccess) {
			step += fmt.Sprintf(": add one line to %s on %s, and restart %s", node.Foreign.Include, node.Host, node.Foreign.Unit)
		}
		steps = append(steps, step)
	}
	for _, host := range c.Hosts {
		steps = append(steps, "collectd, node_exporter and the agent run on "+host.Name)
	}
	return steps
}

// Attach records a cluster that Find has returned, and gives it the agents. If a node does not come back with them,
// it takes them out again.
func Attach(ctx context.Context, m *lifecycle.Manager, c *cluster.Cluster, meta string) error {
	if err := m.Survey(ctx, c); err != nil {
		return err
	}
	if c.Meta != meta {
		if err := m.CheckRoll(ctx, c); err != nil {
			return err
		}
	}
	if err := m.Redefine(ctx, c); err != nil {
		return err
	}
	failure := fleet.Attach(ctx, m, c.Name, meta)
	if !errors.Is(failure, lifecycle.ErrNotBack) {
		return failure
	}
	m.Report.Say("%s: a node has not come back with the agents, so they are taken out again", c.Name)
	if err := fleet.Attach(ctx, m, c.Name, ""); err != nil {
		return fmt.Errorf("%w\nTaking the agents out failed too; `helio detach %s` tries again: %w", failure, c.Name, err)
	}
	return fmt.Errorf("%w\nThe agents are out again, and the nodes run as before", failure)
}
