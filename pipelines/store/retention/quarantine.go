package retention

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"helioscope/pipelines/store"
	"helioscope/pipelines/store/writing"
	"helioscope/platform/solrapi"
)

// ErrNotDamaged is wrapped by the error for a collection that is not in the state that a command needs.
var ErrNotDamaged = errors.New("`helio logs damaged` lists the parts that are damaged or set aside")

// Quarantine is what an operator can do about the store's damaged collections.
type Quarantine struct{ *writing.Writer }

// List returns the collections that are damaged or set aside, by name.
func (q Quarantine) List(ctx context.Context) ([]store.Damaged, error) {
	l, err := q.Store.Layout(ctx)
	if err != nil {
		return nil, err
	}
	found := []store.Damaged{}
	for _, name := range slices.Sorted(maps.Keys(l.Collections)) {
		if l.IsOutOfUse(name) {
			found = append(found, l.DamageOf(name))
		}
	}
	return found, nil
}

// SetAside takes a collection out of all reads and writes, and keeps its files. It takes any of the store's, because
// damage inside a file can fail queries on a core that loads. It can be called again after an error.
func (q Quarantine) SetAside(ctx context.Context, name string) error {
	l, err := q.Store.ReadLayout(ctx)
	if err != nil {
		return err
	}
	if !store.Owns(l.Collections[name]) {
		return fmt.Errorf("the store has no part named %.100q; %w", name, ErrNotDamaged)
	}
	if err := q.Store.Solr.MarkCollection(ctx, name, store.SetAsideMark); err != nil {
		return store.Unavailable(err)
	}
	// Prepare makes the next generation, but leaves the aliases alone while there is no room.
	if err := errors.Join(q.Prepare(ctx), q.syncAliases(ctx)); err != nil {
		return err
	}
	// Other processes go by the layout that they last read.
	time.Sleep(store.LayoutMaxAge)
	return q.LogNotice(ctx, "WARN", name, fmt.Sprintf("Set %s aside: what it holds is in no answer from now on", name))
}

// PutBack undoes SetAside, for a collection that was mended or named by mistake.
func (q Quarantine) PutBack(ctx context.Context, name string) error {
	collection, err := q.findSetAside(ctx, name)
	if err != nil {
		return err
	}
	if err := q.Store.Solr.LoadAgain(ctx, collection); err != nil {
		return fmt.Errorf("%s still does not open, so it stays aside: %w", name, err)
	}
	if err := q.Store.Solr.MarkCollection(ctx, name, ""); err != nil {
		return store.Unavailable(err)
	}
	// Only a collection that can serve joins its alias. One that is still replaying its log joins at a later Prepare.
	if err := q.syncAliases(ctx); err != nil {
		return err
	}
	return q.LogNotice(ctx, "INFO", name, fmt.Sprintf("Put %s back", name))
}

// Delete deletes a collection that has been set aside, with its files.
func (q Quarantine) Delete(ctx context.Context, name string) error {
	if _, err := q.findSetAside(ctx, name); err != nil {
		return err
	}
	if err := q.Store.Solr.DeleteCollection(ctx, name); err != nil {
		return store.Unavailable(err)
	}
	if _, err := q.Store.ReadLayout(ctx); err != nil {
		return err
	}
	return q.LogNotice(ctx, "WARN", name, fmt.Sprintf("Deleted %s, which had been set aside", name))
}

func (q Quarantine) findSetAside(ctx context.Context, name string) (solrapi.Collection, error) {
	l, err := q.Store.ReadLayout(ctx)
	if err != nil {
		return solrapi.Collection{}, err
	}
	collection := l.Collections[name]
	if !store.Owns(collection) || !store.IsSetAside(collection) {
		return collection, fmt.Errorf("%.100q has not been set aside; %w", name, ErrNotDamaged)
	}
	return collection, nil
}

func (q Quarantine) syncAliases(ctx context.Context) error {
	return errors.Join(q.Catalog.SyncAlias(ctx, store.Logs), q.Catalog.SyncAlias(ctx, store.Metrics))
}
