package doctor

import (
	"context"
	"slices"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/parallel"
	"helioscope/provisioning/fleet"
)

const (
	dialTimeout = 5 * time.Second
	// nodesToTry bounds the work on a large cluster: each host tries only the Solr nodes that follow its own.
	nodesToTry = 4
)

// checkPorts dials from each host what that host has to reach. checkScrapes covers the other direction.
func checkPorts(ctx context.Context, e *exam) []Finding {
	if e.Role == cluster.Meta {
		return nil
	}
	return slices.Concat(parallel.Map(e.reachableHosts(), func(from cluster.Member) []Finding {
		destinations := e.destinationsOf(from)
		failures := parallel.Map(destinations, func(to destination) []Finding {
			ctx, cancel := context.WithTimeout(ctx, dialTimeout)
			defer cancel()
			conn, err := e.From(from)(ctx, "tcp", to.address)
			if err != nil {
				return []Finding{newFinding(Failed, from.Host, "start that service, or open the port in the firewalls between the two",
					"it cannot reach %s at %s: %v", to.name, to.address, err)}
			}
			conn.Close()
			return nil
		})
		return orPassed(slices.Concat(failures...), from.Host, "it reaches the %d ports that it needs", len(destinations))
	})...)
}

type destination struct{ name, address string }

func (e *exam) destinationsOf(from cluster.Member) (all []destination) {
	add := func(c *cluster.Cluster, member cluster.Member, port string) {
		if member.Ports[port] != 0 {
			all = append(all, destination{c.Name + "/" + member.Name, member.HostPort(port)})
		}
	}
	// The peer port is left out, as only an ensemble's leader listens on it. That there is a quorum proves it open.
	for _, server := range e.MembersOf("zookeeper") {
		add(e.Cluster, server, "client")
		add(e.Cluster, server, "election")
	}
	nodes := e.MembersOf("solr")
	own := slices.IndexFunc(nodes, func(node cluster.Member) bool { return node.Host == from.Host })
	for i := range min(len(nodes), nodesToTry) {
		add(e.Cluster, nodes[(own+1+i)%len(nodes)], "http")
	}
	if e.ensemble != nil {
		for _, server := range e.ensemble.MembersOf("zookeeper") {
			add(e.ensemble, server, "client")
		}
	}
	if e.meta != nil {
		broker, _ := fleet.BrokerOf(e.Cluster, e.meta)
		all = append(all, destination{e.meta.Name + "/rabbitmq", broker.Address})
	}
	return all
}
