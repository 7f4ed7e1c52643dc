package trace

import (
	"cmp"
	"strconv"
	"time"

	"helioscope/pipelines/enrich"
	"helioscope/pipelines/event"
	"helioscope/pipelines/shape"
)

// slack allows for the clocks of two hosts, and for the time between a request's end and its line.
const slack = 2 * time.Second

// IDOf returns the id that the lines of one request have in common.
func IDOf(e *event.Event) string { return cmp.Or(e.RID, e.TraceID) }

// mismatch says how badly a line that has a request's id fits that request, and whether it can belong to it at all. Ids repeat
// after a restart and between the nodes of one host. But a request tells its shards when it began, in the parameter NOW, by its
// own node's clock.
func mismatch(request, line *event.Event) (distance time.Duration, fits bool) {
	if request.Cluster != line.Cluster {
		return 0, false
	}
	start := enrich.StartOf(request)
	now, err := strconv.ParseInt(shape.Param(enrich.Params(line), "NOW"), 10, 64)
	if err == nil && line.IsShard {
		distance = start.Sub(time.UnixMilli(now)).Abs()
		if distance < slack {
			return distance, true
		}
	}
	// A client can set NOW itself, and an update has none. Fall back on the line's time, which ranks behind any match by NOW.
	outside := max(start.Sub(line.Time), line.Time.Sub(request.Time), 0)
	return slack + outside, outside < slack
}

// Owner returns the index of the request that a line fits best, or -1.
func Owner(requests []event.Event, line *event.Event) int {
	owner, best := -1, time.Duration(0)
	for i := range requests {
		distance, fits := mismatch(&requests[i], line)
		if fits && (owner < 0 || distance < best) {
			owner, best = i, distance
		}
	}
	return owner
}
