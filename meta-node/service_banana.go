package metanode

import (
	"helioscope/meta-node/banana"
	"helioscope/platform/service"
	"helioscope/provisioning/lifecycle"
)

var bananaMember = lifecycle.Blueprint{
	Name: "banana", Ports: httpPort(8410), Describe: describeBanana,
}

func describeBanana(env lifecycle.Environment, site service.Site) (service.Service, error) {
	return withSavedDir(service.HelioServer(site, banana.Config{
		Listen: site.Listen("http"), Host: site.Address, Store: StoreConfig(env.Cluster, env.Settings), SavedDir: site.Path(savedDir),
	})), nil
}
