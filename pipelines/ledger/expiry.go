package ledger

import (
	"context"
	"time"

	"helioscope/pipelines/event"
	"helioscope/pipelines/store"
)

// FindExpiring returns the update that accounts for those of a partition's events that match a filter, as expired.
// Retention records it before it deletes them.
func (l Ledger) FindExpiring(ctx context.Context, p store.Partition, filter string) (update Update, _ error) {
	if p.Family != store.Logs || p.Import {
		return update, nil
	}
	view := l.store.View(p.Name())
	if err := view.Refresh(ctx); err != nil {
		return update, err
	}
	runs, err := storedRuns(ctx, view, filter)
	if err != nil {
		return update, err
	}
	for _, r := range runs {
		absent, err := l.absences(ctx, r.ID, r.InSpan)
		if err != nil {
			return update, err
		}
		delete(absent, Expired)
		var found presence
		if err := newSeqIndex(view, r.ID, filter).find(ctx, r.InSpan, absent.all(), &found); err != nil {
			return update, err
		}
		update.Absences = append(update.Absences, Absence{Expired, r.ID, r.Producer, p.Day, found.present})
	}
	return update, nil
}

// Summarize returns the update that takes the place of the ledger's own entries that match a filter. For each stream,
// it says that everything that was sent by then has expired.
func (l Ledger) Summarize(ctx context.Context, filter string, cutoff time.Time) (update Update, _ error) {
	type bucket struct {
		streamBucket
		Sent int64
	}
	view := l.store.View(store.LedgerCollection)
	streams, err := byStream[bucket](ctx, view, isHeartbeat+" "+filter, store.Object{"sent": "max(sent_seq)"})
	for _, stream := range streams {
		sent := []event.Range{{First: 1, Last: stream.Sent}}
		update.Absences = append(update.Absences, Absence{Expired, stream.Val, stream.producer(), cutoff, sent})
	}
	return update, err
}
