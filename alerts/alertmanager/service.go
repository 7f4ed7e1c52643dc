// Package alertmanager runs Alertmanager, which groups alerts, hides the symptoms of a known cause and sends the rest.
package alertmanager

import (
	_ "embed"
	"time"

	"helioscope/platform/component"
	"helioscope/platform/service"
	"helioscope/platform/settings"
)

var (
	//go:embed alertmanager.yml.tmpl
	configTemplate string
	//go:embed messages.tmpl
	messages []byte
)

// Describe returns Alertmanager's service.
func Describe(site service.Site, alerting settings.Alerting) (service.Service, error) {
	mail, err := mailConnectionOf(alerting)
	if err != nil {
		return service.Service{}, err
	}
	config := struct {
		settings.Alerting
		Mail mailConnection
	}{alerting, mail}
	return service.Service{
		Site:       site,
		Components: []component.Component{component.Alertmanager},
		Files: []service.File{
			{Name: "alertmanager.yml", Content: service.Render(configTemplate, config), Secret: true},
			{Name: "messages.tmpl", Content: messages},
		},
		Command: []string{
			site.Locate(component.Alertmanager).Program,
			"--config.file=" + site.Path("alertmanager.yml"), "--storage.path=" + site.Path("data"),
			"--web.listen-address=" + site.Listen("http"), "--web.external-url=" + site.URL(),
			// Its gossip port would open on every interface.
			"--cluster.listen-address=",
		},
		Ready:        service.Check{URL: site.URL() + "/-/ready"},
		StartTimeout: time.Minute,
		StopTimeout:  30 * time.Second,
		URL:          site.URL(),
	}, nil
}

// Gaps warns of the alerting settings that a meta node in production should have, and that are not set.
func Gaps(alerting settings.Alerting) (warnings []string) {
	if alerting.HeartbeatURL == "" {
		warnings = append(warnings, "no one is paged if this meta node dies; "+
			"set alerting.heartbeat_url to an outside service that expects a post each minute")
	}
	alerting.HeartbeatURL = ""
	if !alerting.SendsAnything() {
		warnings = append(warnings, "alerts reach no one; set alerting.webhook_url, slack_url, pagerduty_key or email_to")
	}
	return warnings
}
