package digest

import (
	"time"

	"helioscope/pipelines/event"
)

const maxSteps = 120

var stepLengths = []time.Duration{
	time.Second, 5 * time.Second, 10 * time.Second, 30 * time.Second, time.Minute, 5 * time.Minute, 10 * time.Minute, 30 * time.Minute,
	time.Hour, 6 * time.Hour, 24 * time.Hour,
}

// Timeline is the queries in equal steps of time.
type Timeline struct {
	Start   time.Time `json:"start,omitzero"`
	StepMS  int64     `json:"step_ms"`
	Count   []int64   `json:"count"`
	Errors  []int64   `json:"errors"`
	TotalMS []int64   `json:"total_ms"`
}

// timeline counts queries in steps of time, all in milliseconds. It makes the steps longer as its span grows. Each length is a
// multiple of the one before, so the old steps fit into the new ones.
type timeline struct {
	step        int64
	first, last int64
	steps       map[int64]*stepTally
}

type stepTally struct{ count, errors, total int64 }

func timeOf(millis int64) time.Time { return time.UnixMilli(millis).UTC() }

// startOf rounds a time down to its step, also before 1970.
func (t *timeline) startOf(millis int64) int64 { return millis - (millis%t.step+t.step)%t.step }

func (t *timeline) add(e *event.Event) {
	at := e.Time.UnixMilli()
	if t.steps == nil {
		*t = timeline{stepLengths[0].Milliseconds(), at, at, map[int64]*stepTally{}}
	}
	t.first, t.last = min(t.first, at), max(t.last, at)
	for t.last-t.first >= t.step*maxSteps {
		t.lengthen()
	}
	step := t.at(at)
	step.count++
	step.total += int64(e.QTime.Value)
	if e.Status.Value != 0 {
		step.errors++
	}
}

func (t *timeline) at(millis int64) *stepTally {
	start := t.startOf(millis)
	if t.steps[start] == nil {
		t.steps[start] = new(stepTally)
	}
	return t.steps[start]
}

func (t *timeline) lengthen() {
	next, shorter := 2*t.step, t.steps
	for _, length := range stepLengths {
		if length.Milliseconds() > t.step {
			next = length.Milliseconds()
			break
		}
	}
	t.step, t.steps = next, map[int64]*stepTally{}
	for start, short := range shorter {
		long := t.at(start)
		long.count += short.count
		long.errors += short.errors
		long.total += short.total
	}
}

func (t *timeline) summary() Timeline {
	summary := Timeline{StepMS: t.step, Count: []int64{}, Errors: []int64{}, TotalMS: []int64{}}
	if t.steps == nil {
		return summary
	}
	summary.Start = timeOf(t.startOf(t.first))
	for start := t.startOf(t.first); start <= t.last; start += t.step {
		step := t.at(start)
		summary.Count = append(summary.Count, step.count)
		summary.Errors = append(summary.Errors, step.errors)
		summary.TotalMS = append(summary.TotalMS, step.total)
	}
	return summary
}
