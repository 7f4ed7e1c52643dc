package parse

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"helioscope/pipelines/event"
	"helioscope/platform/timerange"
)

// uptimes gives times to a log that only counts from its JVM's start. A file can have several runs of a JVM.
type uptimes struct {
	// Such a file is read twice. surveying is true in the reader of the first pass, which finds the runs.
	surveying, surveyed bool
	runs                []run
	// begun counts the runs that this pass has reached.
	begun int
}

type run struct {
	length time.Duration
	start  time.Time
}

// uptimeRun is the run that a writer is in, and its latest uptime.
type uptimeRun struct {
	// number counts from 1.
	number int
	last   time.Duration
}

// anchor turns an uptime into a time. An uptime that falls far back begins a new run.
func (r *Reader) anchor(w *writer, millis int64) time.Time {
	u, elapsed := &r.uptimes, time.Duration(millis)*time.Millisecond
	if !u.surveyed && !u.surveying {
		r.survey()
	}
	if w.uptimeRun.number == 0 || elapsed < w.uptimeRun.last/2 && w.uptimeRun.last-elapsed > time.Second {
		u.begun++
		w.uptimeRun.number = u.begun
	}
	w.uptimeRun.last = elapsed
	if w.uptimeRun.number > len(u.runs) {
		u.runs = append(u.runs, run{start: r.unsurveyedStart(w, elapsed)})
	}
	jvmRun := &u.runs[w.uptimeRun.number-1]
	jvmRun.length = max(jvmRun.length, elapsed)
	return jvmRun.start.Add(elapsed).UTC().Truncate(time.Millisecond)
}

func (r *Reader) unsurveyedStart(w *writer, elapsed time.Duration) time.Time {
	switch {
	case r.uptimes.surveying:
		return time.Time{}
	case r.live != nil:
		return r.options.Modified.Add(-elapsed)
	case len(r.uptimes.runs) > 0 && !w.clock.last.IsZero():
		return w.clock.last
	case !r.options.Start.IsZero():
		return r.options.Start
	}
	return time.Unix(0, 0)
}

// survey reads the file once more, for the length of each run and for the start times that Solr has logged.
func (r *Reader) survey() {
	r.uptimes.surveyed = true
	if !r.options.Start.IsZero() {
		r.summary.Anchor = "counted from the given start, " + timerange.Format(r.options.Start)
		return
	}
	r.summary.Anchor = "counted from 1970, as a pipe has no time; give --start"
	if r.options.Reopen == nil {
		return
	}
	logged := 0
	var firstPass *Reader
	firstPass = newReader(Options{WithoutIDs: true}, func(e *event.Event) error {
		_, text, _ := strings.Cut(e.Message, "Start time: ")
		at, _ := readStamp(text)
		w := firstPass.current
		if at.kind == exact && w.draft.at.kind == uptime {
			jvmRun := &firstPass.uptimes.runs[w.uptimeRun.number-1]
			if jvmRun.start.IsZero() {
				jvmRun.start = time.UnixMilli(at.millis - w.draft.at.millis)
				logged++
			}
		}
		return nil
	})
	firstPass.uptimes.surveying = true
	_ = firstPass.readAll(r.options.Reopen()) // The second pass meets the same fault, and reports it.
	// A run with no logged start is taken to end when the next one starts, and the last when the file last changed.
	runs, end := firstPass.uptimes.runs, r.options.Modified
	for i, jvmRun := range slices.Backward(runs) {
		runs[i].start = cmp.Or(jvmRun.start, end.Add(-jvmRun.length))
		end = runs[i].start
	}
	r.uptimes.runs = runs
	r.summary.Anchor = "the last line is taken to be from " + timerange.Format(r.options.Modified) +
		", when the file last changed; --start overrides that"
	if logged == len(runs) {
		r.summary.Anchor = `counted from the "Start time" that Solr has logged`
	}
}
