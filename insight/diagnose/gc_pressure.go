package diagnose

import (
	"fmt"
	"regexp"
	"sort"
	"time"

	"helioscope/pipelines/enrich"
	"helioscope/platform/render"
)

var gcPressure = rule{
	rank: 50, cause: "gc-pressure", title: "Garbage collection held a node up", find: findGCPressure, breaks: true,
	explains: []string{"slow-shard", "cpu-saturated"},
	alerts:   []string{"SolrGcTimeHigh", "SolrHeapHigh", "SolrQueriesSlow", "SolrNodeDown"},
}

// Pauses count if one is very long, or if together they take much of a node's time. Either way something must have suffered.
const (
	noticeablePauseMS = 100
	veryLongPauseMS   = 2000
	leastPausedMS     = 3000
	leastPausedShare  = 0.1
	leastHeldRequests = 10
)

var forcedPause = regexp.MustCompile(`System\.gc|Heap Inspection|Heap Dump|Diagnostic Command`)

func pauseMS(l *line) float64 { return l.PauseMS.Value }

// pausedIn is how much of a period a node's pauses cover.
func pausedIn(pauses lines, p period) (paused time.Duration) {
	for i := sort.Search(len(pauses), func(i int) bool { return pauses[i].Time.After(p.from) }); i < len(pauses) && pauses[i].Start().Before(p.to); i++ {
		paused += p.shared(period{pauses[i].Start(), pauses[i].Time})
	}
	return paused
}

func (in *incident) isPausedThrough(o *outage) bool {
	// Java 8 stamps a pause with its start, and later versions with its end.
	paused := in.of(enrich.Pause).on(o.node).during(o.widened(2 * time.Second)).sum(pauseMS)
	return !o.died && paused >= float64(o.length().Milliseconds())/2
}

func findGCPressure(in *incident) (all []*Finding) {
	requests := in.of(enrich.Query, enrich.Update)
	for node, own := range in.of(enrich.Pause).where(func(l *line) bool { return pauseMS(l) >= noticeablePauseMS }).by(byNode) {
		for _, pauses := range own.bursts(10 * time.Second) {
			when, longest, total := period{pauses[0].Start(), pauses.period().to}, pauses.most(pauseMS), pauses.sum(pauseMS)
			share := min(total/float64(max(when.length().Milliseconds(), 1)), 1)
			held := requests.during(period{when.from, when.to.Add(time.Second)}).where(func(l *line) bool {
				return qtime(l) >= noticeablePauseMS && float64(pausedIn(pauses, period{l.Start(), l.Time}).Milliseconds()) >= qtime(l)/2
			})
			f := &Finding{Node: node, when: when, Evidence: []Fact{in.cite(longest, "Its longest pause took %s.", millis(pauseMS(longest)))}}
			f.Summary = fmt.Sprintf("%s was paused for %s of %s (%s), in %s.", node, millis(total), lasting(when.length()), render.Percent(share), counted(pauses.count(), "pause"))
			if len(pauses) == 1 {
				f.Summary = fmt.Sprintf("%s was paused for %s.", node, millis(total))
			}
			if len(held) > 0 {
				f.Evidence = append(f.Evidence, in.cite(held.most(qtime), "%s spent most of their time in those pauses. This was the slowest.", counted(held.count(), "slow request")))
			}
			suffered := pauseMS(longest) >= veryLongPauseMS && len(held) > 0 || total >= leastPausedMS && share >= leastPausedShare && held.count() >= leastHeldRequests
			for _, o := range in.outages {
				if o.node == node && o.widened(2*time.Second).overlaps(when) && in.isPausedThrough(o) {
					suffered, f.Evidence = true, append(f.Evidence, o.facts...)
				}
			}
			// A node that was busy to the last has no silence to show, but still loses its session.
			lost := in.of(enrich.SessionExpired).on(node).during(period{longest.Start(), longest.Time.Add(5*time.Second + longest.Time.Sub(longest.Start()))})
			if len(lost) > 0 && pauseMS(longest) >= 5*veryLongPauseMS {
				suffered, f.Summary = true, f.Summary+" That cost it its ZooKeeper session."
			}
			f.Advice = gcAdvice(longest)
			if suffered {
				all = append(all, f)
			}
		}
	}
	return all
}

func gcAdvice(longest *line) string {
	forced := forcedPause.FindString(longest.Message)
	if forced != "" {
		return fmt.Sprintf("The collections were asked for (%s), not needed. Find the tool or job that runs jmap, jcmd or System.gc() against this node, and stop it.", forced)
	}
	return "If the heap stays nearly full after a collection, shrink the caches (maxRamMB), give docValues to the fields that are sorted or faceted on, or raise solr.heap. " +
		"If it does not, find the requests that allocate much, such as those with large rows, with `helio digest`."
}
