package diagnose

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"sort"
	"time"

	"helioscope/insight/evidence"
)

type line = evidence.Line

// lines are in order of time. Their figures allow for sampling.
type lines []*line

func byNode(l *line) string       { return l.Node }
func byCollection(l *line) string { return l.Collection }
func byCore(l *line) string       { return l.Core }

func (all lines) where(wanted func(*line) bool) (kept lines) {
	for _, l := range all {
		if wanted(l) {
			kept = append(kept, l)
		}
	}
	return kept
}

func (all lines) on(node string) lines {
	return all.where(func(l *line) bool { return l.Node == node })
}

func (all lines) in(collection string) lines {
	return all.where(func(l *line) bool { return l.Collection == collection })
}

func (all lines) during(p period) lines {
	first := sort.Search(len(all), func(i int) bool { return !all[i].Time.Before(p.from) })
	end := sort.Search(len(all), func(i int) bool { return all[i].Time.After(p.to) })
	return all[first:max(first, end):max(first, end)]
}

// by groups them, in order of key.
func (all lines) by(key func(*line) string) iter.Seq2[string, lines] {
	groups := map[string]lines{}
	for _, l := range all {
		name := key(l)
		groups[name] = append(groups[name], l)
	}
	return func(yield func(string, lines) bool) {
		for _, name := range slices.Sorted(maps.Keys(groups)) {
			if !yield(name, groups[name]) {
				return
			}
		}
	}
}

// largest returns up to most groups, by some measure.
func (all lines) largest(most int, key func(*line) string, measure func(lines) float64) (groups []lines) {
	sizes := map[*line]float64{}
	for _, group := range all.by(key) {
		groups, sizes[group[0]] = append(groups, group), measure(group)
	}
	slices.SortStableFunc(groups, func(a, b lines) int { return cmp.Compare(sizes[b[0]], sizes[a[0]]) })
	return groups[:min(most, len(groups))]
}

// bursts splits them wherever there is a gap. A sample has wider gaps than what it is taken from.
func (all lines) bursts(gap time.Duration) (bursts []lines) {
	first := 0
	for i := range all {
		if i+1 == len(all) || all[i+1].Time.Sub(all[i].Time) > gap+min(time.Duration(all[i].Weight-1)*gap/10, 10*gap) {
			bursts, first = append(bursts, all[first:i+1:i+1]), i+1
		}
	}
	return bursts
}

// steps yields the steps of time that have lines.
func (all lines) steps(length time.Duration) iter.Seq2[period, lines] {
	return func(yield func(period, lines) bool) {
		for rest := all; len(rest) > 0; {
			from := rest[0].Time.Truncate(length)
			step := period{from, from.Add(length - 1)}
			own := rest.during(step)
			rest = rest[len(own):]
			if !yield(step, own) {
				return
			}
		}
	}
}

func (all lines) period() period { return period{all[0].Time, all[len(all)-1].Time} }

func (all lines) sum(value func(*line) float64) (sum float64) {
	for _, l := range all {
		sum += l.Weight * value(l)
	}
	return sum
}

func (all lines) count() float64 { return all.sum(func(*line) float64 { return 1 }) }

func (all lines) rate() float64 { return all.count() / max(all.period().length().Seconds(), 1) }

func qtime(l *line) float64 { return l.QTime.Value }

func (all lines) totalMS() float64 { return all.sum(qtime) }

func (all lines) medianMS() float64 { return all.quantile(0.5, qtime) }

// quantile is 0 of no lines.
func (all lines) quantile(share float64, value func(*line) float64) float64 {
	sorted := slices.SortedFunc(slices.Values(all), func(a, b *line) int { return cmp.Compare(value(a), value(b)) })
	left := share * all.count()
	for i, l := range sorted {
		left -= l.Weight
		if left <= 0 || i == len(sorted)-1 {
			return value(l)
		}
	}
	return 0
}

func (all lines) most(value func(*line) float64) *line {
	return slices.MaxFunc(all, func(a, b *line) int { return cmp.Compare(value(a), value(b)) })
}

// distinct lists the values that are not "".
func (all lines) distinct(key func(*line) string) (values []string) {
	for value := range all.by(key) {
		if value != "" {
			values = append(values, value)
		}
	}
	return values
}
