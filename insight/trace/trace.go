// Package trace rebuilds distributed requests from the lines that their nodes have logged.
package trace

import (
	"cmp"
	"slices"
	"time"

	"helioscope/pipelines/enrich"
	"helioscope/pipelines/event"
	"helioscope/pipelines/shape"
)

// MaxEvents is how many lines with one id are looked at.
const MaxEvents = 5000

// Report has every request with one id, oldest first.
type Report struct {
	ID       string    `json:"id"`
	Requests []Request `json:"requests"`
}

// Request is one request of a client.
type Request struct {
	Step
	Start       time.Time `json:"start"`
	Collection  string    `json:"collection,omitempty"`
	Fingerprint string    `json:"fingerprint,omitempty"`
	// Partial is true if the line of the node that took the request is missing. Its time is then that of its steps.
	Partial bool `json:"partial,omitempty"`
	// Steps are its requests to shards, in order of their start. Slowest is one of them.
	Steps   []Step `json:"steps"`
	Slowest *Step  `json:"slowest,omitempty"`
	// OutsideMS is the time that no shard accounts for: the network, queues, and merging the answers.
	OutsideMS int64  `json:"outside_ms"`
	Verdict   string `json:"verdict"`
	// Events are the other lines that it caused, such as errors.
	Events []event.Event `json:"events"`
}

// Step is one request line.
type Step struct {
	Phase string `json:"phase,omitempty"`
	Node  string `json:"node"`
	Shard string `json:"shard,omitempty"`
	Core  string `json:"core,omitempty"`
	// OffsetMS is how long after the start of the request it started.
	OffsetMS int64  `json:"offset_ms"`
	QTime    int64  `json:"qtime"`
	Hits     *int64 `json:"hits,omitempty"`
	Status   int64  `json:"status"`
	Message  string `json:"message"`
}

// Build sorts the enriched events of one id into requests.
func Build(id string, events []event.Event) Report {
	slices.SortStableFunc(events, func(a, b event.Event) int { return a.Time.Compare(b.Time) })
	// A head is the line of the node that took a request from a client.
	var heads, others []event.Event
	for _, e := range withoutCopies(events) {
		if enrich.IsClientRequest(&e) {
			heads = append(heads, e)
		} else {
			others = append(others, e)
		}
	}
	loggedHeads := len(heads)
	linesOf := map[int][]event.Event{}
	for _, line := range others {
		owner := Owner(heads, &line)
		if owner < 0 {
			// The head is missing, so make one up. It grows to cover the later lines that fit it.
			owner = len(heads)
			heads = append(heads, event.Event{Time: line.Time, QTime: line.QTime, Cluster: line.Cluster, Collection: line.Collection})
		}
		head := &heads[owner]
		if owner >= loggedHeads && line.Time.After(head.Time) {
			head.QTime = event.NumberOf(float64(line.Time.Sub(enrich.StartOf(head)).Milliseconds()))
			head.Time = line.Time
		}
		linesOf[owner] = append(linesOf[owner], line)
	}
	report := Report{ID: id, Requests: []Request{}}
	for i := range heads {
		report.Requests = append(report.Requests, assemble(&heads[i], linesOf[i], i >= loggedHeads))
	}
	slices.SortStableFunc(report.Requests, func(a, b Request) int { return a.Start.Compare(b.Start) })
	return report
}

// withoutCopies drops each line that repeats one of the same second or the second before. A slow request is logged twice, and a
// line can be both shipped and imported. The events must be in order of time.
func withoutCopies(events []event.Event) (kept []event.Event) {
	keptAt := map[string]int64{}
	for _, e := range events {
		key := e.Thread + e.Core + enrich.WithoutSlowMark(e.Message)
		second, seen := keptAt[key]
		if !seen || e.Time.Unix() > second+1 {
			keptAt[key] = e.Time.Unix()
			kept = append(kept, e)
		}
	}
	return kept
}

// nodeOf names where an event was logged, as exactly as it can.
func nodeOf(e *event.Event) string { return cmp.Or(e.Node, e.Host, e.ExtraText("file")) }

func stepOf(e *event.Event, start time.Time) Step {
	step := Step{
		Node: nodeOf(e), Shard: e.Shard, Core: e.Core, OffsetMS: enrich.StartOf(e).Sub(start).Milliseconds(),
		QTime: int64(e.QTime.Value), Status: int64(e.Status.Value), Message: event.Cut(e.Message, 4000),
	}
	if e.Hits.Valid {
		step.Hits = new(int64(e.Hits.Value))
	}
	return step
}

func assemble(head *event.Event, lines []event.Event, partial bool) Request {
	start := enrich.StartOf(head)
	r := Request{
		Step: stepOf(head, start), Start: start, Collection: head.Collection, Fingerprint: cmp.Or(head.Fingerprint, head.Path),
		Partial: partial, Steps: []Step{}, Events: []event.Event{},
	}
	for _, line := range lines {
		if line.Path == "" {
			r.Events = append(r.Events, line)
			continue
		}
		step := stepOf(&line, start)
		step.Phase = phaseOf(&line)
		r.Steps = append(r.Steps, step)
		if line.Fingerprint != "" && (r.Fingerprint == "" || enrich.IsUnlogged(r.Fingerprint)) {
			r.Fingerprint = shape.ShardRequest(line.Path, enrich.Params(&line))
		}
	}
	slices.SortStableFunc(r.Steps, func(a, b Step) int { return cmp.Compare(a.OffsetMS, b.OffsetMS) })
	r.judge()
	return r
}
