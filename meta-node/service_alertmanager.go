package metanode

import (
	"helioscope/alerts/alertmanager"
	"helioscope/platform/cluster"
	"helioscope/platform/component"
	"helioscope/platform/service"
	"helioscope/platform/settings"
	"helioscope/provisioning/lifecycle"
)

// alertmanagerPart runs on this machine only if it is installed, or if the settings count on it: its absence is then an
// error, and not a pager that stays quiet.
var alertmanagerPart = part{rank: 80, members: func(c *cluster.Cluster, s settings.Settings) []lifecycle.Blueprint {
	return onlyIf(isRealHost(c, s) || s.Alerting.SendsAnything() || component.OnSystem(component.Alertmanager),
		lifecycle.Blueprint{Name: "alertmanager", Service: "alertmanager", Ports: httpPort(9093), Describe: describeAlertmanager})
}}

func describeAlertmanager(env lifecycle.Environment, site service.Site) (service.Service, error) {
	svc, err := alertmanager.Describe(site, env.Settings.Alerting)
	if isRealHost(env.Cluster, env.Settings) {
		svc.Warnings = alertmanager.Gaps(env.Settings.Alerting)
	}
	return svc, err
}

// isRealHost tells a meta node that people rely on from one that someone tries on their own machine.
func isRealHost(meta *cluster.Cluster, s settings.Settings) bool {
	return meta.Provider != lifecycle.DefaultProvider || isReachable(s)
}
