package metanode

import (
	"cmp"
	"net/http"

	"helioscope/meta-node/gateway"
	"helioscope/pipelines/indexer"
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

// gatewayListeners are what the gateway opens to other hosts. A listener's name is that of its port.
var gatewayListeners = []struct {
	name, member, route string
	port                int
	// ownLogin is true if the member checks credentials itself.
	ownLogin bool
}{
	{"console", "console", "/", 8443, false},
	{"banana", "banana", "/", 8444, false},
	{"ingest", firstIndexer, http.MethodPost + " " + indexer.IngestPath, 8445, true},
	{"grafana", "grafana", "/", 8446, true},
}

// publicNames are the names that the certificates of the gateway and the broker cover.
func publicNames(meta *cluster.Cluster, s settings.Settings) []string {
	names := []string{s.PublicHost, "localhost", "127.0.0.1"}
	for _, host := range meta.Hosts {
		names = append(names, cmp.Or(host.Address, "localhost"))
	}
	return names
}

// withGateway adds the gateway, with a listener for each member that it serves, if public.host is set.
func withGateway(meta *cluster.Cluster, members []lifecycle.Blueprint, s settings.Settings) []lifecycle.Blueprint {
	if s.PublicHost == "" {
		return members
	}
	ports := httpPort(8440)
	for i, member := range members {
		for _, listener := range gatewayListeners {
			if listener.member != member.Name {
				continue
			}
			ports[listener.name] = listener.port
			isPage := listener.name == member.Name
			if isPage && meta.Has(cluster.OwnHosts) {
				members[i] = shownAtGateway(member)
			}
		}
	}
	return append(members, lifecycle.Blueprint{
		Name: "gateway", Ports: ports, Describe: describeGateway,
		Secrets: []string{loginSecret, apiTokenSecret}, Generate: fleet.GenerateScrapeLogin,
		Certified: true, CertifiedNames: publicNames(meta, s),
	})
}

// shownAtGateway gives a page the gateway's URL, because the loopback of another host is of no use to the operator.
func shownAtGateway(page lifecycle.Blueprint) lifecycle.Blueprint {
	describe := page.Describe
	page.Describe = func(env lifecycle.Environment, site service.Site) (service.Service, error) {
		svc, err := describe(env, site)
		svc.URL = gatewayURL(env.Cluster, env.Settings, site.Name)
		return svc, err
	}
	return page
}

func describeGateway(env lifecycle.Environment, site service.Site) (service.Service, error) {
	meta, s := env.Cluster, env.Settings
	config := gateway.Config{Listen: site.Listen("http"), TLS: meta.Certificate(site.Name), Access: gateway.Access{
		Names: publicNames(meta, s), Password: meta.Secrets[loginSecret], Token: meta.Secrets[apiTokenSecret],
		Proxies: s.Proxy.Addresses, UserHeader: s.Proxy.UserHeader,
	}}
	for _, listener := range gatewayListeners {
		port := site.Ports[listener.name]
		if port != 0 {
			config.Listeners = append(config.Listeners, gateway.Listener{
				Name: listener.name, Listen: hostPort(s.PublicBind, port), Target: meta.Member(listener.member).URL(),
				Route: listener.route, OwnLogin: listener.ownLogin,
			})
		}
	}
	svc := service.HelioServer(site, config)
	svc.URL = gatewayURL(meta, s, "console")
	svc.Login = gateway.Username + ", with the password that `helio meta access` shows"
	return svc, nil
}
