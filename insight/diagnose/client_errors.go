package diagnose

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"helioscope/pipelines/enrich"
	"helioscope/platform/render"
)

var clientErrors = rule{rank: 150, cause: "client-errors", title: "Clients sent bad requests", find: findClientErrors, alerts: []string{"SolrClientErrorsHigh"}}

// A burst is a large share of the requests, or a smaller one that is far above the usual.
const (
	burstStep       = 10 * time.Second
	burstShare      = 0.2
	suddenShare     = 0.02
	suddenFactor    = 10
	leastBurstTotal = 30
	reasonsShown    = 5
)

func findClientErrors(in *incident) (all []*Finding) {
	requests := in.of(enrich.Query, enrich.Update)
	for collection, errors := range in.of(enrich.ClientError).by(byCollection) {
		own := requests.in(collection)
		// Each shard logs the error of a distributed request, so requests are counted where they are logged.
		refused := own.where(func(l *line) bool { return l.Status.Value >= 400 && l.Status.Value < 500 })
		if len(refused) < len(errors)/10+1 {
			refused = errors
		}
		length := burstStep
		if len(own) > 0 {
			length = max(length, stepFor(own))
		}
		usual := usualCount(refused, length, in.Span.Until.Sub(in.Span.Since))
		var steps []period
		for step, bad := range refused.steps(length) {
			share := bad.count() / max(own.during(step).count(), bad.count())
			if len(bad) >= 4 && (share >= burstShare || share >= suddenShare && bad.count() >= suddenFactor*max(usual, 2)) {
				steps = append(steps, step)
			}
		}
		for _, when := range joinClose(steps, aftermath) {
			bad, reasons := refused.during(when), errors.during(when)
			if bad.count() >= leastBurstTotal && len(reasons) > 0 {
				all = append(all, in.describeBurst(collection, bad, reasons, own.during(bad.period())))
			}
		}
	}
	return all
}

// usualCount is the median count of lines in a step.
func usualCount(all lines, step, whole time.Duration) float64 {
	var counts []float64
	for _, own := range all.steps(step) {
		counts = append(counts, own.count())
	}
	slices.Sort(counts)
	middle := len(counts) - 1 - int(whole/step)/2
	if middle >= 0 {
		return counts[middle]
	}
	return 0
}

func (in *incident) describeBurst(collection string, bad, reasons, requests lines) *Finding {
	f := &Finding{Collection: collection, when: bad.period()}
	groups := reasons.largest(reasonsShown, reasonOf, lines.count)
	for _, group := range groups {
		fact := in.cite(group[0], "%s: %s", render.Percent(group.count()/reasons.count()), reasonOf(group[0]))
		fact.Link = in.logs(f.when, "level:ERROR", term("collection", collection), term("pattern", group[0].Pattern))
		f.Evidence = append(f.Evidence, fact)
	}
	share := ""
	if requests.count() >= bad.count() {
		share = fmt.Sprintf(" (%s of all)", render.Percent(bad.count()/requests.count()))
	}
	f.Summary = fmt.Sprintf("Solr refused %s%s in %s, most often with: %s", counted(bad.count(), "request"), share, lasting(f.when.length()), reasonOf(groups[0][0]))
	f.Advice = "Solr is well, and the fix is in the client: see what was deployed at that time."
	switch reason := strings.ToLower(reasonOf(groups[0][0])); {
	case strings.Contains(reason, "field"):
		f.Advice += " It names a field or a value that the schema does not take. If the client is right, deploy the schema that it expects."
	case strings.Contains(reason, "parse") || strings.Contains(reason, "syntax"):
		f.Advice += " Escape the text that people type, or send it with defType=edismax, which takes any."
	}
	return f
}
