package fleet

import (
	"path"

	"helioscope/agents/hostagent"
	"helioscope/agents/hostagent/follow"
	"helioscope/platform/cluster"
	"helioscope/platform/service"
	"helioscope/provisioning/lifecycle"
	"helioscope/provisioning/runner/local"
)

const followDir = "follow"

var helioAgent = lifecycle.Blueprint{
	Name: "agent", Ports: map[string]int{"http": hostagent.PreferredPort}, Describe: describeAgent,
}

func describeAgent(env lifecycle.Environment, site service.Site) (service.Service, error) {
	c := env.Cluster
	meta, err := env.Find(c.Meta)
	if err != nil {
		return service.Service{}, err
	}
	guard, err := guardOf(env, site)
	if err != nil {
		return service.Service{}, err
	}
	config := hostagent.Config{
		Listen: site.Listen("http"), Interval: env.Settings.ScrapeInterval, Guard: guard, GCLogs: map[string]string{},
	}
	logs := follow.Config{Cluster: c.Name, Host: site.Host, StateDir: site.Path(followDir)}
	logs.Broker, logs.Authority = BrokerOf(c, meta)
	for _, server := range c.MembersOf(string(c.Role)) {
		if server.Host != site.Host {
			continue
		}
		own := env.SiteOf(server)
		// The agent runs as the server's user, who alone may read its files and ask which of their pages are in memory.
		site.User = own.User
		logs.Logs = append(logs.Logs, logsOf(own)...)
		if server.Service == "solr" {
			config.Homes = append(config.Homes, hostagent.SolrHome{Node: NodeName(server), Dir: homeOf(own)})
			config.GCLogs[NodeName(server)] = solrLog(own, "solr_gc.log")
		}
	}
	config.Follow = []follow.Config{logs}
	ensemble := cluster.Find(env.All, c.ZooKeeper)
	if ensemble != nil && ensemble.Has(cluster.LocalProcesses) {
		config.Follow = append(config.Follow, localEnsembleLogs(env.Home, ensemble, logs))
	}
	return guard.Wrap(service.Helio(site, config), service.HealthPath), nil
}

// localEnsembleLogs has an agent follow the logs of a local ensemble, which has no agent of its own. The agents of all its
// clusters get the same state folder, and only one can hold that at a time, so no line is shipped twice.
func localEnsembleLogs(home cluster.Home, ensemble *cluster.Cluster, config follow.Config) follow.Config {
	config.Cluster, config.Logs, config.StateDir = ensemble.Name, nil, local.MemberDir(home, ensemble.Name, followDir)
	for _, server := range ensemble.MembersOf("zookeeper") {
		site := service.Site{Member: server, Dir: local.MemberDir(home, ensemble.Name, server.Name)}
		config.Logs = append(config.Logs, logsOf(site)...)
	}
	return config
}

func homeOf(node service.Site) string {
	if node.Foreign != nil {
		return node.Foreign.Home
	}
	return node.Path(solrHome)
}

// solrLog returns the path of a file in a Solr node's log folder, or "" for an adopted node whose folder was not found.
func solrLog(node service.Site, name string) string {
	switch {
	case node.Foreign == nil:
		return node.Path("logs/" + name)
	case node.Foreign.Logs == "":
		return ""
	}
	return node.Path(path.Join(node.Foreign.Logs, name))
}

// logsOf lists what a server writes besides what its appender ships.
func logsOf(server service.Site) (logs []follow.Log) {
	node := NodeName(server.Member)
	files := []string{solrLog(server, "solr_gc.log*"), solrLog(server, "jvm_crash_*.log")}
	console := service.OutputFile + "*"
	if server.Service == "zookeeper" {
		node = server.HostPort("client")
		files = []string{"logs/zookeeper.log*", "logs/zookeeper_gc.log*", "hs_err_pid*.log"}
	} else if server.Foreign != nil {
		console = solrLog(server, "solr-*-console.log*")
	}
	for _, pattern := range append(files, console) {
		if pattern != "" {
			logs = append(logs, follow.Log{Pattern: server.Path(pattern), Node: node, Console: pattern == console})
		}
	}
	return logs
}
