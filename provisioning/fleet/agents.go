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

//go:generate go run helioscope/scripts/genlist hostPart hostParts

// A hostPart is a service that attach puts on each host, in a file of its own.
type hostPart struct {
	rank   int
	member lifecycle.Blueprint
	// scraped gives it a certificate, on a remote host.
	scraped bool
}

// withAgents adds what attach installs to a cluster's servers.
func withAgents(c *cluster.Cluster, servers []lifecycle.Blueprint) []lifecycle.Blueprint {
	if c.Meta == "" {
		return servers
	}
	for i, server := range servers {
		if server.Service == "solr" {
			server.Ports[jmxexporter.Port] = jmxexporter.PreferredPort
			servers[i] = scrapedFromAfar(c, server)
		}
	}
	var agents []lifecycle.Blueprint
	for _, part := range hostParts {
		if part.scraped {
			agents = append(agents, scrapedFromAfar(c, part.member))
		} else {
			agents = append(agents, part.member)
		}
	}
	if !c.Remote() {
		return append(servers, agents...)
	}
	for i, host := range c.Hosts {
		for _, agent := range agents {
			agent.Name, agent.Host = fmt.Sprintf("%s-%d", agent.Name, i+1), host.Name
			servers = append(servers, agent)
		}
	}
	return servers
}

func scrapedFromAfar(c *cluster.Cluster, member lifecycle.Blueprint) lifecycle.Blueprint {
	if c.Remote() {
		member.CertifiedNames = []string{}
	}
	return member
}

// ProducerAccount is the publish-only way into a meta node's broker, from its own host.
func ProducerAccount(meta *cluster.Cluster) rabbitmq.Account {
	return rabbitmq.Account{
		Address: meta.Member("rabbitmq").HostPort("amqp"), Username: rabbitmq.Producer, Password: meta.Secrets[rabbitmq.ProducerSecret],
	}
}

// BrokerOf is the way from a cluster's hosts into a meta node's broker. With an authority to trust, it has TLS.
func BrokerOf(c, meta *cluster.Cluster) (account rabbitmq.Account, authority string) {
	account = ProducerAccount(meta)
	if !c.Remote() {
		return account, ""
	}
	account.Address = net.JoinHostPort(meta.Endpoint, strconv.Itoa(meta.Member("rabbitmq").Ports[rabbitmq.TLSPort]))
	return account, meta.Certificate(cluster.Authority).Certificate
}

// NodeName is the name that Solr itself gives a node.
func NodeName(member cluster.Member) string { return member.HostPort("http") + "_solr" }

func solrAgents(env lifecycle.Environment, site service.Site) ([]service.Addon, error) {
	if env.Cluster.Meta == "" {
		return nil, nil
	}
	meta, err := env.Find(env.Cluster.Meta)
	if err != nil {
		return nil, err
	}
	broker, authority := BrokerOf(env.Cluster, meta)
	logs, err := appender.Addon(site, appender.Options{
		Broker: broker, Authority: authority, Cluster: env.Cluster.Name, Node: NodeName(site.Member),
		Level: env.Settings.AppenderLevel, SpoolSize: env.Settings.AppenderSpoolSize,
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
