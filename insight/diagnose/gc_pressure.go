package diagnose

import (
	"fmt"
	"time"

	"helioscope/pipelines/enrich"
	"helioscope/platform/render"
)

var gcPressure = rule{
	cause:    "gc-pressure",
	title:    "Garbage collection held a node up",
	find:     findGCPressure,
	disrupts: true,
	explains: []string{"slow-shard", "cpu-saturated"},
	alerts:   []string{"SolrGcTimeHigh", "SolrHeapHigh", "SolrQueriesSlow", "SolrNodeDown"},
}

// Pauses count if one is very long, or if together they take much of a node's time. Either way they must have done harm.
const (
	noticeablePauseMS  = 100
	veryLongPauseMS    = 2000
	minPausedMS        = 3000
	minPausedShare     = 0.1
	minDelayedRequests = 10
)

func findGCPressure(in *incident) (all []*Finding) {
	requests := in.of(enrich.Query, enrich.Update).atLeast(qtime, noticeablePauseMS)
	for _, pauses := range in.of(enrich.Pause).atLeast(pauseMS, noticeablePauseMS).groupBy(byNode) {
		for _, burst := range pauses.bursts(10 * time.Second) {
			f, harmful := in.judgePauses(burst, requests)
			if harmful {
				all = append(all, f)
			}
		}
	}
	return all
}

// judgePauses describes a burst of one node's pauses, and reports whether it delayed requests, caused an outage or cost the session.
func (in *incident) judgePauses(pauses, slowRequests lines) (f *Finding, harmful bool) {
	node := pauses[0].Node
	when := period{periodOf(pauses[0]).from, pauses.period().to}
	longest, total := pauses.maxBy(pauseMS), pauses.sum(pauseMS)
	share := min(total/float64(max(when.length().Milliseconds(), 1)), 1)

	f = &Finding{Node: node, when: when, Advice: gcAdvice(longest)}
	f.Summary = fmt.Sprintf("%s was paused for %s", node, millis(total))
	if len(pauses) > 1 {
		f.Summary += fmt.Sprintf(" of %s (%s), in %s", duration(when.length()), render.Percent(share), counted(pauses.count(), "pause"))
	}
	f.Summary += "."
	f.addEvidence(in.cite(longest, "Its longest pause took %s.", millis(pauseMS(longest))))

	delayed := slowRequests.during(when.extended(time.Second)).where(func(l *line) bool {
		return float64(pausedDuring(pauses, periodOf(l)).Milliseconds()) >= qtime(l)/2
	})
	if len(delayed) > 0 {
		howMany := counted(delayed.count(), "slow request")
		f.addEvidence(in.cite(delayed.maxBy(qtime), "%s spent most of their time in those pauses. This was the slowest.", howMany))
		mostlyPaused := total >= minPausedMS && share >= minPausedShare && delayed.count() >= minDelayedRequests
		harmful = mostlyPaused || pauseMS(longest) >= veryLongPauseMS
	}
	for _, o := range in.outages {
		if o.node == node && o.widened(2*time.Second).overlaps(when) && in.isPausedThrough(o) {
			harmful = true
			f.addEvidence(o.facts...)
		}
	}
	// A node that logged right up to the pause shows no outage, but it still loses its session.
	pause := periodOf(longest)
	expired := in.of(enrich.SessionExpired).onNode(node).during(pause.extended(pause.length() + 5*time.Second))
	if len(expired) > 0 && pauseMS(longest) >= 5*veryLongPauseMS {
		harmful = true
		f.Summary += " That cost it its ZooKeeper session."
	}
	return f, harmful
}

// pausedDuring returns how much of a period a node's pauses cover.
func pausedDuring(pauses lines, p period) (paused time.Duration) {
	for _, pause := range pauses.during(period{p.from, pauses.period().to}) {
		if !periodOf(pause).from.Before(p.to) {
			break
		}
		paused += p.overlap(periodOf(pause))
	}
	return paused
}

// isPausedThrough reports whether GC pauses fill at least half of an outage in which the node did not die.
func (in *incident) isPausedThrough(o *outage) bool {
	// The margin is there because Java 8 stamps a pause with its start, and later versions with its end.
	paused := in.of(enrich.Pause).onNode(o.node).during(o.widened(2 * time.Second)).sum(pauseMS)
	return !o.died && paused >= float64(o.length().Milliseconds())/2
}

func gcAdvice(longest *line) string {
	trigger := enrich.ForcedGC(longest.Message)
	if trigger != "" {
		return "The collections were asked for (" + trigger + "), not needed. " +
			"Find the tool or job that runs jmap, jcmd or System.gc() against this node, and stop it."
	}
	return "If the heap stays nearly full after a collection, shrink the caches (maxRamMB), give docValues to the fields that are " +
		"sorted or faceted on, or raise solr.heap. If it does not, find the requests that allocate much, such as those with large " +
		"rows, with `helio digest`."
}
