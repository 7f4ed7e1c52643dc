package metanode

import (
	"cmp"
	"maps"
	"net"
	"net/http"
	"strconv"

	"helioscope/meta-node/gateway"
	"helioscope/pipelines/indexer"
	"helioscope/pipelines/rabbitmq"
	"helioscope/platform/cluster"
	"helioscope/platform/service"
	"helioscope/platform/settings"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

const (
	loginSecret    = "console_password"
	apiTokenSecret = "api_token"
)

// doors are what the gateway opens, by the name of its port.
var doors = []struct {
	name, member, route string
	port                int
	ownLogin            bool
}{
	{"console", "console", "/", 8443, false},
	{"banana", "banana", "/", 8444, false},
	{"ingest", firstIndexer, http.MethodPost + " " + indexer.IngestPath, 8445, true},
	{"grafana", "grafana", "/", 8446, true},
}

// isReachable tells a meta node that other hosts are meant to reach from one that has TLS for this machine alone.
func isReachable(s settings.Settings) bool {
	return s.PublicHost != "" && s.PublicHost != "localhost" && !net.ParseIP(s.PublicHost).IsLoopback()
}

func publicNames(meta *cluster.Cluster, s settings.Settings) []string {
	names := []string{s.PublicHost, "localhost", "127.0.0.1"}
	for _, host := range meta.Hosts {
		names = append(names, cmp.Or(host.Address, "localhost"))
	}
	return names
}

// opened gives the broker a port with TLS and adds the gateway, if the settings name the meta node.
func opened(meta *cluster.Cluster, members []lifecycle.Blueprint, s settings.Settings) []lifecycle.Blueprint {
	if s.PublicHost == "" {
		return members
	}
	names := publicNames(meta, s)
	ports := httpPort(8440)
	for i, member := range members {
		if member.Name == "rabbitmq" {
			members[i].Ports, members[i].CertifiedNames = maps.Clone(member.Ports), names
			members[i].Ports[rabbitmq.TLSPort] = rabbitmq.PreferredTLSPort
		}
		for _, door := range doors {
			if door.member == member.Name {
				ports[door.name] = door.port
				if meta.Remote() && door.name == member.Name {
					members[i].Describe = shownAtGateway(member.Describe)
				}
			}
		}
	}
	return append(members, lifecycle.Blueprint{
		Name: "gateway", Service: "gateway", Ports: ports, Secrets: []string{loginSecret, apiTokenSecret}, Generate: fleet.GenerateScrapeLogin,
		CertifiedNames: names, Describe: describeGateway,
	})
}

type describer = func(lifecycle.Environment, service.Site) (service.Service, error)

// shownAtGateway is for a page on a remote host, whose loopback address would lead the operator nowhere.
func shownAtGateway(describe describer) describer {
	return func(env lifecycle.Environment, site service.Site) (service.Service, error) {
		svc, err := describe(env, site)
		svc.URL = gatewayURL(env.Cluster, env.Settings, site.Name)
		return svc, err
	}
}

func describeGateway(env lifecycle.Environment, site service.Site) (service.Service, error) {
	meta := env.Cluster
	config := gateway.Config{Listen: site.Listen("http"), TLS: meta.Certificate(site.Name), Access: gateway.Access{
		Names: publicNames(meta, env.Settings), Password: meta.Secrets[loginSecret], Token: meta.Secrets[apiTokenSecret],
		Proxies: env.Settings.Proxy.Addresses, UserHeader: env.Settings.Proxy.UserHeader,
	}}
	for _, door := range doors {
		port := site.Ports[door.name]
		if port != 0 {
			config.Doors = append(config.Doors, gateway.Listener{
				Name: door.name, Listen: hostPort(env.Settings.PublicBind, port), Target: meta.Member(door.member).URL(), Route: door.route, OwnLogin: door.ownLogin,
			})
		}
	}
	svc := service.HelioServer(site, config)
	svc.URL, svc.Login = gatewayURL(meta, env.Settings, "console"), gateway.Username+", with the password that `helio meta access` shows"
	return svc, nil
}

func hostPort(host string, port int) string { return net.JoinHostPort(host, strconv.Itoa(port)) }

func gatewayURL(meta *cluster.Cluster, s settings.Settings, door string) string {
	return "https://" + hostPort(s.PublicHost, meta.Member("gateway").Ports[door])
}

// browserURL is where people's links to the console, Banana, Grafana or Prometheus lead, or "" if they cannot.
func browserURL(meta *cluster.Cluster, s settings.Settings, name string) string {
	switch proxied := map[string]string{"console": s.Proxy.ConsoleURL, "banana": s.Proxy.BananaURL}[name]; {
	case proxied != "":
		return proxied
	case isReachable(s) && meta.Member("gateway").Ports[name] != 0:
		return gatewayURL(meta, s, name)
	case isReachable(s):
		return ""
	}
	return loopbackURL(meta, name)
}

// loopbackURL is a page's address on the meta node itself, or "" if it does not run. Containers publish the same
// ports on their host's loopback.
func loopbackURL(meta *cluster.Cluster, name string) string {
	if meta.Member(name).Name == "" {
		return ""
	}
	return "http://" + hostPort("127.0.0.1", meta.Member(name).Ports["http"])
}

// Endpoint is one way into a meta node, with what it asks for.
type Endpoint struct {
	Name     string `json:"name"`
	URL      string `json:"url"`
	Username string `json:"username,omitempty"`
	// Password is a bearer token where there is no Username.
	Password string `json:"password,omitempty"`
}

// Endpoints lists the ways into a meta node.
func Endpoints(meta *cluster.Cluster, s settings.Settings) []Endpoint {
	ways := tcpEndpoints(meta, s)
	address := collectdURL(meta, s)
	if address != "" {
		// Its logins are the site's own, in logstash.collectd_auth_file.
		ways = append(ways, Endpoint{Name: "collectd", URL: address})
	}
	return ways
}

func tcpEndpoints(meta *cluster.Cluster, s settings.Settings) []Endpoint {
	producer := fleet.ProducerAccount(meta)
	ways := []Endpoint{{Name: "console", URL: loopbackURL(meta, "console")}, {Name: "banana", URL: loopbackURL(meta, "banana")}}
	address := loopbackURL(meta, "grafana")
	if address != "" {
		ways = append(ways, Endpoint{"grafana", address, "admin", meta.Secrets[grafanaSecret]})
	}
	ways = append(ways, Endpoint{"amqp", "amqp://" + hostPort("127.0.0.1", meta.Member("rabbitmq").Ports["amqp"]), producer.Username, producer.Password})
	// Containers do not publish the indexer's port.
	if meta.Provider != cluster.InContainers {
		address := loopbackURL(meta, firstIndexer) + indexer.IngestPath
		ways = append(ways, Endpoint{Name: "ingest", URL: address, Password: meta.Secrets[ingestTokenSecret]})
	}
	if s.PublicHost == "" || meta.Member("gateway").Name == "" {
		return ways
	}
	if meta.Remote() {
		ways = nil // Its loopback is not the operator's.
	}
	ways = append(ways,
		Endpoint{"console", gatewayURL(meta, s, "console"), gateway.Username, meta.Secrets[loginSecret]},
		Endpoint{"banana", gatewayURL(meta, s, "banana"), gateway.Username, meta.Secrets[loginSecret]})
	if meta.Member("grafana").Name != "" {
		ways = append(ways, Endpoint{"grafana", gatewayURL(meta, s, "grafana"), "admin", meta.Secrets[grafanaSecret]})
	}
	return append(ways,
		Endpoint{"amqp", "amqps://" + hostPort(s.PublicHost, meta.Member("rabbitmq").Ports[rabbitmq.TLSPort]), producer.Username, producer.Password},
		Endpoint{Name: "api", URL: gatewayURL(meta, s, "console") + "/api/v1/", Password: meta.Secrets[apiTokenSecret]},
		Endpoint{Name: "ingest", URL: gatewayURL(meta, s, "ingest") + indexer.IngestPath, Password: meta.Secrets[ingestTokenSecret]})
}
