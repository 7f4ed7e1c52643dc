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

// IDOf is what the lines of one request have in common.
func IDOf(e *event.Event) string { return cmp.Or(e.RID, e.TraceID) }

// startOf goes back from a request's line, which is written at its end.
func startOf(e *event.Event) time.Time {
	return e.Time.Add(-time.Duration(e.QTime.Value) * time.Millisecond)
}

// Distance says how well a line with a request's id fits that request; less is better. Ids repeat, after a restart and
// between the nodes of one host. But a request tells its shards when it began, as NOW, by its own node's clock.
func Distance(request, line *event.Event) (distance time.Duration, fits bool) {
	if request.Cluster != line.Cluster {
		return 0, false
	}
	start := startOf(request)
	now, err := strconv.ParseInt(shape.Param(enrich.Params(line), "NOW"), 10, 64)
	if err == nil && line.IsShard {
		distance = start.Sub(time.UnixMilli(now)).Abs()
		if distance < slack {
			return distance, true
		}
	}
	// A client can set NOW itself, and an update has none.
	outside := max(start.Sub(line.Time), line.Time.Sub(request.Time), 0)
	return slack + outside, outside < slack
}

// Owner is the place of the request that a line fits best, or -1.
func Owner(requests []event.Event, line *event.Event) int {
	owner, least := -1, time.Duration(0)
	for i := range requests {
		distance, fits := Distance(&requests[i], line)
		if fits && (owner < 0 || distance < least) {
			owner, least = i, distance
		}
	}
	return owner
}
