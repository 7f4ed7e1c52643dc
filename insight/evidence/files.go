package evidence

import (
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"helioscope/pipelines/enrich"
	"helioscope/pipelines/event"
	"helioscope/platform/timerange"
)

const (
	// fileFactor widens the samples, as files cost no more to read for it, and often cover days.
	fileFactor = 10
	// lastRequests are kept of each node, for up to mostCrashes.
	lastRequests = 12
	mostCrashes  = 10
	mostWriters  = 1000
	mostSilences = 10_000
	// wakingTime is how long a node that resumes may take to notice that it has not heard from ZooKeeper.
	wakingTime = 1500 * time.Millisecond
)

// Reader gathers evidence from the events of files, which come in order of time.
type Reader struct {
	wanted   timerange.Range
	evidence Evidence
	samples  []sample
	writers  map[string]*writer
	// nodes has writerOf's answer for each file and host, as it is slow to work out.
	nodes   map[[2]string]string
	pausing map[string]bool
	crashes int
	random  *rand.Rand
}

// sample has each line of a stratum with a chance of one in weight.
type sample struct {
	lines  []*Line
	weight int
}

// writer is what a node has written last.
type writer struct {
	last     time.Time
	serving  bool
	silence  Silence
	requests [lastRequests]event.Event
	count    int
}

// NewReader returns a reader of the events in a span, whose ends can be open.
func NewReader(span timerange.Range) *Reader {
	r := &Reader{
		wanted: span, evidence: Evidence{FromFiles: true}, samples: make([]sample, len(strata)),
		writers: map[string]*writer{}, nodes: map[[2]string]string{}, pausing: map[string]bool{}, random: rand.New(rand.NewPCG(1, 1)),
	}
	for i := range r.samples {
		r.samples[i].weight = 1
	}
	return r
}

// Add takes a raw event or an enriched one, and may change it.
func (r *Reader) Add(e *event.Event) {
	inRange := r.wanted.Contains(e.Time)
	if !inRange && (!r.wanted.Contains(e.Time.Add(LookBack)) || e.Time.After(r.wanted.Since)) {
		return
	}
	span := &r.evidence.Span
	if inRange {
		if span.Since.IsZero() || e.Time.Before(span.Since) {
			span.Since = e.Time
		}
		if e.Time.After(span.Until) {
			span.Until = e.Time
		}
	}
	if e.Kind == "" {
		enrich.Classify(e)
	}
	kind := enrich.MeaningOf(e)
	r.label(e)
	switch kind {
	case enrich.Pause:
		r.pausing[e.Node] = true
	case enrich.OutOfMemory:
		r.keepLastRequests()
	}
	if e.Source == "solr" {
		r.follow(e, kind)
	}
	for i := range strata {
		if kind != "" && strata[i].holds(e, kind) && (inRange || strata[i].early) {
			r.offer(&r.samples[i], fileFactor*strata[i].most, e, kind)
		}
	}
}

func (r *Reader) label(e *event.Event) {
	if e.Node != "" {
		return
	}
	key := [2]string{1: e.Host}
	at := slices.IndexFunc(e.Extra, func(field event.Field) bool { return field.Name == "file" })
	if at >= 0 {
		key[0] = string(e.Extra[at].JSON)
	}
	if r.nodes[key] == "" {
		if len(r.nodes) >= mostWriters {
			clear(r.nodes)
		}
		r.nodes[key] = writerOf(e)
	}
	e.Node = r.nodes[key]
}

func (r *Reader) offer(s *sample, most int, e *event.Event, kind enrich.Meaning) {
	if r.random.IntN(s.weight) != 0 {
		return
	}
	s.lines = append(s.lines, newLine(e, kind, 0))
	if len(s.lines) > most {
		s.lines, s.weight = slices.DeleteFunc(s.lines, func(*Line) bool { return r.random.IntN(2) == 0 }), 2*s.weight
	}
}

func (r *Reader) follow(e *event.Event, kind enrich.Meaning) {
	w := r.writers[e.Node]
	if w == nil {
		if len(r.writers) >= mostWriters {
			return
		}
		w = &writer{last: e.Time}
		r.writers[e.Node] = w
	}
	gap := e.Time.Sub(w.last)
	if gap > wakingTime || kind == enrich.Started && gap > 0 {
		w.silence = Silence{Node: e.Node, From: w.last, To: e.Time, Serving: w.serving}
	}
	if (kind == enrich.Started || kind == enrich.SessionUnheard) && e.Time.Sub(w.silence.To) <= wakingTime && len(r.evidence.Silences) < mostSilences {
		r.evidence.Silences, w.silence = append(r.evidence.Silences, w.silence), Silence{}
	}
	if e.Time.After(w.last) {
		w.last, w.serving = e.Time, e.QTime.Valid
	}
	if (kind == enrich.Query || kind == enrich.ShardQuery || kind == enrich.Update) && !enrich.IsSlowCopy(e) {
		w.requests[w.count%lastRequests] = *e
		w.count++
	}
}

// keepLastRequests takes every node's, as it is not yet known whose crash this is.
func (r *Reader) keepLastRequests() {
	r.crashes++
	if r.crashes > mostCrashes {
		return
	}
	for _, node := range slices.Sorted(maps.Keys(r.writers)) {
		w := r.writers[node]
		for i := range min(w.count, lastRequests) {
			r.evidence.LastRequests = append(r.evidence.LastRequests, newLine(&w.requests[i], enrich.MeaningOf(&w.requests[i]), 1))
		}
		w.count = 0
	}
}

// Evidence ends the reading.
func (r *Reader) Evidence() *Evidence {
	ev := &r.evidence
	for _, s := range r.samples {
		for _, line := range s.lines {
			line.Weight = float64(s.weight)
		}
		ev.Lines = append(ev.Lines, s.lines...)
	}
	ev.PausesLogged = slices.Sorted(maps.Keys(r.pausing))
	ev.Lacks = append(ev.Lacks, "Files have no metrics, so the hosts' CPU, disks and page cache, and the hit ratios of Solr's caches, were not judged.")
	ev.finish()
	return ev
}
