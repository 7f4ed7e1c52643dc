package metanode

import (
	"fmt"
	"maps"

	"helioscope/pipelines/indexer"
	"helioscope/pipelines/logstash"
	"helioscope/platform/cluster"
	"helioscope/platform/component"
	"helioscope/platform/service"
	"helioscope/platform/settings"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

const (
	logstashRoute = "logstash"
	collectdPort  = 25826
)

func logstashMembers(_ *cluster.Cluster, s settings.Settings) []lifecycle.Blueprint {
	ports := maps.Clone(logstash.Ports)
	if s.CollectdAuthFile != "" {
		ports["collectd"] = collectdPort
	}
	return onlyIf(s.Route == logstashRoute,
		lifecycle.Blueprint{Name: "logstash", Ports: ports, Describe: describeLogstash})
}

func findLogstash(meta *cluster.Cluster, s settings.Settings) (string, error) {
	switch {
	case meta.Has(cluster.OwnHosts) && s.LogstashHome != "":
		return s.LogstashHome, nil
	case meta.Has(cluster.VendorImages), hostHas(meta, component.Logstash):
		return logstash.PackageHome, nil
	case meta.Has(cluster.OwnHosts):
		return "", fmt.Errorf("its host has no Logstash in %s; install that package or set logstash.home, or use --route direct, "+
			"and run `helio meta new %s` again", logstash.PackageHome, meta.Name)
	}
	return logstash.Find(s.LogstashHome)
}

func describeLogstash(env lifecycle.Environment, site service.Site) (service.Service, error) {
	meta, s := env.Cluster, env.Settings
	installation, err := findLogstash(meta, s)
	if err != nil {
		return service.Service{}, err
	}
	options := logstash.Options{
		Home: installation, Heap: s.LogstashHeap, SiteDir: env.Home.SitePath("logstash"),
		Broker: ConsumerAccount(meta), IngestToken: meta.Secrets[ingestTokenSecret],
		CollectdAuthFile: s.CollectdAuthFile,
	}
	if fleet.IsReachable(s.PublicHost) {
		options.CollectdBind = s.PublicBind
	}
	after := []string{"rabbitmq"}
	for number := 1; number <= s.Indexers; number++ {
		name := indexerName(number)
		options.IngestURLs = append(options.IngestURLs, meta.Member(name).URL()+indexer.IngestPath)
		after = append(after, name)
	}
	svc, err := logstash.Describe(site, options)
	svc.After = after
	return svc, err
}

// collectdURL is where Logstash takes collectd's network protocol, or "" if it does not.
func collectdURL(meta *cluster.Cluster, s settings.Settings) string {
	port := meta.Member("logstash").Ports["collectd"]
	if port == 0 || s.CollectdAuthFile == "" {
		return ""
	}
	host := "127.0.0.1"
	if fleet.IsReachable(s.PublicHost) {
		host = s.PublicHost
	}
	return "udp://" + hostPort(host, port)
}
