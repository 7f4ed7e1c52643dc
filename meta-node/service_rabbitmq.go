package metanode

import (
	"helioscope/pipelines/rabbitmq"
	"helioscope/platform/cluster"
	"helioscope/platform/service"
	"helioscope/provisioning/lifecycle"
)

var brokerPart = part{rank: 10, members: always(lifecycle.Blueprint{
	Name: "rabbitmq", Service: "rabbitmq", Ports: rabbitmq.Ports, Describe: describeBroker,
	Secrets: []string{rabbitmq.ProducerSecret, rabbitmq.ConsumerSecret, rabbitmq.CookieSecret},
})}

func describeBroker(env lifecycle.Environment, site service.Site) (service.Service, error) {
	budget := budgetOf(env.Cluster, env.Settings)
	svc := rabbitmq.Describe(site, rabbitmq.Options{
		Secrets: env.Cluster.Secrets, QueueSize: budget.queue,
		TLS: env.Cluster.Certificate(site.Name), TLSBind: env.Settings.PublicBind,
	})
	svc.Warnings = budget.warnings
	return svc, nil
}

// ConsumerAccount is the read-only way into a meta node's broker.
func ConsumerAccount(meta *cluster.Cluster) rabbitmq.Account {
	return rabbitmq.Account{
		Address: meta.Member("rabbitmq").HostPort("amqp"), Username: rabbitmq.Consumer, Password: meta.Secrets[rabbitmq.ConsumerSecret],
	}
}
