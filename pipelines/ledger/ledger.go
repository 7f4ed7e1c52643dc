package ledger

import (
	"context"
	"time"

	"helioscope/pipelines/event"
	"helioscope/pipelines/store"
	"helioscope/platform/timerange"
)

// Producer says whose stream it is.
type Producer = store.Producer

// Ledger reads and writes the ledger of one store.
type Ledger struct{ store *store.Store }

// New returns the ledger of a store.
func New(client *store.Store) Ledger { return Ledger{client} }

// Verify accounts for the events of every node in a span of time.
func (l Ledger) Verify(ctx context.Context, span timerange.Range, now time.Time) (Report, error) {
	return Verify(ctx, l.store.At(now), span)
}

// Update is what a write adds to the ledger.
type Update struct{ Heartbeats []event.Heartbeat }

// Record stores an update as received at the given time.
func (l Ledger) Record(ctx context.Context, update Update, now time.Time) error {
	_, err := l.store.At(now).Write(ctx, &store.Batch{Heartbeats: update.Heartbeats})
	return err
}
