package diagnose

import (
	"fmt"
	"slices"
	"time"

	"helioscope/pipelines/enrich"
)

// slowdown is a time in which a quarter of a collection's queries took several times as long as is usual.
type slowdown struct {
	period
	collection     string
	usualMS, p75MS float64
}

const (
	slowdownFactor   = 4
	slowdownMarginMS = 50
	// alwaysSlowMS is slow even where nothing in the range is quicker.
	alwaysSlowMS     = 1000
	shortestSlowdown = 14 * time.Second
	// coldTime is how long a node is slow after its start, while it compiles its code and fills its caches.
	coldTime = time.Minute
)

// stepFor is long enough for a sample to have some of the quick queries in each step.
func stepFor(queries lines) time.Duration {
	const step, perStep = 5 * time.Second, 15
	heaviest := queries.most(func(l *line) float64 { return l.Weight }).Weight
	if heaviest == 1 {
		return step
	}
	return max(step, time.Duration(perStep*heaviest/queries.rate()*float64(time.Second)).Round(step))
}

func (in *incident) findSlowdowns() (all []slowdown) {
	expected := slices.Clone(in.planned)
	for _, joined := range in.of(enrich.Joined) {
		expected = append(expected, period{joined.Time.Add(-coldTime / 2), joined.Time.Add(coldTime)})
	}
	for collection, queries := range in.of(enrich.Query).by(byCollection) {
		length := stepFor(queries)
		var usuals []float64
		for _, own := range queries.steps(length) {
			usuals = append(usuals, own.quantile(0.75, qtime))
		}
		slices.Sort(usuals)
		// The quickest steps are the measure, as most of a range can be its incident.
		usual := usuals[len(usuals)/10]
		limit := min(max(slowdownFactor*usual, usual+slowdownMarginMS), alwaysSlowMS)
		var slow []period
		for step, own := range queries.steps(length) {
			over := own.where(func(l *line) bool { return qtime(l) > limit })
			if len(over) >= 3 && over.count() >= own.count()/4 && !step.overlapsAny(expected) {
				slow = append(slow, step)
			}
		}
		for _, p := range joinClose(slow, length+1) {
			if p.length() >= shortestSlowdown {
				all = append(all, slowdown{p, collection, usual, queries.during(p).quantile(0.75, qtime)})
			}
		}
	}
	return all
}

// slowdownIn returns one that is mostly within a period, or that most of the period is within.
func (in *incident) slowdownIn(p period) (slowdown, bool) {
	at := slices.IndexFunc(in.slowdowns, func(s slowdown) bool { return s.overlaps(p) && s.shared(p) >= min(s.length(), p.length())/2 })
	if at < 0 {
		return slowdown{}, false
	}
	return in.slowdowns[at], true
}

// describeSlowdown tells one collection's spells in one sentence, with the time that held in all of them.
func (in *incident) describeSlowdown(spells ...slowdown) Fact {
	s, total := spells[0], time.Duration(0)
	for _, spell := range spells {
		s.period, s.p75MS, total = s.joined(spell.period), min(s.p75MS, spell.p75MS), total+spell.length()
	}
	length := lasting(total)
	if len(spells) > 1 {
		length += fmt.Sprintf(" in %d spells", len(spells))
	}
	text := fmt.Sprintf("For %s, a quarter of the queries of %s took %s or more", length, s.collection, millis(s.p75MS))
	if s.usualMS < s.p75MS/2 {
		text += ", against " + millis(s.usualMS) + " at other times"
	}
	return Fact{Text: text + ".", Time: s.from, Link: in.page("/queries", s.period, term("collection", s.collection))}
}
