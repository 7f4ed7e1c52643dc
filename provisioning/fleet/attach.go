package fleet

import (
	"context"
	"fmt"
	"net"
	"slices"

	"helioscope/platform/cluster"
	"helioscope/provisioning/lifecycle"
)

// Attach wires a cluster to a meta node, or to none if meta is "". Running nodes restart one at a time.
// A remote ensemble follows its Solr clusters.
func Attach(ctx context.Context, m *lifecycle.Manager, name, meta string) error {
	c, err := m.Home.Load(name)
	if err != nil || c.Role != cluster.ZooKeeper || !c.Remote() {
		c, err = m.Home.LoadAs(cluster.Solr, name)
		if err != nil {
			return err
		}
	}
	if meta != "" {
		if err := checkTakesAgents(c); err != nil {
			return err
		}
		if err := CheckAttach(m.Home, c, meta); err != nil {
			return err
		}
	}
	c.Meta = meta
	if err := m.Redefine(ctx, c); err != nil {
		return err
	}
	if err := attachEnsemble(ctx, m, c); err != nil {
		return err
	}
	return m.Start(ctx, c)
}

// CheckAttach refuses a meta node that a cluster's hosts and that meta node could not reach each other from.
func CheckAttach(home cluster.Home, c *cluster.Cluster, name string) error {
	meta, err := home.LoadAs(cluster.Meta, name)
	switch {
	case err != nil:
		return err
	case !c.Remote() && meta.Remote():
		return fmt.Errorf("%s listens on this machine's loopback, where %s cannot scrape it; attach it to a local meta node", c.Name, meta.Name)
	case !c.Remote():
		return nil
	case meta.Remote() && meta.Endpoint == "":
		return fmt.Errorf("%s has not been created whole; run `helio meta new %[1]s` again", meta.Name)
	case meta.Endpoint == "":
		return fmt.Errorf("%s is closed to other hosts; set public.host to the name by which they reach it, and run `helio start %[1]s`", meta.Name)
	case meta.Endpoint != "localhost" && !net.ParseIP(meta.Endpoint).IsLoopback():
		return nil
	case meta.Remote():
		return fmt.Errorf("the host of %s has the address %s, by which each host of %s would reach only itself; "+
			"give it another as address: in the inventory, and run `helio meta new %[1]s`", meta.Name, meta.Endpoint, c.Name)
	}
	return fmt.Errorf("%s was started with public.host: %s, by which each host of %s would reach only itself; change that to "+
		"this machine's name or address on their network, and run `helio start %[1]s`", meta.Name, meta.Endpoint, c.Name)
}

// attachEnsemble keeps the hosts of a Solr cluster's ensemble attached for as long as any cluster that uses it is.
func attachEnsemble(ctx context.Context, m *lifecycle.Manager, c *cluster.Cluster) error {
	if !c.Remote() || c.ZooKeeper == "" {
		return nil
	}
	ensemble, err := m.Home.LoadAs(cluster.ZooKeeper, c.ZooKeeper)
	if err != nil {
		return err
	}
	all, err := m.Home.List()
	if err != nil {
		return err
	}
	users := slices.DeleteFunc(all, func(other *cluster.Cluster) bool { return other.ZooKeeper != ensemble.Name || other.Meta == "" })
	if slices.ContainsFunc(users, func(user *cluster.Cluster) bool { return user.Meta == ensemble.Meta }) {
		return nil
	}
	ensemble.Meta = ""
	if len(users) > 0 {
		ensemble.Meta = users[0].Meta
	}
	return m.Record(ctx, ensemble)
}
