package diagnose

import (
	"slices"
	"time"

	"helioscope/pipelines/enrich"
)

// Timeline is all that happened, in equal steps of time.
type Timeline struct {
	Start        time.Time `json:"start,omitzero"`
	StepMS       int64     `json:"step_ms"`
	Queries      []int64   `json:"queries"`
	P95MS        []int64   `json:"p95_ms"`
	ServerErrors []int64   `json:"server_errors"`
	ClientErrors []int64   `json:"client_errors"`
	Lanes        []Lane    `json:"lanes"`
}

// Lane has the marks of one sort, in order of time.
type Lane struct {
	Name  string `json:"name"`
	Marks []Mark `json:"marks"`
}

// Mark is the Count things of a lane in one step, by the most telling of them, or one thing that lasted.
type Mark struct {
	Fact
	Until time.Time `json:"until"`
	Node  string    `json:"node,omitempty"`
	Count int64     `json:"count"`
	// Tone is "error", "warn" or "info".
	Tone string `json:"tone"`
}

const mostSteps = 120

// telling is how a line is shown. Of those in one step, the one with the greatest weight is.
type telling struct {
	text   string
	weight float64
}

// The weights at which a mark changes its tone.
const warning, grave = 1, 2

var lanes = []struct {
	name string
	tell map[enrich.Meaning]func(*line) telling
}{
	{"Starts and stops", map[enrich.Meaning]func(*line) telling{
		enrich.Started: said("Started", 0), enrich.Stopping: said("Shut down", 0.5), enrich.Crashed: said("Crashed", grave), enrich.OutOfMemory: said("Ran out of memory", grave),
		enrich.LiveNodes: func(l *line) telling {
			if liveNodesChange(l) < 0 {
				return telling{"Saw a node leave", warning}
			}
			return telling{"Saw a node join", -1}
		},
	}},
	{"ZooKeeper", map[enrich.Meaning]func(*line) telling{
		enrich.SessionConnected: said("Connected", 0), enrich.Ensemble: said("An election or an expiry in the ensemble", 0.5),
		enrich.SessionUnheard: said("Had not heard from ZooKeeper", warning), enrich.SessionSuspended: said("Lost its connection", warning),
		enrich.SessionExpired: said("Lost its session", grave),
	}},
	{"Elections", map[enrich.Meaning]func(*line) telling{enrich.Elected: func(l *line) telling { return telling{l.Core + " became leader", 0} }}},
	{"Recoveries", map[enrich.Meaning]func(*line) telling{
		enrich.Recovering: func(l *line) telling { return telling{l.Core + " began to recover", warning} },
		enrich.Recovered:  func(l *line) telling { return telling{l.Core + " recovered", 0} },
	}},
	{"GC pauses", map[enrich.Meaning]func(*line) telling{
		enrich.Pause: func(l *line) telling { return telling{"Paused for " + millis(pauseMS(l)), pauseMS(l) / 500} },
	}},
	{"Commits", map[enrich.Meaning]func(*line) telling{
		enrich.Searcher: func(l *line) telling {
			return telling{l.Core + " warmed a searcher in " + millis(warmupMS(l)), warmupMS(l) / 2000}
		},
		enrich.Overlapping: said("Searchers overlapped", warning), enrich.ForcedMerge: said("A forced merge began", grave),
	}},
}

func said(text string, weight float64) func(*line) telling {
	return func(*line) telling { return telling{text, weight} }
}

func timelineStep(length time.Duration) time.Duration {
	for _, seconds := range []time.Duration{1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800} {
		if length/mostSteps <= seconds*time.Second {
			return seconds * time.Second
		}
	}
	return (length/mostSteps/time.Hour + 1) * time.Hour
}

func timelineOf(incidents []*incident, whole period) Timeline {
	step := timelineStep(whole.length())
	t := Timeline{Start: whole.from.Truncate(step), StepMS: step.Milliseconds(), Lanes: []Lane{}}
	steps := int(whole.to.Sub(t.Start)/step) + 1
	series := func(measure func(lines) float64, kinds ...enrich.Meaning) []int64 {
		var all lines
		for _, in := range incidents {
			all = append(all, in.of(kinds...).during(whole)...)
		}
		slices.SortStableFunc(all, func(a, b *line) int { return a.Time.Compare(b.Time) })
		values := make([]int64, steps)
		for p, own := range all.steps(step) {
			values[min(int(p.from.Sub(t.Start)/step), steps-1)] = int64(measure(own) + 0.5)
		}
		return values
	}
	t.Queries, t.P95MS = series(lines.count, enrich.Query), series(func(own lines) float64 { return own.quantile(0.95, qtime) }, enrich.Query)
	t.ServerErrors, t.ClientErrors = series(lines.count, enrich.ServerError, enrich.NoSpace), series(lines.count, enrich.ClientError)

	add := func(name string, marksOf func(*incident) []Mark) {
		lane := Lane{Name: name, Marks: []Mark{}}
		for _, in := range incidents {
			lane.Marks = append(lane.Marks, marksOf(in)...)
		}
		slices.SortStableFunc(lane.Marks, func(a, b Mark) int { return a.Time.Compare(b.Time) })
		t.Lanes = append(t.Lanes, lane)
	}
	if len(incidents) > 0 && !incidents[0].FromFiles {
		add("Alerts", (*incident).alertMarks)
		add("Operators", (*incident).actionMarks)
	}
	for _, lane := range lanes {
		add(lane.name, func(in *incident) []Mark { return in.marks(lane.tell, whole, step) })
	}
	return t
}

func (in *incident) marks(tell map[enrich.Meaning]func(*line) telling, whole period, step time.Duration) (marks []Mark) {
	for p, own := range lines(in.Lines).during(whole).where(func(l *line) bool { return tell[l.Is] != nil }).steps(step) {
		chief := own.most(func(l *line) float64 { return tell[l.Is](l).weight })
		told := tell[chief.Is](chief)
		mark := Mark{Fact: Fact{Text: told.text, Time: chief.Time}, Until: chief.Time, Node: chief.Node, Count: int64(own.count() + 0.5), Tone: "info"}
		mark.Link = in.logs(p, term("node", chief.Node), term("logger", chief.Logger), term("source", chief.Source))
		if told.weight >= grave {
			mark.Tone = "error"
		} else if told.weight >= warning {
			mark.Tone = "warn"
		}
		marks = append(marks, mark)
	}
	return marks
}

func (in *incident) alertMarks() (marks []Mark) {
	for _, alert := range in.metric(firingAlerts) {
		name, tone := alert.Labels["alertname"], map[bool]string{true: "error", false: "warn"}[alert.Labels["severity"] == "critical"]
		for _, spell := range in.spells(alert, 1, anyPoint) {
			from := later(spell.from, in.Span.Since)
			if !spell.to.Before(from) {
				marks = append(marks, Mark{Fact: Fact{Text: name, Time: from, Link: "/runbooks/" + name}, Until: spell.to, Count: 1, Tone: tone})
			}
		}
	}
	return marks
}

func (in *incident) actionMarks() (marks []Mark) {
	for _, action := range in.actions() {
		p, last := in.periodOf(action), action[len(action)-1]
		if !p.to.Before(in.Span.Since) {
			fact := Fact{Text: last.Message, Time: later(p.from, in.Span.Since), Link: in.logs(p, "kind:action")}
			marks = append(marks, Mark{Fact: fact, Until: p.to, Count: 1, Tone: "info"})
		}
	}
	return marks
}
