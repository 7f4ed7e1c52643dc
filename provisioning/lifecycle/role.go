package lifecycle

import (
	"context"
	"fmt"

	"helioscope/platform/cluster"
	"helioscope/platform/service"
	"helioscope/platform/settings"
	"helioscope/provisioning/rollout"
)

// Role lists the members that a cluster should have. It is a pure function of its arguments.
type Role func(c *cluster.Cluster, s settings.Settings) []Blueprint

// Blueprint is one member before it has a host and ports.
type Blueprint struct {
	Name string
	// Service is for a member that is one of several instances. For any other it is the same as Name.
	Service string
	// Host and Disk place a member of a cluster that has its own hosts. Without them it is on the first host.
	Host, Disk string
	// Ports are its preferred ports, by name. In place of one that is busy it gets the next free one.
	Ports map[string]int
	// Secrets are generated once for the cluster, under these names.
	Secrets []string
	// Generate adds the secrets that are more than a random word, if the cluster lacks them.
	Generate func(c *cluster.Cluster) error
	// Certified gives it a certificate from the meta node's authority, for its address and for CertifiedNames.
	Certified      bool
	CertifiedNames []string
	// Describe is called when every member has its host and ports.
	Describe func(env Environment, site service.Site) (service.Service, error)
	// Group is set for the servers that stand in for each other, and so restart by a roll. It is given all of them.
	Group func(c *cluster.Cluster, servers []service.Service) rollout.Group
	// Prepare sets up what the member needs in its ensemble. It runs before each start, and when a command finds the
	// member running. The members and the ensemble that it starts after are ready by then.
	Prepare func(ctx context.Context, home cluster.Home, c *cluster.Cluster) error
	// Unprepare undoes Prepare, when the cluster is destroyed and its ensemble is not.
	Unprepare func(ctx context.Context, home cluster.Home, c *cluster.Cluster) error
}

// Environment is what a description may depend on.
type Environment struct {
	Home     cluster.Home
	Cluster  *cluster.Cluster
	Settings settings.Settings
	// All is every cluster of the home, this one included.
	All []*cluster.Cluster
	// SiteOf says where another member of this cluster runs.
	SiteOf func(cluster.Member) service.Site
}

// Find returns a cluster that this one uses.
func (e Environment) Find(name string) (*cluster.Cluster, error) {
	c := cluster.Find(e.All, name)
	if c == nil {
		return nil, fmt.Errorf("it uses %q, which is gone; restore that cluster's folder, or run `helio destroy %s`", name, e.Cluster.Name)
	}
	return c, nil
}
