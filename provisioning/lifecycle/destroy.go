package lifecycle

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"helioscope/platform/cluster"
	"helioscope/platform/remote"
)

// CheckDestroy refuses to destroy a cluster that a remaining one depends on.
func (m *Manager) CheckDestroy(clusters []*cluster.Cluster) error {
	all, err := m.Home.List()
	for _, other := range all {
		switch {
		case includes(clusters, other.Name) && other.Adopted && other.HasLogins() && other.Meta != "" && !m.Force:
			return fmt.Errorf("the agents run inside the nodes of %s, which would lose their files; run `helio detach %[1]s` first, or give --force", other.Name)
		case includes(clusters, other.Name):
		case includes(clusters, other.ZooKeeper):
			return fmt.Errorf("%[1]s keeps its state in %[2]s; destroy %[1]s first, or both with `helio destroy %[1]s %[2]s`", other.Name, other.ZooKeeper)
		case includes(clusters, other.Meta):
			return fmt.Errorf("%[1]s sends its logs to %[2]s; run `helio detach %[1]s` first, or destroy both", other.Name, other.Meta)
		}
	}
	return err
}

// PlanDestroy names what destroying a cluster deletes.
func (m *Manager) PlanDestroy(ctx context.Context, c *cluster.Cluster) ([]string, error) {
	what := fmt.Sprintf("the %s %s, in %s", c.Role.Noun(), c.Name, m.Home.ClusterDir(c.Name))
	machines, disposable := m.Machines[c.Provider].(Disposable)
	if disposable {
		made, err := machines.PlanDestroy(ctx, c)
		return append([]string{what}, made...), err
	}
	if c.Adopted {
		return []string{fmt.Sprintf("what helio has of %s; its Solr and its indexes stay", c.Name)}, nil
	}
	var hosts []string
	for _, host := range c.Hosts {
		hosts = append(hosts, host.Name)
	}
	if hosts != nil {
		what += " and on " + strings.Join(hosts, ", ")
	}
	return []string{what}, nil
}

// Destroy stops clusters and deletes their data, and the machines that were made for them.
func (m *Manager) Destroy(ctx context.Context, clusters ...*cluster.Cluster) error {
	if err := m.CheckDestroy(clusters); err != nil {
		return err
	}
	for _, c := range clusters {
		if err := m.claimToDestroy(ctx, c); err != nil {
			return err
		}
	}
	for _, role := range []cluster.Role{cluster.Solr, cluster.ZooKeeper, cluster.Meta} {
		// In this order an interruption never leaves a cluster whose ensemble or meta node is gone.
		wave := slices.DeleteFunc(slices.Clone(clusters), func(c *cluster.Cluster) bool { return c.Role != role })
		if err := together(wave, func(_ int, c *cluster.Cluster) error { return m.erase(ctx, c, !includes(clusters, c.ZooKeeper)) }); err != nil {
			return err
		}
	}
	if err := m.admit(ctx, clusters); err != nil {
		return err
	}
	return m.announce(ctx, nil)
}

// claimToDestroy lets nothing be destroyed while a host that would keep its part does not answer.
func (m *Manager) claimToDestroy(ctx context.Context, c *cluster.Cluster) error {
	_, disposable := m.Machines[c.Provider].(Disposable)
	if disposable || m.Force || !c.HasLogins() {
		if err := m.Claim(ctx, c); !remote.IsConnectError(err) {
			return err
		}
		return nil
	}
	if err := together(c.Hosts, func(_ int, host cluster.Host) error { return m.SSH.Host(host).Connect(ctx) }); err != nil {
		return fmt.Errorf("%w\nNothing was destroyed. If that host is gone for good, add --force", err)
	}
	return m.Claim(ctx, c)
}

func (m *Manager) erase(ctx context.Context, c *cluster.Cluster, ensembleStays bool) error {
	machines, disposable := m.Machines[c.Provider].(Disposable)
	if disposable {
		if err := machines.Destroy(ctx, c); err != nil {
			return err
		}
	} else if err := m.removeServices(ctx, c); remote.IsConnectError(err) && m.Force {
		m.Report.Say("warning: %s leaves its services and data on the hosts that did not answer: %v", c.Name, err)
	} else if err != nil {
		return err
	}
	if ensembleStays {
		m.unprepare(ctx, c)
	}
	if err := m.Home.Forget(c); err != nil {
		return err
	}
	m.Report.Say("%s: destroyed", c.Name)
	return nil
}

// unprepare only warns, as what it leaves behind is small and does no harm.
func (m *Manager) unprepare(ctx context.Context, c *cluster.Cluster) {
	s, _ := m.Settings(c)
	for _, blueprint := range m.Roles[c.Role](c, s) {
		if blueprint.Unprepare != nil {
			if err := blueprint.Unprepare(ctx, m.Home, c); err != nil {
				m.Report.Say("warning: %s: %v", c.Name, err)
			}
			return
		}
	}
}

func (m *Manager) removeServices(ctx context.Context, c *cluster.Cluster) error {
	runner, err := m.runner(c)
	if err != nil {
		return err
	}
	if err := m.stopCluster(ctx, c); err != nil && (!remote.IsConnectError(err) || !m.Force) {
		return err
	}
	return runner.Remove(ctx)
}
