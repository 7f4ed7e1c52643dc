// Package diagnose names the likely causes of an incident. Each cause is a rule in a file of its own, which reads the
// evidence and stays quiet when in doubt.
package diagnose

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"helioscope/insight/evidence"
)

//go:generate go run helioscope/scripts/genlist rule rules

// rule finds one cause.
type rule struct {
	// rank is the order of findings, with the gravest lowest.
	rank         int
	cause, title string
	find         func(*incident) []*Finding
	// metrics are the queries that it reads, by name: see evidence.Meta.
	metrics map[string]string
	// explains lists the causes that are its symptoms where they come with it, and alerts the alerts that are.
	explains, alerts []string
	// breaks says that errors, elections and recoveries in its time are its symptoms.
	breaks bool
}

// Causes lists all that a finding can have.
func Causes() (causes []string) {
	for _, r := range rules {
		causes = append(causes, r.cause)
	}
	return causes
}

// Queries are the metrics that the rules need.
func Queries() map[string]string {
	all := map[string]string{firingAlerts: `group by (alertname, severity) (ALERTS{alertstate="firing", severity!="none", $cluster} or ALERTS{alertstate="firing", $ofEnsemble}` +
		` or ALERTS{alertstate="firing", cluster=""} and on (host) up{job="node", $cluster})`}
	for _, r := range rules {
		maps.Copy(all, r.metrics)
	}
	return all
}

// Report is a diagnosis.
type Report struct {
	Since    time.Time `json:"since,omitzero"`
	Until    time.Time `json:"until,omitzero"`
	Clusters []string  `json:"clusters"`
	// Findings have the likeliest first.
	Findings []*Finding `json:"findings"`
	// Unexplained is trouble that no finding accounts for.
	Unexplained []Fact `json:"unexplained"`
	// Lacks is the data that was missing.
	Lacks    []string `json:"lacks"`
	Timeline Timeline `json:"timeline"`
}

// Diagnose judges each cluster by itself, and puts them on one timeline.
func Diagnose(all ...*evidence.Evidence) Report {
	report := Report{Clusters: []string{}, Findings: []*Finding{}, Unexplained: []Fact{}, Lacks: []string{}}
	var incidents []*incident
	for _, ev := range all {
		in := newIncident(ev)
		incidents, report.Since, report.Until = append(incidents, in), ev.Span.Since, ev.Span.Until
		if ev.Cluster != "" {
			report.Clusters = append(report.Clusters, ev.Cluster)
		}
		findings := in.findings()
		report.Unexplained = append(report.Unexplained, in.assignSymptoms(findings)...)
		report.Findings = append(report.Findings, mergeRepeats(findings)...)
		for _, lack := range in.lacks() {
			if len(all) > 1 {
				lack = cmp.Or(ev.Cluster, "Logs of no cluster") + ": " + lack
			}
			report.Lacks = append(report.Lacks, lack)
		}
	}
	slices.SortStableFunc(report.Findings, byLikelihood)
	report.Timeline = timelineOf(incidents, period{report.Since, report.Until})
	return report
}

func (in *incident) findings() (all []*Finding) {
	for _, r := range rules {
		for _, f := range r.find(in) {
			f.rule, f.Cause, f.Title, f.Cluster = r, r.cause, r.title, in.Cluster
			f.Since, f.Until, f.Times = f.when.from, f.when.to, 1
			// What ended before the range was read only to explain what came after.
			if !f.when.to.Before(in.Span.Since) {
				all = append(all, f)
			}
		}
	}
	slices.SortStableFunc(all, byLikelihood)
	return fold(all)
}

func byLikelihood(a, b *Finding) int {
	return cmp.Or(a.rule.rank-b.rule.rank, cmp.Compare(b.when.length(), a.when.length()))
}
