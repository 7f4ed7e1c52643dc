package ledger

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"helioscope/pipelines/event"
)

// RetireAction is the action of the event that retires the node that it is labelled with.
const RetireAction = "logs retire"

const (
	retired      Reason = "retired"
	isRetirement        = "record:" + string(retired)
)

// RetirementsAmong returns the ledger's entries for the operators' actions that end a node or a cluster's shipping.
// An action waits on the operator's machine while the meta node is away, so its retirement is not lost either.
func RetirementsAmong(events []event.Event) []Absence {
	var entries []Absence
	for i := range events {
		e := &events[i]
		if e.Kind != "action" || e.Origin != "meta" || e.ExtraText("outcome") != "succeeded" {
			continue
		}
		var gone Producer
		switch e.ExtraText("action") {
		case "destroy", "detach":
			gone = Producer{Cluster: e.Cluster}
		case RetireAction:
			gone = ProducerOf(e)
		default:
			continue
		}
		// Every entry needs a stream and a number. No producer has this stream.
		entries = append(entries, Absence{
			Reason: retired, Stream: "action/" + e.ID, Producer: gone, Time: e.Time, Ranges: []event.Range{{First: 1, Last: 1}},
		})
	}
	return entries
}

// retirements returns the entries that say that a node is not expected to be heard from again.
// One with neither host nor node is of a whole cluster.
func (l Ledger) retirements(ctx context.Context) ([]entry, error) {
	params := url.Values{"q": {isRetirement}, "fl": {"cluster,host,node,event_timestamp"}, "sort": {"received asc, stream asc"}}
	entries, err := l.readAll(ctx, params)
	if err != nil {
		return nil, fmt.Errorf("read the retired nodes: %w", err)
	}
	return entries, nil
}

// isRetired tells whether a run's last heartbeat came before a retirement of its node or cluster. Either clock will do,
// because heartbeats can arrive later from a backlog, and a node's clock can be ahead.
func isRetired(r run, retirements []entry) bool {
	return !r.Heard.IsZero() && slices.ContainsFunc(retirements, func(e entry) bool {
		covers := e.Producer == r.Producer || e.Producer == Producer{Cluster: r.Cluster}
		return covers && (!r.Heard.After(e.Time) || !r.Beats.Until.After(e.Time))
	})
}
