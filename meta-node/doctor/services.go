package doctor

import (
	"cmp"
	"context"
	"errors"

	"helioscope/platform/cluster"
	"helioscope/provisioning/lifecycle"
)

func checkServices(_ context.Context, p *patient) (findings []Finding) {
	for _, svc := range p.status.Services {
		switch {
		case svc.State == lifecycle.Unreachable:
			findings = append(findings, unchecked(svc.Instance, errors.New(svc.Detail)))
		case svc.State != lifecycle.Up:
			findings = append(findings, found(Failed, svc.Instance, p.startAgain(), "it is %s: %s", svc.State, cmp.Or(svc.Detail, "nothing runs")))
		case svc.Outdated:
			findings = append(findings, found(Warning, svc.Instance, p.startAgain(), "it was started with other settings, or by another helio"))
		}
	}
	switch {
	case len(p.status.Services) == 0:
		findings = append(findings, found(Failed, p.Name, "run `helio "+p.Role.Command()+" new "+p.Name+"` again", "it has no services"))
	case findings == nil:
		findings = append(findings, fine(p.Name, "all %d are up", len(p.status.Services)))
	}
	for _, warning := range p.status.Warnings {
		findings = append(findings, found(Warning, p.Name, "", "%s", warning))
	}
	if p.Role == cluster.Solr && p.meta == nil {
		findings = append(findings, found(Warning, p.Name, "run `helio attach "+p.Name+" META`", "no meta node watches it"))
	}
	return findings
}
