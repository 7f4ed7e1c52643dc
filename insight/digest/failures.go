package digest

import (
	"strings"
	"time"

	"helioscope/pipelines/enrich"
	"helioscope/pipelines/event"
)

// MaxCauses is how many causes of errors are counted exactly.
const MaxCauses = 2000

// Failure is all the errors with one root cause.
type Failure struct {
	Side string `json:"side"`
	// RootCause is "" for errors without an exception. Reason is the pattern of the exception's message, or else of the line's.
	RootCause string    `json:"root_cause"`
	Reason    string    `json:"reason"`
	Count     int64     `json:"count"`
	First     time.Time `json:"first"`
	Last      time.Time `json:"last"`
	Example   Example   `json:"example"`
}

// failures groups errors by their root cause.
type failures struct {
	causes *table[Failure]
	// counts is keyed by side, and lastOfThread by node and thread.
	counts       map[string]int64
	lastOfThread map[string]loggedError
}

type loggedError struct {
	cause, logger string
	at            time.Time
}

func (f *failures) add(e *event.Event) {
	class, reason := enrich.CauseOf(e)
	side, pattern := enrich.SideOf(e), enrich.Pattern(reason)
	cause, thread := class+" "+pattern, e.Node+e.Thread
	// Solr logs a server error in the handler and again in the servlet. That counts once.
	before := f.lastOfThread[thread]
	if before.cause == cause && before.logger != e.Logger && e.Time.Sub(before.at).Abs() < time.Second {
		delete(f.lastOfThread, thread)
		return
	}
	if len(f.lastOfThread) > 1000 {
		clear(f.lastOfThread)
	}
	f.lastOfThread[strings.Clone(thread)] = loggedError{cause, strings.Clone(e.Logger), e.Time}
	f.counts[side]++
	failure := f.causes.add(side+cause, 1)
	if failure.Count == 0 {
		headline, _, _ := strings.Cut(e.Stack, "\n")
		example := exampleOf(e, strings.TrimSuffix(e.Message+"\n"+headline, "\n"))
		*failure = Failure{Side: side, RootCause: strings.Clone(class), Reason: pattern, First: e.Time, Last: e.Time, Example: example}
	}
	failure.Count++
	if e.Time.Before(failure.First) {
		failure.First = e.Time
	} else if e.Time.After(failure.Last) {
		failure.Last = e.Time
	}
}
