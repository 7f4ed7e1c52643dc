package metanode

import (
	"helioscope/meta-node/clusterexporter"
	"helioscope/platform/cluster"
	"helioscope/platform/service"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

var clusterExporterPart = part{rank: 50, members: always(lifecycle.Blueprint{
	Name: "cluster_exporter", Service: "cluster_exporter", Ports: httpPort(8430), Describe: describeClusterExporter,
})}

func describeClusterExporter(env lifecycle.Environment, site service.Site) (service.Service, error) {
	fleetFile := service.File{Name: "fleet.json", Content: service.JSON(watchedFleet(env)), Secret: true, Watched: true}
	config := clusterexporter.Config{
		Listen: site.Listen("http"), FleetFile: site.Path(fleetFile.Name), Store: StoreConfig(env.Cluster, env.Settings), DataDir: site.Dir,
		Certificates: map[string]string{},
		Meta:         env.Cluster.Name, Host: site.Host, Producer: fleet.ProducerAccount(env.Cluster), Consumer: ConsumerAccount(env.Cluster),
		MinFreeDisk: env.Settings.MinFreeDisk, ConsoleURL: browserURL(env.Cluster, env.Settings, "console"),
	}
	for _, member := range env.Cluster.MembersOf("alertmanager") {
		config.AlertmanagerURL = member.URL()
	}
	files := []service.File{fleetFile}
	if config.Store.CAFile != "" {
		config.Certificates["store.ca_file"] = config.Store.CAFile
	}
	meta := env.Cluster
	if meta.Member("gateway").Name != "" {
		own := meta.Certificate(cluster.Authority).Certificate + meta.Certificate("gateway").Certificate + meta.Certificate("rabbitmq").Certificate
		for _, c := range attached(env) {
			for _, member := range c.Members {
				own += c.Certificate(member.Name).Certificate
			}
		}
		files = append(files, service.File{Name: "certificates.pem", Content: []byte(own), Watched: true})
		config.Certificates["public.host"] = site.Path("certificates.pem")
	}
	svc := service.HelioServer(site, config)
	svc.Files = append(svc.Files, files...)
	return svc, nil
}
