// Package evidence gathers what a diagnosis reads, from files or from a meta node. However long the time range, it is
// of bounded size: rare lines are kept whole, and frequent ones are sampled.
package evidence

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"helioscope/pipelines/enrich"
	"helioscope/pipelines/event"
	"helioscope/platform/timerange"
)

// LookBack is how long before a range the rare lines are read too, as a stop that was planned there explains much.
const LookBack = 5 * time.Minute

// Evidence is what is known of one cluster in a range of time. It can be saved as JSON.
type Evidence struct {
	Cluster   string          `json:"cluster,omitempty"`
	Span      timerange.Range `json:"span"`
	FromFiles bool            `json:"from_files,omitempty"`
	// Lines are in order of time.
	Lines []*Line `json:"lines"`
	// LastRequests are those before each OutOfMemoryError. They are no part of a sample.
	LastRequests []*Line   `json:"last_requests,omitempty"`
	Silences     []Silence `json:"silences,omitempty"`
	// PausesLogged lists the nodes whose GC log was read.
	PausesLogged []string `json:"pauses_logged,omitempty"`
	// Metrics has the answer to each named query, at times that are Step apart. A rate is over the Window before its time.
	Metrics map[string][]Series `json:"metrics,omitempty"`
	Step    time.Duration       `json:"step,omitempty"`
	Window  time.Duration       `json:"window,omitempty"`
	// Lacks says what could not be read.
	Lacks []string `json:"lacks,omitempty"`
}

// Line is an event that stands for Weight of its like.
type Line struct {
	event.Event
	Is     enrich.Meaning
	Weight float64
}

// Silence is a time between two lines of a node's Solr log.
type Silence struct {
	Node string    `json:"node"`
	From time.Time `json:"from"`
	// To is zero if no line has followed.
	To time.Time `json:"to,omitzero"`
	// Serving says that the last line before it was a request's.
	Serving bool `json:"serving,omitempty"`
}

// Series is one of a metric's.
type Series struct {
	Labels map[string]string `json:"labels"`
	Points []Point           `json:"points"`
}

// Point is a series' value at one time.
type Point struct {
	Time  time.Time `json:"t"`
	Value float64   `json:"v"`
}

const mostTextBytes = 4000

// newLine copies an event, less its stack frames.
func newLine(e *event.Event, kind enrich.Meaning, weight float64) *Line {
	line := &Line{Event: *e, Is: kind, Weight: weight}
	headline, rest, _ := strings.Cut(e.Stack, "\n")
	line.Stack = event.Cut(headline, mostTextBytes)
	at := strings.LastIndex(rest, "Caused by: ")
	if at >= 0 {
		cause, _, _ := strings.Cut(rest[at:], "\n")
		line.Stack += "\n" + event.Cut(cause, mostTextBytes)
	}
	if len(e.Message) > mostTextBytes {
		// An update ends with its count of documents.
		line.Message = event.Cut(e.Message, mostTextBytes-100) + strings.ToValidUTF8(e.Message[len(e.Message)-100:], "")
	}
	// A parser's strings can be parts of a large buffer.
	for _, text := range []*string{&line.Message, &line.Stack, &line.Logger, &line.Thread, &line.Level, &line.Collection, &line.Shard, &line.Replica, &line.Core, &line.TraceID, &line.RID, &line.Path} {
		*text = strings.Clone(*text)
	}
	line.Extra = slices.DeleteFunc(slices.Clone(e.Extra), func(field event.Field) bool {
		return field.Name != "file" && field.Name != "action" && field.Name != "outcome"
	})
	return line
}

// Field is the text of an extra field.
func (l *Line) Field(name string) string { return extra(&l.Event, name) }

func extra(e *event.Event, name string) string {
	for _, field := range e.Extra {
		if field.Name == name {
			return event.PlainText(field.JSON)
		}
	}
	return ""
}

// Params are a request's.
func (l *Line) Params() string { return enrich.Params(&l.Event) }

// Start is when a request or a pause began. Its line is written at its end.
func (l *Line) Start() time.Time {
	return l.Time.Add(-time.Duration((l.QTime.Value + l.PauseMS.Value) * float64(time.Millisecond)))
}

type savedLine struct {
	Event  event.Event `json:"event"`
	Weight float64     `json:"weight"`
}

// MarshalJSON leaves out what the line is, so that saved evidence is read by the signs of the day.
func (l *Line) MarshalJSON() ([]byte, error) { return json.Marshal(savedLine{l.Event, l.Weight}) }

// UnmarshalJSON is the reverse of MarshalJSON.
func (l *Line) UnmarshalJSON(raw []byte) error {
	var saved savedLine
	err := json.Unmarshal(raw, &saved)
	*l = Line{saved.Event, enrich.MeaningOf(&saved.Event), saved.Weight}
	return err
}

// finish puts the lines in order, and gives each its node and collection.
func (ev *Evidence) finish() {
	// The slow log repeats the ordinary one, and counts only where it is all there is.
	if slices.ContainsFunc(ev.Lines, func(l *Line) bool { return l.Is == enrich.Query && !enrich.IsSlowCopy(&l.Event) }) {
		ev.Lines = slices.DeleteFunc(ev.Lines, func(l *Line) bool { return enrich.IsSlowCopy(&l.Event) })
	} else if slices.ContainsFunc(ev.Lines, func(l *Line) bool { return l.Is == enrich.Query }) {
		ev.Lacks = append(ev.Lacks, "Only the slow log has queries, so there are no quick ones to compare them with.")
	}
	for _, lines := range [][]*Line{ev.Lines, ev.LastRequests} {
		slices.SortStableFunc(lines, func(a, b *Line) int { return a.Time.Compare(b.Time) })
		for _, line := range lines {
			enrich.Complete(&line.Event)
			if line.Collection == "" {
				line.Collection = line.Core
			}
		}
	}
	ev.nameNodes()
}
