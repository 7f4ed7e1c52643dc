package metanode

import (
	"net/http"

	"helioscope/meta-node/api/client"
	"helioscope/meta-node/api/server"
	"helioscope/meta-node/console"
	"helioscope/platform/cluster"
	"helioscope/platform/httpapi"
	"helioscope/platform/service"
	"helioscope/provisioning/lifecycle"
)

// savedDir has what people have saved, in the folders of the console and of Banana.
const savedDir = "data/saved"

var consolePart = part{rank: 100, members: always(lifecycle.Blueprint{
	Name: "console", Service: "console", Ports: httpPort(8400), Describe: describeConsole,
})}

func describeConsole(env lifecycle.Environment, site service.Site) (service.Service, error) {
	config := server.Config{
		Store:         StoreConfig(env.Cluster, env.Settings),
		PrometheusURL: env.Cluster.Member("prometheus").URL(), ScrapeInterval: env.Settings.ScrapeInterval, Links: map[string]string{},
		URL:                browserURL(env.Cluster, env.Settings, "console"),
		ClusterExporterURL: env.Cluster.Member("cluster_exporter").URL(), SavedDir: site.Path(savedDir),
	}
	for _, page := range []string{"banana", "grafana", "prometheus"} {
		config.Links[page] = browserURL(env.Cluster, env.Settings, page)
	}
	return saving(service.HelioServer(site, console.Config{Listen: site.Listen("http"), Host: site.Address, Config: config})), nil
}

func saving(svc service.Service) service.Service {
	svc.Dirs = append(svc.Dirs, "data", savedDir)
	return svc
}

// Console is a client of a meta node's console.
func Console(meta *cluster.Cluster) client.Client {
	return client.Client{Client: httpapi.Client{Name: "the console of " + meta.Name, URL: meta.Member("console").URL(), Transport: &http.Transport{DialContext: meta.Dial}}}
}
