package doctor

import (
	"cmp"
	"context"
	"errors"

	"helioscope/platform/cluster"
	"helioscope/provisioning/lifecycle"
)

// checkServices reports what `helio status` would.
func checkServices(_ context.Context, e *exam) (findings []Finding) {
	services := e.status.Services
	start := adviseStart(e.Name)
	if len(services) == 0 {
		advice := "run `helio " + e.Role.Command() + " new " + e.Name + "` again"
		findings = append(findings, newFinding(Failed, e.Name, advice, "it has no services"))
	}
	for _, svc := range services {
		switch {
		case svc.State == lifecycle.Unreachable:
			findings = append(findings, unchecked(svc.Instance, errors.New(svc.Detail)))
		case svc.State != lifecycle.Up:
			detail := cmp.Or(svc.Detail, "nothing runs")
			findings = append(findings, newFinding(Failed, svc.Instance, start, "it is %s: %s", svc.State, detail))
		case svc.Outdated:
			findings = append(findings, newFinding(Warning, svc.Instance, start, "it was started with other settings, or by another helio"))
		}
	}
	findings = orPassed(findings, e.Name, "all %d are up", len(services))
	for _, warning := range e.status.Warnings {
		findings = append(findings, newFinding(Warning, e.Name, "", "%s", warning))
	}
	if e.Role == cluster.Solr && e.meta == nil {
		findings = append(findings, newFinding(Warning, e.Name, "run `helio attach "+e.Name+" META`", "no meta node watches it"))
	}
	return findings
}
