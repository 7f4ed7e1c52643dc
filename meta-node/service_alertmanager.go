package metanode

import (
	"helioscope/alerts/alertmanager"
	"helioscope/platform/cluster"
	"helioscope/platform/component"
	"helioscope/platform/service"
	"helioscope/platform/settings"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

// alertmanagerMembers leaves Alertmanager out only of a trial on this machine that has none installed and sends no alerts.
// Anywhere else a missing Alertmanager must be an error, and not a pager that stays quiet.
func alertmanagerMembers(c *cluster.Cluster, s settings.Settings) []lifecycle.Blueprint {
	return onlyIf(isReliedOn(c, s) || s.Alerting.SendsAnything() || component.OnSystem(component.Alertmanager),
		lifecycle.Blueprint{Name: "alertmanager", Ports: httpPort(9093), Describe: describeAlertmanager})
}

func describeAlertmanager(env lifecycle.Environment, site service.Site) (service.Service, error) {
	svc, err := alertmanager.Describe(site, env.Settings.Alerting)
	if isReliedOn(env.Cluster, env.Settings) {
		svc.Warnings = alertmanager.Gaps(env.Settings.Alerting)
	}
	return svc, err
}

// isReliedOn tells a meta node that people rely on from one that someone tries on their own machine.
func isReliedOn(meta *cluster.Cluster, s settings.Settings) bool {
	return meta.Needs(cluster.Alerting) || fleet.IsReachable(s.PublicHost)
}
