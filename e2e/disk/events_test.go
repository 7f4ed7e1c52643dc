//go:build e2e

package disk

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"helioscope/e2e/stack"
	metanode "helioscope/meta-node"
	"helioscope/pipelines/event"
	"helioscope/pipelines/indexer"
)

func daysAgo(days int) time.Time { return time.Now().UTC().Add(-time.Duration(days) * stack.Day) }

func logsOf(at time.Time) string { return "logs_" + at.Format("20060102") }

// eventsAt returns the events first to last of a cluster, which are outside the ledger.
func eventsAt(cluster string, first, last int, at time.Time) []event.Event {
	var events []event.Event
	for i := first; i <= last; i++ {
		events = append(events, event.Event{
			ID: fmt.Sprintf("%s-%d", cluster, i), Time: at, Cluster: cluster,
			Level: "INFO", Message: fmt.Sprintf("%s event %d", cluster, i),
		})
	}
	return events
}

func postBody(ctx context.Context, body []byte) error {
	return metanode.Indexer(node.Meta).Post(ctx, indexer.IngestPath, bytes.NewReader(body), nil)
}

func postEvents(ctx context.Context, events []event.Event) error {
	return postBody(ctx, stack.Message(events...))
}
