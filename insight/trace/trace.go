// Package trace rebuilds distributed requests from the lines that their nodes have logged.
package trace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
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
	// Partial says that the line of the node that took the request is missing, so its time is that of its shards.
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
	// OffsetMS is its start, after the request's.
	OffsetMS int64  `json:"offset_ms"`
	QTime    int64  `json:"qtime"`
	Hits     *int64 `json:"hits,omitempty"`
	Status   int64  `json:"status"`
	Message  string `json:"message"`
}

// Has tells whether an event belongs to an id. It needs enrich.Classify.
func Has(e *event.Event, id string) bool { return e.RID == id || e.TraceID == id }

// Build sorts the enriched events of one id into requests.
func Build(id string, events []event.Event) Report {
	slices.SortStableFunc(events, func(a, b event.Event) int { return a.Time.Compare(b.Time) })
	var heads, lines []event.Event
	for _, e := range withoutCopies(events) {
		if e.Path != "" && !e.IsShard {
			heads = append(heads, e)
		} else {
			lines = append(lines, e)
		}
	}
	logged := len(heads)
	own := make([][]event.Event, logged)
	for _, line := range lines {
		owner := Owner(heads, &line)
		if owner < 0 {
			owner, heads, own = len(heads), append(heads, standIn(line)), append(own, nil)
		}
		head := &heads[owner]
		if owner >= logged && line.Time.After(head.Time) {
			head.QTime, head.Time = event.NumberOf(float64(line.Time.Sub(startOf(head)).Milliseconds())), line.Time
		}
		own[owner] = append(own[owner], line)
	}
	report := Report{ID: id, Requests: []Request{}}
	for i := range heads {
		report.Requests = append(report.Requests, assemble(&heads[i], own[i], i >= logged))
	}
	slices.SortStableFunc(report.Requests, func(a, b Request) int { return a.Start.Compare(b.Start) })
	return report
}

// withoutCopies keeps one of the lines that say the same: a slow request is logged twice, and a file may be imported too.
func withoutCopies(events []event.Event) (kept []event.Event) {
	seen := map[string]bool{}
	for _, e := range events {
		key := fmt.Sprint(e.Thread, e.Core, strings.Replace(e.Message, "slow: ", "", 1))
		at := e.Time.Unix()
		if !seen[fmt.Sprint(at, key)] && !seen[fmt.Sprint(at-1, key)] {
			seen[fmt.Sprint(at, key)], kept = true, append(kept, e)
		}
	}
	return kept
}

// standIn takes the place of a request whose own line is missing.
func standIn(line event.Event) event.Event {
	return event.Event{Time: line.Time, QTime: line.QTime, Cluster: line.Cluster, Collection: line.Collection}
}

// NodeOf names where an event was logged, as well as it can.
func NodeOf(e *event.Event) string {
	file := ""
	for _, field := range e.Extra {
		if field.Name == "file" {
			file = event.PlainText(field.JSON)
		}
	}
	return cmp.Or(e.Node, e.Host, file)
}

func stepOf(e *event.Event, start time.Time) Step {
	step := Step{
		Node: NodeOf(e), Shard: e.Shard, Core: e.Core, OffsetMS: startOf(e).Sub(start).Milliseconds(),
		QTime: int64(e.QTime.Value), Status: int64(e.Status.Value), Message: event.Cut(e.Message, 4000),
	}
	if e.Hits.Valid {
		step.Hits = new(int64(e.Hits.Value))
	}
	return step
}

func assemble(head *event.Event, lines []event.Event, partial bool) Request {
	start := startOf(head)
	r := Request{Step: stepOf(head, start), Start: start, Collection: head.Collection, Fingerprint: cmp.Or(head.Fingerprint, head.Path), Partial: partial, Steps: []Step{}, Events: []event.Event{}}
	for _, line := range lines {
		if line.Path == "" {
			r.Events = append(r.Events, line)
			continue
		}
		step := stepOf(&line, start)
		step.Phase = phaseOf(&line)
		r.Steps = append(r.Steps, step)
		if line.Fingerprint != "" && (r.Fingerprint == "" || strings.HasSuffix(r.Fingerprint, shape.NotLogged)) {
			r.Fingerprint = shape.ShardRequest(line.Path, enrich.Params(&line))
		}
	}
	slices.SortStableFunc(r.Steps, func(a, b Step) int { return cmp.Compare(a.OffsetMS, b.OffsetMS) })
	r.judge()
	return r
}
