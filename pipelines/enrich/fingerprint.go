package enrich

import (
	"strings"

	"helioscope/pipelines/event"
	"helioscope/pipelines/shape"
)

// UnloggedSearch is the log search for the queries of which IsUnlogged is true.
const UnloggedSearch = "fingerprint:*not*logged*"

// IsUnlogged reports whether a fingerprint is of a request whose line lacks the query, as when that came in a JSON body.
func IsUnlogged(fingerprint string) bool { return strings.HasSuffix(fingerprint, shape.NotLogged) }

func readFingerprint(e *event.Event) {
	if e.Kind != "query" || e.Fingerprint != "" || strings.IndexByte(e.Message, '{') < 0 {
		return
	}
	switch {
	case e.IsShard:
		e.Fingerprint = shape.ShardRequest(e.Path, Params(e))
	case !e.QTime.Valid && !e.Status.Valid:
		// The layout has cut the line short, so the query may be in the part that is missing.
		e.Fingerprint = strings.TrimSuffix(shape.Request(e.Path, Params(e)), " "+shape.NotLogged) + " " + shape.Cut
	default:
		e.Fingerprint = shape.Request(e.Path, Params(e))
	}
}
