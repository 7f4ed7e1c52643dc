// Package collectd runs collectd on a host, and has it publish the host's samples to the broker.
package collectd

import (
	_ "embed"
	"net"
	"time"

	"helioscope/pipelines/rabbitmq"
	"helioscope/platform/component"
	"helioscope/platform/service"
)

//go:embed collectd.conf.tmpl
var configTemplate string

// Describe returns collectd's service for a host of the named cluster. With an authority to trust, it uses TLS.
func Describe(site service.Site, cluster string, broker rabbitmq.Account, authority string) (service.Service, error) {
	host, port, err := net.SplitHostPort(broker.Address)
	if err != nil {
		return service.Service{}, err
	}
	installed := site.Locate(component.Collectd)
	config := service.Render(configTemplate, map[string]any{
		"Site": site, "Root": installed.Root, "Cluster": cluster, "TLS": authority != "",
		"Broker": broker, "BrokerHost": host, "BrokerPort": port, "Exchange": rabbitmq.Exchange, "RoutingKey": rabbitmq.MetricsKey,
	})
	env := map[string]string{}
	if installed.Root != "" {
		env["LD_LIBRARY_PATH"] = installed.Root + "/libraries"
	}
	return service.Service{
		Site:       site,
		Components: []component.Component{component.Collectd},
		Files: []service.File{
			{Name: "collectd.conf", Content: config, Secret: true},
			{Name: "helio-ca.pem", Content: []byte(authority)},
		},
		Command:      []string{installed.Program, "-f", "-C", site.Path("collectd.conf")},
		Env:          env,
		StartTimeout: time.Minute,
		StopTimeout:  10 * time.Second,
	}, nil
}
