package metanode

import (
	"maps"

	"helioscope/pipelines/rabbitmq"
	"helioscope/platform/cluster"
	"helioscope/platform/service"
	"helioscope/platform/settings"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

func brokerMembers(meta *cluster.Cluster, s settings.Settings) []lifecycle.Blueprint {
	broker := lifecycle.Blueprint{
		Name: "rabbitmq", Ports: maps.Clone(rabbitmq.Ports), Describe: describeBroker,
		Secrets: []string{rabbitmq.ProducerSecret, rabbitmq.ConsumerSecret, rabbitmq.CookieSecret},
	}
	if s.PublicHost != "" {
		broker.Ports[rabbitmq.TLSPort] = rabbitmq.PreferredTLSPort
		broker.Certified, broker.CertifiedNames = true, publicNames(meta, s)
	}
	return []lifecycle.Blueprint{broker}
}

func describeBroker(env lifecycle.Environment, site service.Site) (service.Service, error) {
	meta, s := env.Cluster, env.Settings
	budget := budgetOf(meta, s)
	svc := rabbitmq.Describe(site, rabbitmq.Options{
		Secrets: meta.Secrets, QueueSize: budget.queue,
		TLS: meta.Certificate(site.Name), TLSBind: s.PublicBind,
	})
	svc.Warnings = budget.warnings
	return svc, nil
}

// ConsumerAccount is the account that may only read from a meta node's broker.
func ConsumerAccount(meta *cluster.Cluster) rabbitmq.Account {
	account := fleet.ProducerAccount(meta)
	account.Username, account.Password = rabbitmq.Consumer, meta.Secrets[rabbitmq.ConsumerSecret]
	return account
}
