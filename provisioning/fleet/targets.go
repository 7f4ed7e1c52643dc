package fleet

import (
	"strings"

	jmxexporter "helioscope/agents/jmx_exporter"
	"helioscope/platform/cluster"
	"helioscope/platform/monitored"
)

// metricsPort is scraped on any member that has it, as a job with the name of its service.
const metricsPort = "metrics"

// ScrapeTarget is going away.
//
// Deprecated: use monitored.Target.
type ScrapeTarget = monitored.Target

// NewScrapeTarget returns the target at one of a member's ports.
func NewScrapeTarget(job string, c *cluster.Cluster, member cluster.Member, port string) ScrapeTarget {
	return ScrapeTarget{Targets: []string{member.HostPort(port)}, Labels: map[string]string{"job": job, "cluster": c.Name, "host": member.Host}}
}

// ScrapeTargets are the exporters in a cluster's Solr nodes and on its hosts. Those of a remote fleet are guarded.
func ScrapeTargets(c *cluster.Cluster) []ScrapeTarget {
	var targets []ScrapeTarget
	for _, member := range c.MembersOf("solr") {
		jvm := NewScrapeTarget("solr", c, member, jmxexporter.Port)
		jvm.Labels["node"] = NodeName(member)
		targets = append(targets, jvm)
		if HasOwnMetrics(c) && !c.Remote() {
			own := NewScrapeTarget("solr10", c, member, "http")
			own.Labels["node"], own.Labels["__metrics_path__"], own.Labels["__param_wt"] = NodeName(member), "/solr/admin/metrics", "prometheus"
			targets = append(targets, own)
		}
	}
	for _, member := range c.MembersOf("node_exporter") {
		targets = append(targets, NewScrapeTarget("node", c, member, "http"))
	}
	for _, member := range c.MembersOf("agent") {
		targets = append(targets, NewScrapeTarget("agent", c, member, "http"))
	}
	for _, member := range c.Members {
		if member.Ports[metricsPort] != 0 {
			targets = append(targets, NewScrapeTarget(member.Service, c, member, metricsPort))
		}
	}
	return targets
}

// HasOwnMetrics tells whether a cluster's Solr serves its figures itself, and not through jmx_exporter.
func HasOwnMetrics(c *cluster.Cluster) bool {
	major, _, _ := strings.Cut(c.SolrVersion, ".")
	return len(major) > 1
}

func isSolr9(version string) bool { return strings.HasPrefix(version, "9.") }
