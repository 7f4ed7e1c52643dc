package metanode

import (
	"helioscope/alerts"
	"helioscope/meta-node/prometheus"
	"helioscope/platform/service"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

var prometheusPart = part{rank: 70, members: always(lifecycle.Blueprint{
	Name: "prometheus", Service: "prometheus", Ports: httpPort(9090), Describe: describePrometheus,
})}

func describePrometheus(env lifecycle.Environment, site service.Site) (service.Service, error) {
	rules, err := alerts.RuleFiles(env.Home.ThresholdsPath())
	options := prometheus.Options{
		Interval: env.Settings.ScrapeInterval, RetentionDays: env.Settings.PrometheusRetentionDays,
		MaxSize: budgetOf(env.Cluster, env.Settings).prometheus,
		Targets: nearTargets(env), GuardedTargets: guardedTargets(env), Access: fleet.ScrapeAccess(env.Cluster), Rules: rules, ConsoleURL: browserURL(env.Cluster, env.Settings, "console"),
	}
	for _, member := range env.Cluster.MembersOf("alertmanager") {
		options.Alertmanager = member.HostPort("http")
	}
	return prometheus.Describe(site, options), err
}
