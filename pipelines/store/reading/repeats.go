package reading

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"helioscope/pipelines/enrich"
	"helioscope/pipelines/event"
	"helioscope/pipelines/store"
	"helioscope/platform/timerange"
)

// Solr logs a slow request twice: at INFO like any other, and at WARN after "slow: ". The slow line is a repeat only if
// the search finds the INFO line too. That line is absent if the node ships only warnings or has shed it, if the slow log
// was imported alone, or if the query leaves it out. So each search works out its own repeats.

const (
	// maxPaired is how many slow lines are read at once to find the request's line of each.
	maxPaired = 1000
	// maxPairedInAll is how many one search reads. Past that, counts alone decide wherever they allow that all are repeats.
	maxPairedInAll = 5 * maxPaired
)

// repeats is the slow lines of a search whose requests' own lines it finds as well.
type repeats struct {
	count int64
	// exclusion is a clause, after a space, that leaves them out. It is "" if there are none.
	exclusion string
}

// slowLines sums up the slow lines of one node.
type slowLines struct {
	requestTotals
	timerange.Range
	Quickest, Slowest int64
	Cores             store.Labels
	WithoutCore       struct{ Count int64 }

	cluster, node string
}

type requestTotals struct {
	Count int64
	// Sum is that of their qtime.
	Sum float64
}

// during matches the node's events between two times.
func (l slowLines) during(first, last time.Time) string {
	return "+" + store.Between(first, last) + store.HasLabel("cluster", l.cluster) + store.HasLabel("node", l.node)
}

// candidates matches the request lines that these could repeat.
func (l slowLines) candidates() string {
	during := l.during(l.Since.Add(-enrich.MaxCopyDelay), l.Until)
	clauses := fmt.Sprintf("%s -%s +qtime:[%d TO %d] +(qtime:[%d TO *] kind:update)",
		during, enrich.SlowCopyClause, l.Quickest-enrich.MaxUpdateDriftMS, l.Slowest, l.Quickest)
	if l.WithoutCore.Count > 0 {
		return clauses
	}
	return clauses + " +" + store.AnyOf("core", l.Cores.Values())
}

// repeatFinder collects the slow lines that are not repeats, as those are the exception.
type repeatFinder struct {
	selection

	repeated int64
	// paired counts the slow lines that have been read.
	paired int64
	// The slow lines that are not repeats are given in three ways: as whole nodes, by cluster; as clauses for a node's
	// spans of time; and one by one.
	aloneNodes map[string][]string
	aloneSpans []string
	aloneIDs   []string
}

func (s selection) findRepeats(ctx context.Context) (repeats, error) {
	f := repeatFinder{selection: s, aloneNodes: map[string][]string{}}
	if err := f.examine(ctx, ""); err != nil {
		return repeats{}, err
	}
	if f.repeated == 0 {
		return repeats{}, nil
	}
	alone := f.aloneSpans
	for _, cluster := range slices.Sorted(maps.Keys(f.aloneNodes)) {
		alone = append(alone, "+"+store.AnyOf("node", f.aloneNodes[cluster])+store.HasLabel("cluster", cluster))
	}
	if f.aloneIDs != nil {
		alone = append(alone, "+"+store.AnyOf("id", f.aloneIDs))
	}
	var exclusion strings.Builder
	exclusion.WriteString(" -(+" + enrich.SlowCopyClause)
	for _, clauses := range alone {
		exclusion.WriteString(" -(" + clauses + ")")
	}
	return repeats{count: f.repeated, exclusion: exclusion.String() + ")"}, nil
}

// examine judges the slow lines that match a filter. Counts settle the usual cases, where all of a node's are
// repeats or none is. Otherwise the lines are read, or their time is halved while they are too many.
func (f *repeatFinder) examine(ctx context.Context, filter string) error {
	nodes, err := f.slowLines(ctx, filter)
	if err != nil {
		return err
	}
	if len(nodes) == 0 {
		return nil
	}
	requests, err := f.countCandidates(ctx, nodes)
	if err != nil {
		return err
	}
	for i, slow := range nodes {
		isFew := slow.Count <= maxPaired && f.paired+slow.Count <= maxPairedInAll
		switch {
		case requests[i].Count == 0 && filter == "" && slow.node != "":
			f.aloneNodes[slow.cluster] = append(f.aloneNodes[slow.cluster], slow.node)
		case requests[i].Count == 0:
			f.aloneSpans = append(f.aloneSpans, slow.during(slow.Since, slow.Until))
		case requests[i] == slow.requestTotals, !isFew && requests[i].Count >= slow.Count:
			f.repeated += slow.Count
		case slow.Count <= maxPaired || slow.Since.Equal(slow.Until):
			err = f.pair(ctx, slow, requests[i].Count)
		default:
			err = f.examineHalves(ctx, slow)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *repeatFinder) examineHalves(ctx context.Context, slow slowLines) error {
	middle := time.UnixMilli(slow.Since.UnixMilli() + (slow.Until.UnixMilli()-slow.Since.UnixMilli())/2)
	if err := f.examine(ctx, slow.during(slow.Since, middle)); err != nil {
		return err
	}
	return f.examine(ctx, slow.during(middle.Add(time.Millisecond), slow.Until))
}

func (f *repeatFinder) slowLines(ctx context.Context, filter string) ([]slowLines, error) {
	by := func(field string, facets store.Object) store.Object {
		return store.Object{field: store.Terms(field, store.NoLimit).Nest(facets).With("missing", true)}
	}
	type node struct {
		Val string
		slowLines
	}
	type cluster struct {
		Val  string
		Node store.Buckets[node]
	}
	facets := by("cluster", by("node", store.Object{
		"sum": "sum(qtime)", "quickest": "min(qtime)", "slowest": "max(qtime)",
		"since": "min(event_timestamp)", "until": "max(event_timestamp)",
		"cores":       store.Terms("core", store.NoLimit),
		"withoutCore": store.Matching("+*:* -core:[* TO *]"),
	}))
	var found struct{ Cluster store.Buckets[cluster] }
	if err := f.Facet(ctx, fmt.Sprintf("%s +%s %s", f.lines, enrich.SlowCopyClause, filter), facets, &found); err != nil {
		return nil, err
	}
	var nodes []slowLines
	for _, c := range found.Cluster.WithMissing() {
		for _, n := range c.Node.WithMissing() {
			if n.Count > 0 {
				n.cluster, n.node = c.Val, n.Val
				nodes = append(nodes, n.slowLines)
			}
		}
	}
	// The fewest come first, so that the most nodes are judged line by line.
	slices.SortStableFunc(nodes, func(a, b slowLines) int { return cmp.Compare(a.Count, b.Count) })
	return nodes, nil
}

func (f *repeatFinder) countCandidates(ctx context.Context, nodes []slowLines) ([]requestTotals, error) {
	var facets []store.Object
	quickest := nodes[0].Quickest
	for _, slow := range nodes {
		facets = append(facets, store.Matching(slow.candidates()).Nest(store.Object{"sum": "sum(qtime)"}))
		quickest = min(quickest, slow.Quickest)
	}
	q := fmt.Sprintf("%s +qtime:[%d TO *]", f.lines, quickest-enrich.MaxUpdateDriftMS)
	return store.FacetList[requestTotals](ctx, f.View, q, facets)
}

// pair reads a node's slow lines, and the request lines that they could repeat.
func (f *repeatFinder) pair(ctx context.Context, slow slowLines, candidates int64) error {
	read := func(clauses string, count int64) ([]event.Event, error) {
		// The spare rows are for what has arrived since they were counted.
		params := sorted(f.lines+" "+clauses, oldestFirst, int(count)+maxPaired)
		params.Set("fl", "id,event_timestamp,thread,core,kind,qtime")
		return f.Events(ctx, params)
	}
	lines, err := read(slow.during(slow.Since, slow.Until)+" +"+enrich.SlowCopyClause, slow.Count)
	if err != nil {
		return err
	}
	clauses := slow.candidates()
	threads := threadsOf(lines)
	if threads != nil {
		clauses += " +" + store.AnyOf("thread", threads)
	}
	requests, err := read(clauses, candidates)
	if err != nil {
		return err
	}
	f.paired += slow.Count
	alone := unpaired(lines, requests)
	f.aloneIDs = append(f.aloneIDs, alone...)
	f.repeated += int64(len(lines) - len(alone))
	return nil
}

// threadsOf lists the events' threads, each once. It returns nil if any event names none.
func threadsOf(events []event.Event) (threads []string) {
	for i := range events {
		if events[i].Thread == "" {
			return nil
		}
		threads = append(threads, events[i].Thread)
	}
	return slices.Compact(slices.Sorted(slices.Values(threads)))
}

// unpaired returns the ids of the slow lines that repeat none of the requests. Both are oldest first.
func unpaired(slow, requests []event.Event) (ids []string) {
	type worker struct{ thread, core string }
	waiting := map[worker][]event.Event{}
	for _, request := range requests {
		key := worker{request.Thread, request.Core}
		waiting[key] = append(waiting[key], request)
	}
	for _, line := range slow {
		key := worker{line.Thread, line.Core}
		at := slices.IndexFunc(waiting[key], func(request event.Event) bool { return enrich.IsCopyOf(&line, &request) })
		if at < 0 {
			ids = append(ids, line.ID)
			continue
		}
		waiting[key] = slices.Delete(waiting[key], at, at+1)
	}
	return ids
}
