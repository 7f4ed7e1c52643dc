package store

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"time"

	"helioscope/pipelines/event"
)

// RetireAction is the action of the event that retires the node that it is labelled with.
const RetireAction = "logs retire"

const (
	retired      Reason = "retired"
	isRetirement        = "record:" + string(retired)
)

// Retirement says that a node is not expected to be heard from again. With neither host nor node, it is of a whole cluster.
type Retirement struct {
	Producer
	Time time.Time `json:"event_timestamp"`
}

// Covers tells whether the retirement is of a producer.
func (r Retirement) Covers(p Producer) bool {
	return r.Producer == p || r.Producer == Producer{Cluster: p.Cluster}
}

// RetirementsAmong returns the ledger's entries for the operators' actions that end a node or a cluster's shipping.
// An action waits on the operator's machine while the meta node is away, so its retirement is not lost either.
func RetirementsAmong(events []event.Event) []Absence {
	var entries []Absence
	for i := range events {
		e := &events[i]
		if e.Kind != "action" || e.Origin != "meta" || extraText(e, "outcome") != "succeeded" {
			continue
		}
		var gone Producer
		switch extraText(e, "action") {
		case "destroy", "detach":
			gone = Producer{Cluster: e.Cluster}
		case RetireAction:
			gone = Producer{Cluster: e.Cluster, Host: e.Host, Node: e.Node}
		default:
			continue
		}
		// Every entry needs a stream and a number. This stream is nobody's.
		entries = append(entries, Absence{
			Reason: retired, Stream: "action/" + e.ID, Producer: gone, Time: e.Time, Ranges: []event.Range{{First: 1, Last: 1}},
		})
	}
	return entries
}

func extraText(e *event.Event, name string) string {
	at := slices.IndexFunc(e.Extra, func(field event.Field) bool { return field.Name == name })
	if at < 0 {
		return ""
	}
	return event.PlainText(e.Extra[at].JSON)
}

// Retirements returns all that the ledger has.
func (s *Store) Retirements(ctx context.Context) ([]Retirement, error) {
	const pageSize = 1000
	var all []Retirement
	for {
		page, err := selectFrom[Retirement](ctx, s, ledgerCollection, url.Values{
			"q": {isRetirement}, "fl": {"cluster,host,node,event_timestamp"},
			"sort": {"received asc, stream asc"}, "start": {strconv.Itoa(len(all))}, "rows": {strconv.Itoa(pageSize)},
		})
		if err != nil {
			return nil, fmt.Errorf("read the retired nodes: %w", err)
		}
		all = append(all, page.Docs...)
		if len(page.Docs) < pageSize {
			return all, nil
		}
	}
}
