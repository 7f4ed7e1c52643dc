package writing

import (
	"context"
	"time"

	"helioscope/pipelines/store"
	"helioscope/platform/solrapi"
	"helioscope/platform/timerange"
)

// An overwrite works only within one collection. In two cases an id's collection changes, and the copy in the
// old one has to go: a file is imported again on a later day, and a day of the future gets a partition of its own.
// The old copy is deleted when the transaction has committed the new one.

// postImport posts entries to today's import, counts those that any import has already, and moves them from the earlier ones.
func (s *sender) postImport(ctx context.Context, today store.Partition, entries []entry) error {
	ids := idsOf(entries)
	var earlier []string
	known := 0
	for _, name := range s.layout.Sound(store.Logs).Where(store.Partition.IsImport).Names() {
		if err := s.layout.RequireServing(name); err != nil {
			return err
		}
		params := solrapi.IDFilter(ids)
		params.Set("rows", "0")
		count, err := s.client.View(name).Select(ctx, params, nil, nil)
		if err != nil {
			return err
		}
		known += int(count)
		if count > 0 && name != today.Name() {
			earlier = append(earlier, name)
		}
	}
	s.written.Known += min(known, len(entries))
	if err := s.post(ctx, today, entries); err != nil {
		return err
	}
	for _, name := range earlier {
		s.moved[name] = append(s.moved[name], ids...)
	}
	return nil
}

// moveFromOverflow marks for deletion any earlier copy in the overflow of entries that have now gone to their own day.
func (s *sender) moveFromOverflow(ctx context.Context, written store.Partition, entries []entry) error {
	if written.IsOverflow() {
		s.writer.overflowChecks.Clear()
		return nil
	}
	for _, overflow := range s.layout.Sound(written.Family).Where(store.Partition.IsOverflow) {
		held, err := s.writer.holdsDayOf(ctx, s.layout, overflow, written)
		if err != nil {
			return err
		}
		if held {
			s.moved[overflow.Name()] = append(s.moved[overflow.Name()], idsOf(entries)...)
		}
	}
	return nil
}

type overflowCheck struct {
	at   time.Time
	held bool
}

const overflowCheckMaxAge = 10 * time.Second

// holdsDayOf tells whether an overflow has events of a dated partition's day.
func (w *Writer) holdsDayOf(ctx context.Context, l store.Layout, overflow, dated store.Partition) (bool, error) {
	pair := [2]store.Partition{overflow, dated}
	remembered, _ := w.overflowChecks.Load(pair)
	check, _ := remembered.(overflowCheck)
	if time.Since(check.at) <= overflowCheckMaxAge {
		return check.held, nil
	}
	if err := l.RequireServing(overflow.Name()); err != nil {
		return false, err
	}
	view := w.Store.View(overflow.Name())
	if err := view.Refresh(ctx); err != nil {
		return false, err
	}
	count, err := view.Count(ctx, store.During(timerange.Range{Since: dated.Day, Until: dated.Day.Add(store.Day - time.Millisecond)}))
	if err != nil {
		return false, err
	}
	w.overflowChecks.Store(pair, overflowCheck{at: time.Now(), held: count > 0})
	return count > 0, nil
}
