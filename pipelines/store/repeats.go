package store

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"helioscope/pipelines/event"
	"helioscope/platform/timerange"
)

// Solr logs a slow request twice: at INFO like any other, and at WARN after "slow: ". The second line repeats the first
// only if that is there too. It is not for a node that ships only warnings or has shed its INFO lines, for a slow log
// that was imported alone, or for a search that leaves it out. So each search works out its own repeats.

const (
	isSlowLine = "(+level:WARN +message:slow +qtime:[* TO *])"
	// maxPaired is how many slow lines are read at once to find the request's line of each.
	maxPaired = 1000
	// maxPairedInAll is how many are read in one search where their counts already suggest that all are repeats.
	maxPairedInAll = 5 * maxPaired
	// maxRepeatDelay is how long after the request's line the slow one can be logged. A GC pause can come between.
	maxRepeatDelay = 10 * time.Second
	// usualRepeatDelay is allowed even for a request that took less, as with a slow threshold of 0.
	usualRepeatDelay = 20 * time.Millisecond
	// maxUpdateDrift is how many milliseconds longer an update's slow line can say that it took: it is timed anew.
	maxUpdateDrift = 50
)

// repeats is the slow lines of a search whose requests' own lines it finds as well.
type repeats struct {
	count int64
	// exclusion is a clause, after a space, that leaves them out. It is "" if there are none.
	exclusion string
}

// slowLines sums up those of one node.
type slowLines struct {
	requestTotals
	timerange.Range
	Quickest, Slowest int64
	Cores             labelFacet
	WithoutCore       struct{ Count int64 }

	cluster, node string
}

type requestTotals struct {
	Count int64
	// Sum is that of their qtime.
	Sum float64
}

func (l slowLines) writer() string { return hasLabel("cluster", l.cluster) + hasLabel("node", l.node) }

// during matches the node's events between two times.
func (l slowLines) during(first, last time.Time) string {
	return "+" + between(first, last) + l.writer()
}

// candidates matches the request lines that these could repeat.
func (l slowLines) candidates() string {
	clauses := fmt.Sprintf("%s -%s +qtime:[%d TO %d] +(qtime:[%d TO *] kind:update)",
		l.during(l.Since.Add(-maxRepeatDelay), l.Until), isSlowLine, l.Quickest-maxUpdateDrift, l.Slowest, l.Quickest)
	if l.WithoutCore.Count > 0 {
		return clauses
	}
	var cores []string
	for _, core := range l.Cores.Buckets {
		cores = append(cores, core.Val)
	}
	return clauses + " +" + anyOf("core", cores)
}

// repeatFinder collects the slow lines that are not repeats, as those are the exception.
type repeatFinder struct {
	store       *Store
	collections []string
	search      string

	repeated int64
	// paired counts the slow lines that have been read.
	paired int64
	// aloneNodes, by cluster, have no repeat at all, and aloneSpans are clauses for a node's times without one.
	aloneNodes map[string][]string
	aloneSpans []string
	aloneIDs   []string
}

func (s *Store) findRepeats(ctx context.Context, collections []string, search string) (repeats, error) {
	f := repeatFinder{store: s, collections: collections, search: search, aloneNodes: map[string][]string{}}
	if err := f.examine(ctx, ""); err != nil || f.repeated == 0 {
		return repeats{}, err
	}
	alone := f.aloneSpans
	for _, cluster := range slices.Sorted(maps.Keys(f.aloneNodes)) {
		alone = append(alone, "+"+anyOf("node", f.aloneNodes[cluster])+hasLabel("cluster", cluster))
	}
	if f.aloneIDs != nil {
		alone = append(alone, "+"+anyOf("id", f.aloneIDs))
	}
	var exclusion strings.Builder
	exclusion.WriteString(" -(+" + isSlowLine)
	for _, clauses := range alone {
		exclusion.WriteString(" -(" + clauses + ")")
	}
	return repeats{count: f.repeated, exclusion: exclusion.String() + ")"}, nil
}

// examine judges the slow lines that match further clauses. Counts settle the usual cases, where all of a node's are
// repeats or none is. Otherwise the lines are read, or their time is halved while they are too many.
func (f *repeatFinder) examine(ctx context.Context, only string) error {
	nodes, err := f.slowLines(ctx, only)
	if err != nil || len(nodes) == 0 {
		return err
	}
	requests, err := f.countCandidates(ctx, nodes)
	if err != nil {
		return err
	}
	for i, slow := range nodes {
		isFew := slow.Count <= maxPaired && f.paired+slow.Count <= maxPairedInAll
		switch {
		case requests[i].Count == 0 && only == "" && slow.node != "":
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

// labelled is a terms facet with a bucket for the events that lack the field, whose Val is "".
type labelled[Bucket any] struct {
	Buckets []Bucket
	Missing Bucket
}

func (l labelled[Bucket]) all() []Bucket { return append(l.Buckets, l.Missing) }

func (f *repeatFinder) slowLines(ctx context.Context, only string) ([]slowLines, error) {
	by := func(field string, facets object) object {
		return object{field: object{"type": "terms", "field": field, "limit": -1, "missing": true, "facet": facets}}
	}
	type node struct {
		Val string
		slowLines
	}
	type cluster struct {
		Val  string
		Node labelled[node]
	}
	facets := by("cluster", by("node", object{
		"sum": "sum(qtime)", "quickest": "min(qtime)", "slowest": "max(qtime)",
		"since": "min(event_timestamp)", "until": "max(event_timestamp)",
		"cores":       object{"type": "terms", "field": "core", "limit": -1},
		"withoutCore": object{"type": "query", "q": "+*:* -core:[* TO *]"},
	}))
	search := fmt.Sprintf("%s +%s %s", f.search, isSlowLine, only)
	found, err := facet[struct{ Cluster labelled[cluster] }](ctx, f.store, f.collections, search, facets)
	if err != nil {
		return nil, err
	}
	var nodes []slowLines
	for _, c := range found.Cluster.all() {
		for _, n := range c.Node.all() {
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
	facets := object{}
	quickest := int64(math.MaxInt64)
	for i, slow := range nodes {
		facets["node"+strconv.Itoa(i)] = within(slow.candidates(), object{"sum": "sum(qtime)"})
		quickest = min(quickest, slow.Quickest)
	}
	search := fmt.Sprintf("%s +qtime:[%d TO *]", f.search, quickest-maxUpdateDrift)
	found, err := facet[rawFacets](ctx, f.store, f.collections, search, facets)
	if err != nil {
		return nil, err
	}
	totals := make([]requestTotals, len(nodes))
	for i := range totals {
		if err := found.read("node"+strconv.Itoa(i), &totals[i]); err != nil {
			return nil, err
		}
	}
	return totals, nil
}

// pair reads a node's slow lines, and the request lines that they could repeat.
func (f *repeatFinder) pair(ctx context.Context, slow slowLines, candidates int64) error {
	read := func(clauses string, count int64) ([]event.Event, error) {
		return f.store.events(ctx, f.collections, url.Values{
			"q": {f.search + " " + clauses}, "fl": {"id,event_timestamp,thread,core,kind,qtime"},
			// The spare rows are for what has arrived since they were counted.
			"sort": {inOrder}, "rows": {strconv.FormatInt(count+maxPaired, 10)},
		})
	}
	lines, err := read(slow.during(slow.Since, slow.Until)+" +"+isSlowLine, slow.Count)
	if err != nil {
		return err
	}
	clauses := slow.candidates()
	threads, allNamed := threadsOf(lines)
	if allNamed {
		clauses += " +" + anyOf("thread", threads)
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

// threadsOf lists the events' threads, each once. allNamed is false if an event has none, or there is no event.
func threadsOf(events []event.Event) (threads []string, allNamed bool) {
	for i := range events {
		threads = append(threads, events[i].Thread)
	}
	threads = slices.Compact(slices.Sorted(slices.Values(threads)))
	return threads, len(threads) > 0 && threads[0] != ""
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
		at := slices.IndexFunc(waiting[key], func(request event.Event) bool { return isRepeatOf(&line, &request) })
		if at < 0 {
			ids = append(ids, line.ID)
			continue
		}
		waiting[key] = slices.Delete(waiting[key], at, at+1)
	}
	return ids
}

func isRepeatOf(slow, request *event.Event) bool {
	delay := slow.Time.Sub(request.Time)
	drift := slow.QTime.Value - request.QTime.Value
	// A thread serves one request at a time, so a line from before this request began is another's.
	took := time.Duration(slow.QTime.Value) * time.Millisecond
	if delay < 0 || delay > maxRepeatDelay || delay >= max(took, usualRepeatDelay) {
		return false
	}
	return drift == 0 || request.Kind == "update" && drift > 0 && drift <= maxUpdateDrift
}
