package metanode

import (
	"errors"

	boards "helioscope/dashboards/grafana"
	"helioscope/meta-node/grafana"
	"helioscope/platform/cluster"
	"helioscope/platform/component"
	"helioscope/platform/service"
	"helioscope/platform/settings"
	"helioscope/provisioning/lifecycle"
)

const grafanaSecret = "grafana_admin"

// grafanaMembers has Grafana only if it is installed, or if the settings say where it is.
func grafanaMembers(c *cluster.Cluster, s settings.Settings) []lifecycle.Blueprint {
	_, err := findGrafana(c, s)
	return onlyIf(!errors.Is(err, grafana.ErrNotInstalled), lifecycle.Blueprint{
		Name: "grafana", Ports: httpPort(3000), Secrets: []string{grafanaSecret}, Describe: describeGrafana,
	})
}

func findGrafana(meta *cluster.Cluster, s settings.Settings) (grafana.Installation, error) {
	switch {
	case meta.Has(cluster.OwnHosts) && s.GrafanaHome != "":
		return grafana.OnHost(s.GrafanaHome), nil
	case meta.Has(cluster.VendorImages):
		return grafana.Unpacked(grafana.PackageHome), nil
	case hostHas(meta, component.Grafana):
		return grafana.OnHost(grafana.PackageHome), nil
	case meta.Has(cluster.OwnHosts):
		return grafana.Installation{}, grafana.ErrNotInstalled
	}
	return grafana.Find(s.GrafanaHome)
}

func describeGrafana(env lifecycle.Environment, site service.Site) (service.Service, error) {
	meta, s := env.Cluster, env.Settings
	installation, err := findGrafana(meta, s)
	if err != nil {
		return service.Service{}, err
	}
	return grafana.Describe(site, grafana.Options{
		Installation: installation, BrowserURL: browserURL(meta, s, "grafana"),
		PrometheusURL: meta.Member("prometheus").URL(), ScrapeInterval: s.ScrapeInterval,
		AdminPassword: meta.Secrets[grafanaSecret],
		Dashboards:    boards.Files(browserURL(meta, s, "console")), DataSourceUID: boards.DataSourceUID,
	}), nil
}
