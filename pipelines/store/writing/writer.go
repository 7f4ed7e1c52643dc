// Package writing stores events, samples and rejects.
package writing

import (
	"context"
	"time"

	"helioscope/pipelines/store"
)

// These move here from the store.
type (
	Batch   = store.Batch
	Written = store.Written
)

// ErrNoRoom is wrapped by the error of a write that has to wait for disk space.
var ErrNoRoom = store.ErrNoRoom

// Writer writes to the store.
type Writer struct{ Store *store.Store }

// NewWriter returns a writer. It does not connect.
func NewWriter(config store.Config) (*Writer, error) {
	opened, err := store.Open(config)
	return &Writer{opened}, err
}

// Prepare makes the store ready for today's writes and reads.
func (w *Writer) Prepare(ctx context.Context) error { return w.Store.Prepare(ctx) }

// Write adds a batch and commits it.
func (w *Writer) Write(ctx context.Context, batch *Batch, now time.Time) (Written, error) {
	return w.Store.At(now).Write(ctx, batch)
}

// Transaction is batches that share one commit.
type Transaction struct{ *store.Transaction }

// Begin starts a transaction.
func (w *Writer) Begin() *Transaction { return &Transaction{w.Store.Begin()} }

// Add sends a batch to the store.
func (tx *Transaction) Add(ctx context.Context, batch *Batch, _ time.Time) (Written, error) {
	return tx.Transaction.Add(ctx, batch)
}
