package fleet

import (
	"helioscope/agents/collectd"
	"helioscope/platform/service"
	"helioscope/provisioning/lifecycle"
)

var collectdAgent = lifecycle.Blueprint{Name: "collectd", Describe: describeCollectd}

func describeCollectd(env lifecycle.Environment, site service.Site) (service.Service, error) {
	meta, err := env.Find(env.Cluster.Meta)
	if err != nil {
		return service.Service{}, err
	}
	broker, authority := BrokerOf(env.Cluster, meta)
	return collectd.Describe(site, env.Cluster.Name, broker, authority)
}
