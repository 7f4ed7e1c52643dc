package lifecycle

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"helioscope/platform/cluster"
	"helioscope/platform/service"
)

const portsToTry = 500

// portAllocator gives the members of one cluster their ports.
type portAllocator struct {
	*deployment
	// taken has the portKey of every port that a cluster of this home has, running or not.
	taken map[string]bool
}

// newPortAllocator also keeps other homes from choosing the ports that the cluster already has, while it starts.
func newPortAllocator(d *deployment) (portAllocator, error) {
	allocator := portAllocator{d, map[string]bool{}}
	for _, member := range d.Members {
		for _, port := range member.Ports {
			allocator.reserve(port)
		}
	}
	all, err := d.home.List()
	for _, c := range all {
		for _, member := range c.Members {
			for _, port := range member.Ports {
				allocator.taken[portKey(c, member, port)] = true
			}
		}
	}
	return allocator, err
}

// portKey is the same for two members that cannot both have a port. It uses the address of a member's host, if that has
// one, because the member's own may be the loopback of any host.
func portKey(c *cluster.Cluster, member cluster.Member, port int) string {
	return fmt.Sprint(cmp.Or(c.Host(member.Host).Address, member.Address), " ", port)
}

// reserve is false if another home on this machine has just chosen the port.
func (a portAllocator) reserve(port int) bool {
	shared, sharesPorts := a.runner.(service.SharedPorts)
	return !sharesPorts || shared.ReservePort(port)
}

// assign fills in the ports that a member lacks. It keeps the others, as ZooKeeper and people know a service by its port.
func (a portAllocator) assign(ctx context.Context, member cluster.Member, preferred map[string]int) (err error) {
	for _, name := range slices.Sorted(maps.Keys(preferred)) {
		if member.Ports[name] != 0 {
			continue
		}
		member.Ports[name], err = a.takeFree(ctx, member, preferred[name])
		if err != nil {
			return err
		}
	}
	return nil
}

// takeFree returns the first free port from first on.
func (a portAllocator) takeFree(ctx context.Context, member cluster.Member, first int) (int, error) {
	last := first + portsToTry - 1
	for port := first; port <= last; port++ {
		key := portKey(a.Cluster, member, port)
		if a.taken[key] {
			continue
		}
		a.taken[key] = true
		holder, err := a.holderOf(ctx, member, port)
		if err != nil {
			return 0, err
		}
		if holder == "" {
			if a.reserve(port) {
				return port, nil
			}
			holder = "another helio command"
		}
		a.report.Say("%s/%s: skipping port %d, which %s holds", a.Name, member.Name, port, holder)
	}
	return 0, fmt.Errorf("%s/%s: ports %d to %d are all busy; free one and run the command again", a.Name, member.Name, first, last)
}

// holderOf takes every port to be free if the runner cannot look: in a container, or on the hosts of a bundle.
func (a portAllocator) holderOf(ctx context.Context, member cluster.Member, port int) (string, error) {
	supervisor, supervises := a.runner.(service.Supervisor)
	if !supervises {
		return "", nil
	}
	return supervisor.PortHolder(ctx, member, port)
}
