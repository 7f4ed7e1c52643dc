package fleet

import (
	nodeexporter "helioscope/agents/node_exporter"
	"helioscope/platform/service"
	"helioscope/provisioning/lifecycle"
)

// NodeExporter exports a host's own figures. A meta node runs it too.
var NodeExporter = lifecycle.Blueprint{
	Name: "node_exporter", Ports: nodeexporter.Ports, Describe: describeNodeExporter,
}

func describeNodeExporter(env lifecycle.Environment, site service.Site) (service.Service, error) {
	guard, err := guardOf(env, site)
	return nodeexporter.Describe(site, guard), err
}
