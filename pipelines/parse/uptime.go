package parse

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"helioscope/pipelines/event"
	"helioscope/platform/timerange"
)

// uptimes gives times to a log that only counts from its JVM's start. A file can have several runs of a JVM.
type uptimes struct {
	// surveying is set for the first of the two passes over such a file, which fills runs.
	surveying, surveyed bool
	runs                []run
	begun               int
}

type run struct {
	length time.Duration
	start  time.Time
}

// uptimeRun is where one writer stands.
type uptimeRun struct {
	// number counts from 1.
	number int
	last   time.Duration
}

func (r *Reader) anchor(s *strand, millis int64) time.Time {
	u, elapsed := &r.uptimes, time.Duration(millis)*time.Millisecond
	if !u.surveyed && !u.surveying {
		r.survey()
	}
	if s.uptimeRun.number == 0 || elapsed < s.uptimeRun.last/2 && s.uptimeRun.last-elapsed > time.Second {
		u.begun++
		s.uptimeRun.number = u.begun
	}
	s.uptimeRun.last = elapsed
	if s.uptimeRun.number > len(u.runs) {
		u.runs = append(u.runs, run{start: r.unsurveyedStart(s, elapsed)})
	}
	own := &u.runs[s.uptimeRun.number-1]
	own.length = max(own.length, elapsed)
	return own.start.Add(elapsed).UTC().Truncate(time.Millisecond)
}

func (r *Reader) unsurveyedStart(s *strand, elapsed time.Duration) time.Time {
	switch {
	case r.uptimes.surveying:
		return time.Time{}
	case r.live != nil:
		return r.options.Modified.Add(-elapsed)
	case len(r.uptimes.runs) > 0 && !s.clock.last.IsZero():
		return s.clock.last
	case !r.options.Start.IsZero():
		return r.options.Start
	}
	return time.Unix(0, 0)
}

// survey reads the file once more, for the length of each run and for the start times that Solr has logged.
func (r *Reader) survey() {
	r.uptimes.surveyed = true
	if !r.options.Start.IsZero() {
		r.summary.Anchor = "counted from the given start, " + r.options.Start.UTC().Format(timerange.Layout)
		return
	}
	r.summary.Anchor = "counted from 1970, as a pipe has no time; give --start"
	if r.options.Reopen == nil {
		return
	}
	file, err := r.options.Reopen()
	if err != nil {
		return
	}
	defer file.Close()
	told := 0
	var first *Reader
	first = NewReader(Options{WithoutIDs: true}, func(e *event.Event) error {
		_, text, _ := strings.Cut(e.Message, "Start time: ")
		at, _ := readStamp(text)
		if at.kind == exact && first.current.draft.at.kind == uptime {
			own := &first.uptimes.runs[first.current.uptimeRun.number-1]
			if own.start.IsZero() {
				own.start = time.UnixMilli(at.millis - first.current.draft.at.millis)
				told++
			}
		}
		return nil
	})
	first.uptimes.surveying = true
	_ = first.readAll(file) // The second pass meets the same fault, and reports it.
	end := r.options.Modified
	for i, own := range slices.Backward(first.uptimes.runs) {
		if own.start.IsZero() {
			own.start = end.Add(-own.length)
		}
		first.uptimes.runs[i], end = own, own.start
	}
	r.uptimes.runs = first.uptimes.runs
	r.summary.Anchor = fmt.Sprintf("the last line is taken to be from %s, when the file last changed; --start overrides that", r.options.Modified.UTC().Format(timerange.Layout))
	if told == len(r.uptimes.runs) {
		r.summary.Anchor = `counted from the "Start time" that Solr has logged`
	}
}
