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
	// RootCause is "" for errors without an exception. Reason is the pattern of its message, or of theirs.
	RootCause string    `json:"root_cause"`
	Reason    string    `json:"reason"`
	Count     int64     `json:"count"`
	First     time.Time `json:"first"`
	Last      time.Time `json:"last"`
	Example   Example   `json:"example"`
}

// failures groups errors. Solr logs a server's error in the handler and again in the servlet, and that counts once.
type failures struct {
	causes *table[Failure]
	counts map[string]int64
	latest map[string]logged
}

// logged is a thread's last error.
type logged struct {
	cause, logger string
	at            time.Time
}

func (f *failures) add(e *event.Event) {
	class, reason := enrich.CauseOf(e)
	side, pattern := enrich.SideOf(e), enrich.Pattern(reason)
	cause, thread := class+" "+pattern, e.Node+e.Thread
	before := f.latest[thread]
	if before.cause == cause && before.logger != e.Logger && e.Time.Sub(before.at).Abs() < time.Second {
		delete(f.latest, thread)
		return
	}
	if len(f.latest) > 1000 {
		clear(f.latest)
	}
	f.latest[strings.Clone(thread)] = logged{cause, strings.Clone(e.Logger), e.Time}
	f.counts[side]++
	failure := f.causes.add(side+cause, 1)
	failure.Count++
	if failure.Count == 1 {
		headline, _, _ := strings.Cut(e.Stack, "\n")
		example := exampleOf(e, strings.TrimSuffix(e.Message+"\n"+headline, "\n"))
		*failure = Failure{Side: side, RootCause: strings.Clone(class), Reason: pattern, Count: 1, First: e.Time, Last: e.Time, Example: example}
	}
	if e.Time.Before(failure.First) {
		failure.First = e.Time
	} else if e.Time.After(failure.Last) {
		failure.Last = e.Time
	}
}
