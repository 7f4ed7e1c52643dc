// Package adopt takes on a SolrCloud that someone else installed: it finds the nodes, and records them as a cluster
// that attach can give the agents.
package adopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"golang.org/x/sync/errgroup"

	"helioscope/platform/cluster"
	"helioscope/platform/solrapi"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/hosts/inventory"
	"helioscope/provisioning/lifecycle"
)

// Request is a cluster to adopt. On a rerun, what is left out is taken from the record.
type Request struct {
	Name, Meta string
	// URL is the address of any one node.
	URL       *url.URL
	Access    solrapi.Access
	Inventory string
	// Bundle leaves the hosts to the site.
	Bundle bool
}

// Find returns the cluster with its nodes as they are now. It changes and records nothing.
func Find(ctx context.Context, m *lifecycle.Manager, request Request) (*cluster.Cluster, error) {
	c, err := recordOf(m, &request)
	if err != nil {
		return nil, err
	}
	if err := fleet.CheckAttach(m.Home, c, request.Meta); err != nil {
		return nil, err
	}
	var listed []cluster.Host
	solr := request.Access.Client(request.URL.String())
	defer solr.Transport.CloseIdleConnections()
	if !request.Bundle {
		listed, err = inventory.Hosts(cmp.Or(c.Inventory, m.Home.InventoryPath()), c.Name)
		if err != nil && (c.Inventory != "" || !errors.Is(err, inventory.ErrNotListed)) {
			return nil, err
		}
		solr.Transport.DialContext = m.SSH.Host(append(slices.Clone(listed), hostNamed(request.URL.Hostname()))[0]).Dial
	}
	var nodes []cluster.Member
	c.SolrVersion, nodes, err = askCloud(ctx, solr, request.URL)
	if err != nil {
		return nil, err
	}
	hosts := listed
	if hosts == nil {
		hosts = hostsNamedBy(nodes)
	}
	if request.Bundle {
		var asking errgroup.Group
		for i := range nodes {
			asking.Go(func() (err error) {
				nodes[i].Foreign, err = askInstallation(ctx, request.Access, nodes[i])
				return err
			})
		}
		err = asking.Wait()
	} else {
		hosts, err = discover(ctx, m.SSH, hosts, nodes)
	}
	if err != nil {
		return nil, err
	}
	return c, merge(c, hosts, nodes)
}

func recordOf(m *lifecycle.Manager, request *Request) (*cluster.Cluster, error) {
	provider := map[bool]string{false: cluster.OverSSH, true: cluster.ByBundle}[request.Bundle]
	c, err := m.Home.Load(request.Name)
	switch {
	case errors.Is(err, cluster.ErrNotFound) && request.URL == nil:
		return nil, errors.New("give --url, with the address of one of the cluster's nodes")
	case errors.Is(err, cluster.ErrNotFound):
		c = m.Draft(cluster.Cluster{Name: request.Name, Role: cluster.Solr, Provider: provider, Adopted: true})
	case err != nil:
		return nil, err
	case !c.Adopted:
		return nil, fmt.Errorf("helio has created a cluster named %s; choose another name", c.Name)
	case c.Provider != provider:
		return nil, fmt.Errorf("%s was adopted with the provider %s; keep to that use of --bundle, or detach and destroy it first", c.Name, c.Provider)
	case request.URL == nil:
		request.URL, err = ParseURL(c.Member("solr-1").URL())
		if err != nil {
			return nil, err
		}
	}
	known := fleet.AdminAccess(c)
	if request.Access.Username == "" {
		request.Access.Username, request.Access.Password = known.Username, known.Password
	}
	request.Access.Authority = cmp.Or(request.Access.Authority, known.Authority)
	fleet.KeepAccess(c, request.Access)
	c.Inventory = cmp.Or(request.Inventory, c.Inventory)
	return c, nil
}

func hostNamed(name string) cluster.Host {
	return cluster.Host{Name: name, Address: name, Login: cluster.Login{Destination: name}}
}

func hostsNamedBy(sorted []cluster.Member) (hosts []cluster.Host) {
	for _, node := range sorted {
		if len(hosts) == 0 || hosts[len(hosts)-1].Name != node.Address {
			hosts = append(hosts, hostNamed(node.Address))
		}
	}
	return hosts
}

// merge brings a record up to date. Nodes and hosts keep their places, which their members are numbered by.
func merge(c *cluster.Cluster, hosts []cluster.Host, nodes []cluster.Member) error {
	for _, known := range c.MembersOf("solr") {
		if !slices.ContainsFunc(nodes, func(node cluster.Member) bool {
			return fleet.NodeName(node) == fleet.NodeName(known) && node.Host == known.Host
		}) {
			return fmt.Errorf("%s on %s is no longer among the live nodes; start it or, if it is gone for good, run `helio destroy %s --force` and adopt the cluster again",
				fleet.NodeName(known), known.Host, c.Name)
		}
	}
	for _, node := range nodes {
		at := slices.IndexFunc(c.Members, func(known cluster.Member) bool {
			return known.Foreign != nil && fleet.NodeName(known) == fleet.NodeName(node)
		})
		if at >= 0 {
			c.Members[at].Foreign, c.Members[at].TLS = node.Foreign, node.TLS
		} else {
			c.Nodes++
			node.Name = fmt.Sprint("solr-", c.Nodes)
			c.Members = append(c.Members, node)
		}
	}
	for _, host := range hosts {
		at := slices.IndexFunc(c.Hosts, func(known cluster.Host) bool { return known.Name == host.Name })
		if at >= 0 {
			c.Hosts[at].Login = host.Login
		} else {
			c.Hosts = append(c.Hosts, host)
		}
	}
	return nil
}

// Plan says in words what Attach would do to a cluster that Find has returned.
func Plan(c *cluster.Cluster) (steps []string) {
	for _, node := range c.MembersOf("solr") {
		step := fmt.Sprintf("%s is Solr %s at %s, run by %s", node.Name, c.SolrVersion, node.URL(), node.Foreign.User)
		if c.HasLogins() {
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
