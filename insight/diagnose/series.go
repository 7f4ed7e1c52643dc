package diagnose

import (
	"slices"
	"sort"
	"time"

	"helioscope/insight/evidence"
)

// series is one of a metric's. The zero series has no points.
type series evidence.Series

func (in *incident) metric(name string) (all []series) {
	for _, own := range in.Metrics[name] {
		all = append(all, series(own))
	}
	return all
}

// like returns the series of a metric that has another's values of some labels.
func (in *incident) like(other series, name string, labels ...string) series {
	for _, own := range in.Metrics[name] {
		if !slices.ContainsFunc(labels, func(label string) bool { return own.Labels[label] != other.Labels[label] }) {
			return series(own)
		}
	}
	return series{}
}

func (s series) during(p period) []evidence.Point {
	first := sort.Search(len(s.Points), func(i int) bool { return !s.Points[i].Time.Before(p.from) })
	end := sort.Search(len(s.Points), func(i int) bool { return s.Points[i].Time.After(p.to) })
	return s.Points[first:max(first, end)]
}

// mean is 0 for a period with no points.
func (s series) mean(p period) (mean float64) {
	points := s.during(p)
	for _, point := range points {
		mean += point.Value / float64(len(points))
	}
	return mean
}

func (s series) at(when time.Time) float64 { return s.mean(instant(when)) }

// spells returns the periods, from first point to last, in which at least so many points in a row pass a test.
func (in *incident) spells(s series, least int, passes func(evidence.Point) bool) []period {
	var passing []period
	for _, point := range s.Points {
		if passes(point) {
			passing = append(passing, instant(point.Time))
		}
	}
	return slices.DeleteFunc(joinClose(passing, in.Step), func(p period) bool { return p.length() < time.Duration(least-1)*in.Step })
}

func anyPoint(evidence.Point) bool { return true }

// measured is the time that the rates of a spell are of.
func (in *incident) measured(spell period) period {
	return period{spell.from.Add(-in.Window), spell.to}
}

// freshSpells leaves out the spells whose rates are mostly of the time before the range.
func (in *incident) freshSpells(s series, least int, passes func(evidence.Point) bool) []period {
	return in.spells(s, least, func(point evidence.Point) bool { return point.Time.Sub(in.Span.Since) >= in.Window && passes(point) })
}
