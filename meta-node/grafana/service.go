// Package grafana runs an installed Grafana with helio's dashboards and their data source.
package grafana

import (
	_ "embed"
	"maps"
	"slices"
	"time"

	"helioscope/platform/service"
)

var (
	//go:embed grafana.ini.tmpl
	configTemplate string
	//go:embed datasource.yml.tmpl
	dataSourceTemplate string
	//go:embed dashboards.yml.tmpl
	providerTemplate string
)

// Options say where Grafana is and what it shows.
type Options struct {
	Installation
	BrowserURL     string
	PrometheusURL  string
	DataSourceUID  string
	ScrapeInterval time.Duration
	AdminPassword  string
	// Dashboards are JSON files, by name.
	Dashboards map[string][]byte
}

// Describe returns Grafana's service.
func Describe(site service.Site, options Options) service.Service {
	data := struct {
		Options
		Site service.Site
	}{options, site}
	files := []service.File{
		{Name: "grafana.ini", Content: service.Render(configTemplate, data)},
		{Name: "admin-password", Content: []byte(options.AdminPassword + "\n"), Secret: true},
		{Name: "provisioning/datasources/helio.yml", Content: service.Render(dataSourceTemplate, data)},
		{Name: "provisioning/dashboards/helio.yml", Content: service.Render(providerTemplate, data)},
	}
	for _, name := range slices.Sorted(maps.Keys(options.Dashboards)) {
		files = append(files, service.File{Name: "dashboards/" + name, Content: options.Dashboards[name]})
	}
	return service.Service{
		Site: site,
		// Grafana logs an error for each of these that is missing.
		Dirs:         []string{"data/plugins", "provisioning/alerting", "provisioning/plugins"},
		Files:        files,
		Command:      []string{options.Program, "server", "--homepath=" + options.Home, "--config=" + site.Path("grafana.ini")},
		Ready:        service.Check{URL: site.URL() + "/api/health"},
		StartTimeout: 5 * time.Minute,
		StopTimeout:  30 * time.Second,
		URL:          site.URL(),
		Login:        "admin, with the password that `helio meta access` shows",
	}
}
