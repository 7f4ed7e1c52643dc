package ec2

import "helioscope/provisioning/lifecycle"

// The lifecycle finds these abilities by type assertions, so a changed method would otherwise drop one without an error.
var _ interface {
	lifecycle.Launchable
	lifecycle.Disposable
	lifecycle.Firewall
	lifecycle.WithRoles
} = (*Provider)(nil)
