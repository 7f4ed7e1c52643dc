package fleet

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"strings"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/component"
	"helioscope/platform/service"
	"helioscope/platform/settings"
	"helioscope/provisioning/lifecycle"
	"helioscope/provisioning/rollout"
)

var (
	//go:embed zoo.cfg.tmpl
	zooKeeperTemplate string
	//go:embed zookeeper-log4j2.xml.tmpl
	zooKeeperLog4jTemplate string
)

const defaultServers = 3

// ZooKeeperRole is the servers of an ensemble and, once one on its own hosts is attached, its agents.
func ZooKeeperRole(c *cluster.Cluster, _ settings.Settings) (members []lifecycle.Blueprint) {
	for id := 1; id <= c.Nodes; id++ {
		ports := map[string]int{"client": 2181}
		if c.Nodes > 1 {
			ports["peer"], ports["election"] = 2888, 3888
		}
		server := lifecycle.Blueprint{
			Name: fmt.Sprintf("zookeeper-%d", id), Service: "zookeeper", Ports: ports, Group: rollout.NewEnsembleGroup,
			Describe: func(env lifecycle.Environment, site service.Site) (service.Service, error) {
				return describeZooKeeper(env.Cluster, site, id), nil
			},
		}
		if c.Needs(cluster.Authentication) {
			ports["loopback"] = 2182
			server.Secrets, server.Generate = []string{rootSecret}, certifyEnsemble
		}
		members = append(members, placed(c, id-1, server))
	}
	return withAgents(c, members)
}

// loopbackAddress is where a server that asks for certificates takes clients without one, from its own host.
func loopbackAddress(server cluster.Member) string {
	server.Address = "127.0.0.1"
	return server.HostPort("loopback")
}

func describeZooKeeper(c *cluster.Cluster, site service.Site, id int) service.Service {
	var servers []string
	if c.Nodes > 1 {
		for i, peer := range c.MembersOf("zookeeper") {
			servers = append(servers, fmt.Sprintf("server.%d=%s:%d", i+1, peer.HostPort("peer"), peer.Ports["election"]))
		}
	}
	server := installDir(site, component.Solr(c.SolrVersion)) + "/server"
	svc := service.Service{
		Dirs:       []string{"logs"},
		Site:       site,
		Components: []component.Component{component.JDK, component.Solr(c.SolrVersion)},
		Files: []service.File{
			{Name: "zoo.cfg", Content: service.Render(zooKeeperTemplate, map[string]any{"Site": site, "Servers": servers})},
			{Name: "log4j2.xml", Content: service.Render(zooKeeperLog4jTemplate, site)},
			{Name: "data/myid", Content: fmt.Appendln(nil, id)},
		},
		Command: []string{
			site.Locate(component.JDK).Program, "-Xms32m", "-Xmx256m", "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError",
			"-XX:+PerfDisableSharedMem", "-Duser.timezone=UTC", "-Dlog4j.configurationFile=" + site.Path("log4j2.xml"),
			"-Xlog:gc*:file=" + site.Path("logs/zookeeper_gc.log") + ":time,uptime:filecount=5,filesize=10M",
			"-cp", server + "/lib/ext/*:" + server + "/solr-webapp/webapp/WEB-INF/lib/*",
			"org.apache.zookeeper.server.quorum.QuorumPeerMain", site.Path("zoo.cfg"),
		},
		Env: map[string]string{"MALLOC_ARENA_MAX": "2"},
		// A server names its mode only while it is part of a quorum.
		Ready:        service.Check{Address: site.HostPort("client"), Send: "srvr", Expect: "Mode: "},
		StartTimeout: 2 * time.Minute,
		StopTimeout:  30 * time.Second,
		URL:          site.HostPort("client"),
		Logs:         []string{"logs/zookeeper.log"},
	}
	if c.Needs(cluster.Authentication) {
		own := c.Certificate(serverIdentity)
		svc.Ready.Address = loopbackAddress(site.Member)
		svc.Files = append(svc.Files,
			service.File{Name: "own.pem", Content: []byte(own.Key + own.Certificate), Secret: true},
			service.File{Name: "peers.pem", Content: []byte(c.Certificate(cluster.Authority).Certificate)},
			service.File{Name: "clients.pem", Content: []byte(c.Certificate(clientIdentity).Certificate)})
		if id == 1 && c.Nodes < defaultServers {
			svc.Warnings = []string{"with fewer than three servers, the loss of one host stops every update"}
		}
	}
	return svc
}

func connectionString(ensemble *cluster.Cluster) string {
	var servers []string
	for _, member := range ensemble.MembersOf("zookeeper") {
		servers = append(servers, member.HostPort("client"))
	}
	return strings.Join(servers, ",")
}

// DefineZooKeeper records an ensemble, or confirms the recorded one.
func DefineZooKeeper(ctx context.Context, m *lifecycle.Manager, wanted cluster.Cluster) (*cluster.Cluster, error) {
	wanted.Role = cluster.ZooKeeper
	return m.Define(ctx, wanted, func(c *cluster.Cluster) error {
		c.SolrVersion = component.SolrVersions[0]
		listed := len(c.Hosts)
		switch {
		case !c.Has(cluster.OwnHosts):
			// On one machine, more servers add no safety.
			c.Nodes = max(c.Nodes, 1)
			return nil
		case listed == 0:
			c.Nodes = cmp.Or(c.Nodes, defaultServers)
		case cmp.Or(c.Nodes, defaultServers) > listed:
			return fmt.Errorf("an ensemble of %d needs as many hosts, and %s lists %d for %s; list more, or give --nodes %[3]d",
				cmp.Or(c.Nodes, defaultServers), c.Inventory, listed, c.Name)
		case c.Nodes == 0 && listed%2 == 0:
			return fmt.Errorf("%d servers survive no more losses than %d do; list an odd number of hosts for %s in %s, or give --nodes",
				listed, listed-1, c.Name, c.Inventory)
		default:
			c.Nodes = cmp.Or(c.Nodes, listed)
		}
		c.NodesPerHost = 1
		return nil
	})
}
