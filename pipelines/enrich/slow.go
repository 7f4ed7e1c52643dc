package enrich

import (
	"strings"
	"time"

	"helioscope/pipelines/event"
)

// Solr logs a slow request twice: at INFO like any other, and again at WARN with slowMark before it. The second line is
// its "slow copy", which must not be counted as another request.
const slowMark = "slow: "

// These find slow copies in the store, as IsSlowCopy does in memory.
const (
	// SlowCopySearch is in the language of log searches.
	SlowCopySearch = "logger:SlowRequest"
	// SlowCopyClause is in Solr's syntax. It also matches in the logs of old Solr versions, which have no logger for slow requests.
	SlowCopyClause = "(+level:WARN +message:slow +qtime:[* TO *])"
)

// How far a slow copy can differ from the request's own line.
const (
	// MaxCopyDelay is how much later the copy can be logged. A GC pause can come between the two lines.
	MaxCopyDelay = 10 * time.Second
	// usualCopyDelay is allowed even for a request that took less time, as happens with a slow threshold of 0.
	usualCopyDelay = 20 * time.Millisecond
	// MaxUpdateDriftMS is how much greater the QTime of an update's copy can be, because Solr measures it again.
	MaxUpdateDriftMS = 50
)

// IsSlowCopy reports whether e is the second line that Solr logs for a slow request.
func IsSlowCopy(e *event.Event) bool {
	message := e.Message
	if strings.HasPrefix(message, "[") {
		_, message, _ = strings.Cut(upTo(message, 0, maxPathOffset), "] ")
	}
	return strings.HasPrefix(message, slowMark)
}

// IsCopyOf reports whether a slow copy repeats a request line of the same thread and core. It reads only the time, the
// QTime and the kind.
func IsCopyOf(slow, request *event.Event) bool {
	delay := slow.Time.Sub(request.Time)
	drift := slow.QTime.Value - request.QTime.Value
	// A thread serves one request at a time, so a line from before this request began belongs to another request.
	took := time.Duration(slow.QTime.Value) * time.Millisecond
	if delay < 0 || delay > MaxCopyDelay || delay >= max(took, usualCopyDelay) {
		return false
	}
	return drift == 0 || request.Kind == "update" && drift > 0 && drift <= MaxUpdateDriftMS
}

// WithoutSlowMark turns the message of a slow copy into that of the request's own line.
func WithoutSlowMark(message string) string { return strings.Replace(message, slowMark, "", 1) }
