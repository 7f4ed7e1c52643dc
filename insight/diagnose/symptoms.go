package diagnose

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"helioscope/insight/evidence"
	"helioscope/pipelines/enrich"
	"helioscope/pipelines/event"
	"helioscope/platform/render"
)

const (
	firingAlerts = "alerts"
	// alertDelay covers the wait of most alerts before they fire.
	alertDelay = 5 * time.Minute
	// Fewer errors than this, with no cause, are not worth a reader's time.
	leastUnexplainedErrors = 20
	mostUnexplained        = 10
)

// assignSymptoms gives each sign of trouble to the likeliest finding of its time, and returns the rest.
func (in *incident) assignSymptoms(findings []*Finding) (unexplained []Fact) {
	left := in.of(enrich.ServerError, enrich.NoSpace, enrich.Elected, enrich.Recovering, enrich.LiveNodes).during(period{in.Span.Since, in.Span.Until})
	slowdowns := slices.Clone(in.slowdowns)
	for _, f := range findings {
		during := period{f.when.from.Add(-10 * time.Second), f.when.to.Add(aftermath)}
		if f.rule.breaks {
			owns := in.damageOf(f, findings, during)
			f.Symptoms = append(f.Symptoms, in.describeDamage(left.where(owns))...)
			left = left.where(func(l *line) bool { return !owns(l) })
		}
		spells := map[string][]slowdown{}
		slowdowns = slices.DeleteFunc(slowdowns, func(s slowdown) bool {
			own := s.overlaps(during)
			if own && !slices.Contains(f.Evidence, in.describeSlowdown(s)) && (f.Collection == "" || f.Collection == s.collection) {
				spells[s.collection] = append(spells[s.collection], s)
			}
			return own
		})
		for _, collection := range slices.Sorted(maps.Keys(spells)) {
			f.Symptoms = append(f.Symptoms, in.describeSlowdown(spells[collection]...))
		}
		for _, alert := range in.metric(firingAlerts) {
			name := alert.Labels["alertname"]
			firing := alert.during(period{f.when.from, f.when.to.Add(alertDelay)})
			if len(firing) > 0 && slices.Contains(f.rule.alerts, name) {
				f.Symptoms = append(f.Symptoms, Fact{Text: "The alert " + name + " fired.", Time: firing[0].Time, Link: "/runbooks/" + name})
			}
		}
	}
	for _, s := range slowdowns {
		unexplained = append(unexplained, in.describeSlowdown(s))
	}
	unexplained = append(unexplained, in.describeLeftovers(left)...)
	return unexplained[:min(len(unexplained), mostUnexplained)]
}

// damageOf tells the lines that are a finding's symptoms. Its aftermath ends where another's trouble begins.
func (in *incident) damageOf(f *Finding, all []*Finding, during period) func(*line) bool {
	for _, next := range all {
		if next.rule.breaks && next.when.from.After(f.when.to) {
			during.to = earlier(during.to, next.when.from)
		}
	}
	// Creating a collection has elections too.
	away := slices.ContainsFunc(in.outages, func(o *outage) bool { return o.overlaps(f.when.widened(electionTime)) })
	return func(l *line) bool {
		return during.holds(l.Time) && (isError(l) || in.withoutQuorum(f.when) || away && (l.Is == enrich.Recovering || l.Time.Sub(f.when.to) <= electionTime))
	}
}

func isError(l *line) bool { return l.Is == enrich.ServerError || l.Is == enrich.NoSpace }

func (in *incident) describeDamage(own lines) (facts []Fact) {
	errors := own.where(isError)
	if len(errors) > 0 {
		facts = append(facts, in.describeErrors(errors))
	}
	for _, sort := range []struct {
		kind       enrich.Meaning
		what, noun string
	}{{enrich.Elected, "elected", "leader"}, {enrich.Recovering, "had to recover", "replica"}} {
		found := own.where(func(l *line) bool { return l.Is == sort.kind })
		if len(found) > 0 {
			text := counted(float64(len(found.distinct(byCore))), sort.noun) + " " + sort.what + "."
			facts = append(facts, Fact{Text: text, Time: found[0].Time, Link: in.logs(found.period(), enrich.SearchFor(sort.kind))})
		}
	}
	return facts
}

func (in *incident) describeErrors(errors lines) Fact {
	commonest := errors.largest(1, reasonOf, lines.count)[0]
	fact := in.cite(commonest[0], "%s, %s of them: %s", counted(errors.count(), "server error"), render.Percent(commonest.count()/errors.count()), reasonOf(commonest[0]))
	fact.Time, fact.Quote, fact.Link = errors[0].Time, "", in.logs(errors.period(), "level:ERROR")
	return fact
}

// reasonOf is an error's root cause without its literals, and without what a node adds as it passes another's on.
func reasonOf(l *line) string {
	class, reason := enrich.CauseOf(&l.Event)
	_, relayed, found := strings.Cut(reason, "Error from server at ")
	if found {
		_, own, _ := strings.Cut(relayed, ": ")
		class, reason = "", own
		if own == "" || own == "null" {
			return "another node failed a request"
		}
	}
	class = render.Class(class)
	if class == "SolrException" {
		class = ""
	}
	return strings.Trim(class+": "+event.Cut(enrich.Pattern(reason), 200), ": ")
}

func (in *incident) describeLeftovers(left lines) (facts []Fact) {
	expected := slices.Clone(in.planned)
	for _, l := range in.of(enrich.Stopping, enrich.Started) {
		expected = append(expected, instant(l.Time).widened(aftermath))
	}
	left = left.where(func(l *line) bool { return !instant(l.Time).overlapsAny(expected) })
	for _, burst := range left.where(isError).bursts(time.Minute) {
		if burst.count() >= leastUnexplainedErrors {
			facts = append(facts, in.describeErrors(burst))
		}
	}
	for _, burst := range left.where(func(l *line) bool { return l.Is == enrich.LiveNodes && liveNodesChange(l) < 0 }).bursts(5 * time.Second) {
		facts = append(facts, in.cite(burst[0], "A node left the cluster. Its own log would tell whether it stopped, died or froze."))
	}
	for _, up := range in.metric(evidence.NodeUp) {
		if len(up.Points) > 1 && up.mean(period{to: in.Span.Until}) == 0 {
			facts = append(facts, Fact{Text: fmt.Sprintf("%s was down all this time. Start the range earlier to see why.", up.Labels["node"]), Time: in.Span.Since})
		}
	}
	return facts
}
