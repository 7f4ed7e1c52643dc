package trace

import (
	"context"
	"fmt"

	"helioscope/pipelines/event"
	"helioscope/pipelines/query"
	"helioscope/pipelines/store/reading"
	"helioscope/platform/timerange"
)

// FromStore traces an id among the newest MaxEvents lines that have it.
func FromStore(ctx context.Context, logs reading.Searcher, id string, span timerange.Range) (Report, error) {
	var events []event.Event
	_, err := logs.Search(ctx, fmt.Sprintf("rid:%s OR trace_id:%[1]s", query.Quote(id)), span, MaxEvents, func(e *event.Event) error {
		events = append(events, *e)
		return nil
	})
	return Build(id, events), err
}
