package trace

import (
	"helioscope/pipelines/enrich"
	"helioscope/pipelines/event"
	"helioscope/pipelines/parse"
	"helioscope/platform/timerange"
)

// FromFiles traces an id among the first MaxEvents lines of a span that have it.
func FromFiles(events parse.Events, id string, span timerange.Range) (Report, error) {
	var found []event.Event
	err := events(func(e *event.Event) {
		enrich.Classify(e)
		if (e.RID == id || e.TraceID == id) && span.Contains(e.Time) && len(found) < MaxEvents {
			enrich.Complete(e)
			found = append(found, *e)
		}
	})
	return Build(id, found), err
}
