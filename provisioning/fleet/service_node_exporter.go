package fleet

import (
	nodeexporter "helioscope/agents/node_exporter"
	"helioscope/platform/service"
	"helioscope/provisioning/lifecycle"
)

var nodeExporterPart = hostPart{rank: 20, scraped: true, member: NodeExporter()}

// NodeExporter is the exporter of a host's own figures.
func NodeExporter() lifecycle.Blueprint {
	return lifecycle.Blueprint{
		Name: "node_exporter", Service: "node_exporter", Ports: nodeexporter.Ports,
		Describe: func(env lifecycle.Environment, site service.Site) (service.Service, error) {
			guard, err := guardOf(env, site)
			return nodeexporter.Describe(site, guard), err
		},
	}
}
