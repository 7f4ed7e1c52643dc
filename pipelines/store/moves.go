package store

import (
	"context"
	"net/url"
	"time"

	"helioscope/platform/solrapi"
	"helioscope/platform/timerange"
)

// An overwrite works only within one collection. In two cases an id's collection changes, and the copy in the
// old one has to go: a file is imported again on a later day, and a day of the future comes into the window.
// It goes when the transaction has committed the new copy.

// writeImport writes to today's import, so that a file that was just imported is never about to expire.
func (w *batchWriter) writeImport(ctx context.Context, l layout, today Partition, entries []entry) error {
	ids := idsOf(entries)
	var holders []string
	known := 0
	for _, partition := range l.sound(Logs) {
		if !partition.Import {
			continue
		}
		if err := l.requireServing(partition.Name()); err != nil {
			return err
		}
		count, err := w.count(ctx, []string{partition.Name()}, solrapi.IDFilter(ids))
		if err != nil {
			return err
		}
		known += int(count)
		if count > 0 && partition != today {
			holders = append(holders, partition.Name())
		}
	}
	w.written.Known += min(known, len(entries))
	if err := w.post(ctx, today, entries); err != nil {
		return err
	}
	for _, name := range holders {
		w.tx.moved[name] = append(w.tx.moved[name], ids...)
	}
	return nil
}

// clearOverflow removes from the overflow any earlier copy of entries that have now gone to their own day.
func (w *batchWriter) clearOverflow(ctx context.Context, l layout, written Partition, entries []entry) error {
	if written.IsOverflow() {
		w.mu.Lock()
		defer w.mu.Unlock()
		clear(w.overflowed)
		return nil
	}
	for _, overflow := range l.sound(written.Family) {
		if !overflow.IsOverflow() {
			continue
		}
		held, err := w.holdsDayOf(ctx, l, overflow, written)
		if err != nil {
			return err
		}
		if held {
			w.tx.moved[overflow.Name()] = append(w.tx.moved[overflow.Name()], idsOf(entries)...)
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
func (s *Store) holdsDayOf(ctx context.Context, l layout, overflow, dated Partition) (bool, error) {
	pair := [2]Partition{overflow, dated}
	s.mu.Lock()
	check := s.overflowed[pair]
	s.mu.Unlock()
	if time.Since(check.at) <= overflowCheckMaxAge {
		return check.held, nil
	}
	if err := l.requireServing(overflow.Name()); err != nil {
		return false, err
	}
	if err := s.Refresh(ctx, overflow.Name()); err != nil {
		return false, err
	}
	span := timerange.Range{Since: dated.Day, Until: dated.Day.Add(day - time.Millisecond)}
	count, err := s.count(ctx, []string{overflow.Name()}, url.Values{"q": {timeFilter(span)}})
	if err != nil {
		return false, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.overflowed[pair] = overflowCheck{at: time.Now(), held: count > 0}
	return count > 0, nil
}
