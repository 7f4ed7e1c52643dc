package store

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"time"

	"helioscope/pipelines/event"
)

// Solr's answer to an update does not mean that the documents are safe, though it syncs its update log first. When a write
// to the index fails, as on a full disk, Solr opens the index again at its last hard commit and goes on, and its next commit
// closes the log unreplayed. So nothing counts as stored until it has been found in a hard commit.

// Transaction is batches that share one commit, which costs Solr as much as some hundred events do.
// It is not safe for concurrent use.
type Transaction struct {
	store *Store
	// added has the ids that were sent, and moved those whose earlier copy has to go, each by collection.
	added, moved map[string][]string
	absences     []Absence
	heartbeats   []event.Heartbeat
	settle       time.Duration
}

// Begin starts a transaction. One that is given up needs no ending: what it has sent may or may not stay.
func (s *Store) Begin() *Transaction {
	return &Transaction{store: s, added: map[string][]string{}, moved: map[string][]string{}}
}

// Commit returns nil only when all that was added is in a commit on the store's disk, and can be searched. After an
// error, all of it must be added again. Either way the transaction is empty afterwards, and can be used again.
func (tx *Transaction) Commit(ctx context.Context) error {
	s := tx.store
	pending := *tx
	*tx = *s.Begin()
	for _, collection := range slices.Sorted(maps.Keys(pending.added)) {
		if err := s.commit(ctx, collection, pending.added[collection]); err != nil {
			return fmt.Errorf("commit %s: %w", collection, err)
		}
	}
	for collection, ids := range pending.moved {
		if err := s.delete(ctx, collection, ids); err != nil {
			return fmt.Errorf("remove earlier copies from %s: %w", collection, err)
		}
	}
	// The ledger goes last, so that a heartbeat is never seen before the events that came with it.
	return s.writeLedger(ctx, pending.absences, pending.heartbeats, pending.settle)
}

// commit makes a hard commit, and fails unless that has all of the ids.
func (s *Store) commit(ctx context.Context, collection string, ids []string) error {
	l, err := s.currentLayout(ctx)
	if err != nil {
		return err
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	found, err := s.solr.CommitAndCount(ctx, l.Collections[collection], ids)
	if err != nil {
		return unavailable(err)
	}
	if found < len(ids) {
		return fmt.Errorf("%w: it has dropped documents that it had just taken, as it does when its disk is full or failing", ErrUnavailable)
	}
	return nil
}

// keyed is a document of the ledger or a reject.
type keyed interface{ key() string }

// put stores documents in the ledger or among the rejects, and returns nil only when they are in a commit.
func put[Document keyed](ctx context.Context, s *Store, collection string, documents []Document) error {
	l, err := s.currentLayout(ctx)
	if err != nil {
		return err
	}
	collection = l.resolve(collection)
	if err := s.solr.Update(ctx, collection, nil, documents); err != nil {
		return unavailable(err)
	}
	ids := make([]string, len(documents))
	for i, document := range documents {
		ids[i] = document.key()
	}
	return s.commit(ctx, collection, ids)
}

func (e ledgerEntry) key() string { return e.ID }

// delete removes documents for good. which is a list of ids, or an object with a query.
func (s *Store) delete(ctx context.Context, collection string, which any) error {
	return unavailable(s.solr.Update(ctx, s.lastLayout().resolve(collection), url.Values{"commit": {"true"}}, object{"delete": which}))
}

// Refresh makes everything that has been sent to the collections searchable now, whether or not it is committed.
func (s *Store) Refresh(ctx context.Context, collections ...string) error {
	for _, name := range collections {
		if err := s.solr.Update(ctx, s.lastLayout().resolve(name), url.Values{"softCommit": {"true"}, "commit": {"true"}}, []any{}); err != nil {
			return unavailable(err)
		}
	}
	return nil
}
