package diagnose

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"time"

	"helioscope/insight/evidence"
	"helioscope/pipelines/enrich"
)

type line = evidence.Line

// The keys by which lines are grouped.
func byNode(l *line) string        { return l.Node }
func byCollection(l *line) string  { return l.Collection }
func byCore(l *line) string        { return l.Core }
func byFingerprint(l *line) string { return l.Fingerprint }
func byRID(l *line) string         { return l.RID }

// The figures by which lines are measured.
func qtime(l *line) float64    { return l.QTime.Value }
func pauseMS(l *line) float64  { return l.PauseMS.Value }
func warmupMS(l *line) float64 { return enrich.WarmupMS(l.Message) }

// periodOf returns the time that a request or a GC pause took.
func periodOf(l *line) period { return period{enrich.StartOf(&l.Event), l.Time} }

// lines are in order of time. They can be a sample, so counts, sums and quantiles take each line's Weight into account.
type lines []*line

func (all lines) sortByTime() lines {
	slices.SortStableFunc(all, func(a, b *line) int { return a.Time.Compare(b.Time) })
	return all
}

func (all lines) where(wanted func(*line) bool) (kept lines) {
	for _, l := range all {
		if wanted(l) {
			kept = append(kept, l)
		}
	}
	return kept
}

func (all lines) of(meanings ...enrich.Meaning) lines {
	return all.where(func(l *line) bool { return slices.Contains(meanings, l.Is) })
}

func (all lines) onNode(node string) lines {
	return all.where(func(l *line) bool { return l.Node == node })
}

func (all lines) inCollection(collection string) lines {
	return all.where(func(l *line) bool { return l.Collection == collection })
}

func (all lines) atLeast(figure func(*line) float64, limit float64) lines {
	return all.where(func(l *line) bool { return figure(l) >= limit })
}

func (all lines) during(p period) lines {
	return within(all, p, func(l *line) time.Time { return l.Time })
}

// groupBy yields the lines of each key, in order of key.
func (all lines) groupBy(key func(*line) string) iter.Seq2[string, lines] {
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

// topGroups returns up to limit groups, with the greatest size first.
func (all lines) topGroups(limit int, key func(*line) string, size func(lines) float64) (groups []lines) {
	sizes := map[*line]float64{}
	for _, group := range all.groupBy(key) {
		groups = append(groups, group)
		sizes[group[0]] = size(group)
	}
	slices.SortStableFunc(groups, func(a, b lines) int { return cmp.Compare(sizes[b[0]], sizes[a[0]]) })
	return groups[:min(limit, len(groups))]
}

// bursts splits the lines wherever they are more than gap apart.
func (all lines) bursts(gap time.Duration) (bursts []lines) {
	first := 0
	for i, l := range all {
		// A sample has wider gaps than the log that it was taken from.
		allowed := gap + min(time.Duration(l.Weight-1)*gap/10, 10*gap)
		next := i + 1
		if next == len(all) || all[next].Time.Sub(l.Time) > allowed {
			bursts = append(bursts, all[first:next:next])
			first = next
		}
	}
	return bursts
}

// steps cuts time into steps of equal length, and yields those that have lines.
func (all lines) steps(length time.Duration) iter.Seq2[period, lines] {
	return func(yield func(period, lines) bool) {
		for rest := all; len(rest) > 0; {
			from := rest[0].Time.Truncate(length)
			step := period{from, from.Add(length - 1)}
			inStep := rest.during(step)
			rest = rest[len(inStep):]
			if !yield(step, inStep) {
				return
			}
		}
	}
}

func (all lines) period() period { return period{all[0].Time, all[len(all)-1].Time} }

func (all lines) sum(figure func(*line) float64) (sum float64) {
	for _, l := range all {
		sum += l.Weight * figure(l)
	}
	return sum
}

func (all lines) count() float64 { return all.sum(func(*line) float64 { return 1 }) }

func (all lines) perSecond() float64 { return all.count() / max(all.period().length().Seconds(), 1) }

func (all lines) totalMS() float64 { return all.sum(qtime) }

func (all lines) medianMS() float64 { return all.quantile(0.5, qtime) }

func (all lines) p75MS() float64 { return all.quantile(0.75, qtime) }

// quantile returns 0 if there are no lines.
func (all lines) quantile(share float64, figure func(*line) float64) float64 {
	sorted := slices.SortedFunc(slices.Values(all), func(a, b *line) int { return cmp.Compare(figure(a), figure(b)) })
	left := share * all.count()
	for i, l := range sorted {
		left -= l.Weight
		if left <= 0 || i == len(sorted)-1 {
			return figure(l)
		}
	}
	return 0
}

func (all lines) maxBy(figure func(*line) float64) *line {
	return slices.MaxFunc(all, func(a, b *line) int { return cmp.Compare(figure(a), figure(b)) })
}

// maxWeight is 1 if no line was left out by sampling.
func (all lines) maxWeight() float64 {
	weight := 1.0
	for _, l := range all {
		weight = max(weight, l.Weight)
	}
	return weight
}

// distinct lists the keys that occur, except "".
func (all lines) distinct(key func(*line) string) (keys []string) {
	for name := range all.groupBy(key) {
		if name != "" {
			keys = append(keys, name)
		}
	}
	return keys
}

// solrNodes lists the nodes whose Solr log has any of the lines.
func (all lines) solrNodes() []string {
	return all.where(func(l *line) bool { return l.Source == "solr" }).distinct(byNode)
}
