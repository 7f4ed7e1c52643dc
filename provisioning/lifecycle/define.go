package lifecycle

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"helioscope/platform/cluster"
)

// Define records a cluster, or confirms that the recorded one is what is asked for. It gets a remote cluster its
// hosts, and starts nothing. A field that wanted leaves empty takes the recorded value or, for a new cluster, what
// fillDefaults gives it.
func (m *Manager) Define(ctx context.Context, wanted cluster.Cluster, fillDefaults func(*cluster.Cluster) error) (*cluster.Cluster, error) {
	c, err := m.Home.LoadAs(wanted.Role, wanted.Name)
	if errors.Is(err, cluster.ErrNotFound) {
		c, err = m.draftWhole(ctx, wanted, fillDefaults)
	}
	if err != nil {
		return nil, err
	}
	if c.Adopted {
		return nil, fmt.Errorf("%s was adopted; choose another name, or run `helio adopt %[1]s META` to bring it up to date", c.Name)
	}
	for _, fixed := range []struct{ flag, has, wants string }{
		{"--provider", c.Provider, wanted.Provider},
		{"--nodes", fmt.Sprint(c.Nodes), fmt.Sprint(wanted.Nodes)},
		{"--nodes-per-host", fmt.Sprint(c.NodesPerHost), fmt.Sprint(wanted.NodesPerHost)},
		{"--solr-version", c.SolrVersion, wanted.SolrVersion},
		{"--solr-tarball", cmp.Or(c.SolrTarball, "unset"), wanted.SolrTarball},
		{"--zk", c.ZooKeeper, wanted.ZooKeeper},
	} {
		if fixed.wants != "" && fixed.wants != "0" && fixed.wants != fixed.has {
			return nil, fmt.Errorf("%s already exists with %s %s, not %s; choose another name, or run `helio destroy %s` first",
				c.Name, fixed.flag, fixed.has, fixed.wants, c.Name)
		}
	}
	c.Meta, c.Inventory = cmp.Or(wanted.Meta, c.Meta), cmp.Or(wanted.Inventory, c.Inventory)
	machines, ordered := m.Machines[c.Provider].(Ordered)
	if ordered {
		c.LaunchSpec, err = machines.Amend(ctx, c, wanted.LaunchSpec)
		if err != nil {
			return nil, err
		}
	} else if wanted.LaunchSpec != nil {
		return nil, fmt.Errorf("the provider of %s is %s, which takes none of EC2's flags; add --provider ec2, or leave them out", c.Name, c.Provider)
	}
	if _, err := m.Settings(c); err != nil || m.DryRun {
		return c, err
	}
	if c.Remote() {
		if err := m.obtainHosts(ctx, c); err != nil {
			return nil, err
		}
	}
	return c, m.Redefine(ctx, c)
}

// Draft is a new cluster's record, before it is saved.
func (m *Manager) Draft(wanted cluster.Cluster) *cluster.Cluster {
	c := m.Home.New(wanted)
	c.Provider, c.Owner, c.Created = cmp.Or(c.Provider, DefaultProvider), Operator(), time.Now().UTC().Truncate(time.Second)
	if c.Remote() {
		c.ID = strings.ToLower(rand.Text()[:12])
	}
	return c
}

func (m *Manager) draftWhole(ctx context.Context, wanted cluster.Cluster, fillDefaults func(*cluster.Cluster) error) (*cluster.Cluster, error) {
	c := m.Draft(wanted)
	if c.Remote() && m.Machines[c.Provider] == nil {
		return nil, fmt.Errorf("this helio cannot create a cluster with the provider %q", c.Provider)
	}
	if c.Provider == cluster.OverSSH {
		// The hosts that are listed decide how large it is.
		c.Inventory = cmp.Or(c.Inventory, m.Home.InventoryPath())
		var err error
		c.Hosts, _, err = m.Machines[c.Provider].Plan(ctx, c)
		if err != nil {
			return nil, err
		}
	}
	return c, fillDefaults(c)
}

// Redefine records a changed cluster, together with this command's overrides.
func (m *Manager) Redefine(ctx context.Context, c *cluster.Cluster) error {
	if err := m.checkChange(ctx, c); err != nil {
		return err
	}
	c.Overrides = c.Overrides.Merge(m.Overrides)
	return m.Record(ctx, c)
}
