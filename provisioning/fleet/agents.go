package fleet

import (
	"fmt"
	"net"
	"strconv"

	jmxexporter "helioscope/agents/jmx_exporter"
	appender "helioscope/agents/log4j-appender"
	"helioscope/pipelines/rabbitmq"
	"helioscope/platform/cluster"
	"helioscope/platform/service"
	"helioscope/provisioning/lifecycle"
)

// hostAgents are the services that attach runs on each host, in order. Each is described in a file of its own.
var hostAgents = []lifecycle.Blueprint{collectdAgent, NodeExporter, helioAgent}

// withAgents adds what attach installs to a cluster's servers.
func withAgents(c *cluster.Cluster, members []lifecycle.Blueprint) []lifecycle.Blueprint {
	if c.Meta == "" {
		return members
	}
	for i, server := range members {
		if server.Service == "solr" {
			server.Ports[jmxexporter.Port] = jmxexporter.PreferredPort
			members[i].Certified = exportersAreGuarded(c)
		}
	}
	if !c.Has(cluster.OwnHosts) {
		return append(members, hostAgents...)
	}
	for i, host := range c.Hosts {
		for _, agent := range hostAgents {
			agent.Service, agent.Host = agent.Name, host.Name
			agent.Name = fmt.Sprintf("%s-%d", agent.Service, i+1)
			// An agent that has a port is scraped there.
			agent.Certified = len(agent.Ports) > 0 && exportersAreGuarded(c)
			members = append(members, agent)
		}
	}
	return members
}

// ProducerAccount is the account that may only publish to a meta node's broker, with the address on the meta node itself.
func ProducerAccount(meta *cluster.Cluster) rabbitmq.Account {
	return rabbitmq.Account{
		Address: meta.Member("rabbitmq").HostPort("amqp"), Username: rabbitmq.Producer,
		Password: meta.Secrets[rabbitmq.ProducerSecret],
	}
}

// BrokerOf returns the account with which a cluster's hosts publish to a meta node's broker.
// If the connection uses TLS, authority is the certificate to trust.
func BrokerOf(c, meta *cluster.Cluster) (account rabbitmq.Account, authority string) {
	account = ProducerAccount(meta)
	if !c.Needs(cluster.Authentication) {
		return account, ""
	}
	account.Address = net.JoinHostPort(meta.Endpoint, strconv.Itoa(meta.Member("rabbitmq").Ports[rabbitmq.TLSPort]))
	return account, meta.Certificate(cluster.Authority).Certificate
}

// NodeName is the name that Solr itself gives a node.
func NodeName(member cluster.Member) string { return member.HostPort("http") + "_solr" }

// solrAgents returns the agents that run inside a Solr node, or nil if its cluster is not attached.
func solrAgents(env lifecycle.Environment, site service.Site) ([]service.Addon, error) {
	c, s := env.Cluster, env.Settings
	if c.Meta == "" {
		return nil, nil
	}
	meta, err := env.Find(c.Meta)
	if err != nil {
		return nil, err
	}
	broker, authority := BrokerOf(c, meta)
	logs, err := appender.Addon(site, appender.Options{
		Broker: broker, Authority: authority, Cluster: c.Name, Node: NodeName(site.Member),
		Level: s.AppenderLevel, SpoolSize: s.AppenderSpoolSize,
	})
	if err != nil {
		return nil, err
	}
	guard, err := guardOf(env, site)
	if err != nil {
		return nil, err
	}
	metrics, err := jmxexporter.Addon(site, guard)
	return []service.Addon{logs, metrics}, err
}
