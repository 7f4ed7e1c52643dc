package doctor

import (
	"context"
	"fmt"
	"slices"
	"time"

	"helioscope/platform/cluster"
	"helioscope/provisioning/fleet"
)

const (
	dialPatience = 5 * time.Second
	// nodesToTry bounds the work on a large cluster: each host tries the nodes that follow its own.
	nodesToTry = 4
)

// checkPorts dials from each host what that host has to reach. The check of the scrapes covers the other direction.
func checkPorts(ctx context.Context, p *patient) []Finding {
	if p.Role == cluster.Meta {
		return nil
	}
	return each(p.onHosts(), func(from cluster.Member) []Finding {
		needed := p.needs(from)
		failures := each(needed, func(to destination) []Finding {
			ctx, cancel := context.WithTimeout(ctx, dialPatience)
			defer cancel()
			conn, err := p.From(from)(ctx, "tcp", to.address)
			if err != nil {
				return []Finding{found(Failed, from.Host, "start that service, or open the port in the firewalls between the two", "it cannot reach %s at %s: %v", to.name, to.address, err)}
			}
			_ = conn.Close()
			return nil
		})
		if failures != nil {
			return failures
		}
		return []Finding{fine(from.Host, "it reaches the %d ports that it needs", len(needed))}
	})
}

type destination struct{ name, address string }

func (p *patient) needs(from cluster.Member) (needed []destination) {
	add := func(c *cluster.Cluster, member cluster.Member, port string) {
		if member.Ports[port] != 0 {
			needed = append(needed, destination{fmt.Sprintf("%s/%s", c.Name, member.Name), member.HostPort(port)})
		}
	}
	// Only an ensemble's leader listens on the peer port, and the quorum proves that one.
	for _, server := range p.MembersOf("zookeeper") {
		add(p.Cluster, server, "client")
		add(p.Cluster, server, "election")
	}
	nodes := p.MembersOf("solr")
	own := slices.IndexFunc(nodes, func(node cluster.Member) bool { return node.Host == from.Host })
	for i := range min(len(nodes), nodesToTry) {
		add(p.Cluster, nodes[(own+1+i)%len(nodes)], "http")
	}
	if p.ensemble != nil {
		for _, server := range p.ensemble.MembersOf("zookeeper") {
			add(p.ensemble, server, "client")
		}
	}
	if p.meta != nil {
		broker, _ := fleet.BrokerOf(p.Cluster, p.meta)
		needed = append(needed, destination{p.meta.Name + "/rabbitmq", broker.Address})
	}
	return needed
}
