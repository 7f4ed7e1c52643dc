package lifecycle

import (
	"context"

	"helioscope/platform/cluster"
)

// Machines is where a remote cluster's hosts come from. Every method can be repeated after a failure.
type Machines interface {
	// Plan changes nothing. It returns the hosts that Create would, as far as they are known, and its steps in words.
	Plan(ctx context.Context, c *cluster.Cluster) (hosts []cluster.Host, steps []string, err error)
	// Create returns the hosts, in a stable order, when each takes a login and has its Disks mounted.
	// It makes those that are missing. c.Hosts has what the last call returned.
	Create(ctx context.Context, c *cluster.Cluster) ([]cluster.Host, error)
}

// Launchable machines are launched as the cluster's LaunchSpec says.
type Launchable interface {
	Machines
	// Amend returns the cluster's LaunchSpec with a command's changes, or refuses them. It changes nothing.
	Amend(ctx context.Context, c *cluster.Cluster, changes cluster.LaunchSpec) (cluster.LaunchSpec, error)
}

// Disposable machines were made for their cluster, and end with it.
type Disposable interface {
	Machines
	// PlanDestroy names what Destroy would remove.
	PlanDestroy(ctx context.Context, c *cluster.Cluster) ([]string, error)
	Destroy(ctx context.Context, c *cluster.Cluster) error
}

// Firewall machines refuse traffic from another cluster's machines until it is admitted.
type Firewall interface {
	Machines
	// Admit opens c's hosts to those of exactly these other clusters: the ones that it uses or that use it.
	Admit(ctx context.Context, c *cluster.Cluster, peers []*cluster.Cluster) error
}

// WithRoles machines can have a role in their cloud, from which their services get credentials.
type WithRoles interface {
	Machines
	// HostsWithoutRole names the hosts that have none now.
	HostsWithoutRole(ctx context.Context, c *cluster.Cluster) ([]string, error)
}
