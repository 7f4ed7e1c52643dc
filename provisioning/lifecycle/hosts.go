package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"helioscope/platform/cluster"
	"helioscope/platform/service"
)

// together runs a step for each item at once, and reports every failure.
func together[Item any](items []Item, step func(i int, item Item) error) error {
	failures := make([]error, len(items))
	var running sync.WaitGroup
	for i, item := range items {
		running.Go(func() { failures[i] = step(i, item) })
	}
	running.Wait()
	return errors.Join(failures...)
}

// obtainHosts is the first phase of creating a remote cluster: its machines exist, and can run services.
func (m *Manager) obtainHosts(ctx context.Context, c *cluster.Cluster) error {
	machines := m.Machines[c.Provider]
	_, costly := machines.(Disposable)
	if costly {
		// Whatever fails from here on, a rerun or a destroy finds the machines by this record.
		if err := m.Home.Save(c); err != nil {
			return err
		}
	}
	hosts, err := machines.Create(ctx, c)
	if err != nil {
		return err
	}
	if err := takeHosts(c, hosts); err != nil {
		return err
	}
	return m.Survey(ctx, c)
}

// Survey checks that a cluster's hosts can run services, and notes what they say of themselves.
func (m *Manager) Survey(ctx context.Context, c *cluster.Cluster) error {
	runner, err := m.runner(c)
	if err != nil {
		return err
	}
	if err := together(c.Hosts, func(i int, _ cluster.Host) error { return runner.(service.Hosted).Survey(ctx, &c.Hosts[i]) }); err != nil {
		return err
	}
	for i, host := range c.Hosts {
		twin := slices.IndexFunc(c.Hosts, func(other cluster.Host) bool { return other.Address == host.Address })
		if twin < i {
			return fmt.Errorf("%s and %s both have the address %s; list each machine once, or give each its own address", c.Hosts[twin].Name, host.Name, host.Address)
		}
	}
	return nil
}

// takeHosts takes a provider's word on how to reach each host. Hosts that have members keep their places.
func takeHosts(c *cluster.Cluster, offered []cluster.Host) error {
	if len(c.Members) == 0 {
		c.Hosts = offered[:min(len(offered), cmp.Or(c.Nodes, len(offered)))]
		return nil
	}
	for i, known := range c.Hosts {
		at := slices.IndexFunc(offered, func(host cluster.Host) bool { return host.Name == known.Name })
		if at < 0 {
			return fmt.Errorf("%s runs on %s, which is no longer among its hosts; list that host again, under that name", c.Name, known.Name)
		}
		c.Hosts[i] = offered[at]
		c.Hosts[i].Address, c.Hosts[i].Memory = cmp.Or(offered[at].Address, known.Address), known.Memory
		c.Hosts[i].Programs = known.Programs
	}
	return nil
}

// Claim keeps operators on other machines from changing these clusters until Release. Lock does that for this home.
func (m *Manager) Claim(ctx context.Context, clusters ...*cluster.Cluster) error {
	for _, c := range clusters {
		runner, err := m.runner(c)
		if err != nil {
			return err
		}
		hosted, shared := runner.(service.Hosted)
		if !shared || len(c.Hosts) == 0 || m.claims[c.Name] != nil {
			continue
		}
		machine, _ := os.Hostname()
		release, err := hosted.Claim(ctx, fmt.Sprintf("%s on %s (process %d)", Operator(), machine, os.Getpid()))
		if err != nil {
			return err
		}
		if m.claims == nil {
			m.claims = map[string]func(){}
		}
		m.claims[c.Name] = release
	}
	return nil
}

// Release ends the manager's claims.
func (m *Manager) Release() {
	for _, release := range m.claims {
		release()
	}
	m.claims = nil
}

// Close ends the manager's claims and connections.
func (m *Manager) Close() {
	m.Release()
	if m.SSH != nil {
		m.SSH.Close()
	}
}

// admit opens each fenced cluster to the clusters that it works with. Only those near a changed one are touched.
func (m *Manager) admit(ctx context.Context, changed []*cluster.Cluster) error {
	all, err := m.Home.List()
	if err != nil {
		return err
	}
	for _, c := range all {
		fence, fenced := m.Machines[c.Provider].(Firewall)
		// A meta node cannot tell who has just left it.
		near := slices.ContainsFunc(changed, func(other *cluster.Cluster) bool {
			return other.Name == c.Name || other.Remote() && (worksWith(c, other) || c.Role == cluster.Meta)
		})
		if !fenced || !near || len(c.Hosts) == 0 {
			continue
		}
		peers := slices.DeleteFunc(slices.Clone(all), func(other *cluster.Cluster) bool { return !worksWith(c, other) })
		if err := fence.Admit(ctx, c, peers); err != nil {
			return err
		}
	}
	return nil
}

func worksWith(a, b *cluster.Cluster) bool {
	return a.ZooKeeper == b.Name || a.Meta == b.Name || b.ZooKeeper == a.Name || b.Meta == a.Name
}
