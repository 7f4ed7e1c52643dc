// Package retention takes data out of the store: what is too old, what does not fit, and what is damaged.
package retention

import (
	"context"
	"errors"
	"fmt"
	"time"

	"helioscope/pipelines/ledger"
	"helioscope/pipelines/store"
	"helioscope/pipelines/store/writing"
	"helioscope/platform/timerange"
)

// sweep is one run of Expire.
type sweep struct {
	*writing.Writer
	policy
	ledger ledger.Ledger
}

// Expire applies retention as of now, and returns what it deleted and what is left. Each deletion is itself logged as
// an event, and the ledger learns of the events first, so that they count as expired and not as missing.
func Expire(ctx context.Context, writer *writing.Writer, now time.Time) ([]Expiry, Usage, error) {
	config := writer.Store.Config
	s := sweep{writer, policy{now, config.RetentionDays, config.MaxSize}, ledger.New(writer.Store)}
	// A damaged generation of the ledger must not stop retention.
	ctx = store.AllowUnread(ctx)
	l, err := s.Store.ReadLayout(ctx)
	if err != nil {
		return nil, nil, err
	}
	// Failures are collected, because one damaged partition must not keep the others from going.
	var failures error
	usage := Usage{}
	for _, partition := range l.Sized() {
		usage[partition], err = s.Catalog.Size(ctx, l, partition)
		failures = errors.Join(failures, err)
	}
	var done []Expiry
	for _, expiry := range append(s.outdated(l), s.plan(usage)...) {
		if err := s.expirePartition(ctx, l, expiry); err != nil {
			failures = errors.Join(failures, fmt.Errorf("delete %s: %w", expiry.Partition.Name(), err))
			continue
		}
		delete(usage, expiry.Partition)
		done = append(done, expiry)
	}
	return done, usage, errors.Join(failures, s.expireByArrival(ctx))
}

func (s sweep) expirePartition(ctx context.Context, l store.Layout, expiry Expiry) error {
	p, name := expiry.Partition, expiry.Partition.Name()
	if p.Family == store.Rejected {
		return s.expireRejects(ctx, name, expiry.Reason)
	}
	if err := l.RequireServing(name); err != nil {
		if p.IsOverflow() || !p.Day.Before(s.graceDay()) {
			return err
		}
		return s.Catalog.Delete(ctx, p, func() {})
	}
	expired, err := s.ledger.FindExpiring(ctx, p, "")
	if err != nil {
		return err
	}
	count, err := s.Store.View(name).Count(ctx, "*:*")
	if err != nil {
		return err
	}
	// On a full disk this fails, and it is the deletion that makes room. It is written again after that.
	_ = s.ledger.Record(ctx, expired, time.Now())
	err = s.Catalog.Delete(ctx, p, func() {
		// A backlog may have added events since.
		latest, err := s.ledger.FindExpiring(ctx, p, "")
		if err == nil {
			expired = latest
		}
	})
	if err != nil {
		return err
	}
	// Deleting a day at the end of its retention is routine. Anything else goes early, for want of space.
	level := "WARN"
	if !p.IsOverflow() && !p.Day.After(s.graceDay()) {
		level = "INFO"
	}
	err = s.LogNotice(ctx, level, name, fmt.Sprintf("Deleted %s with its %d documents, because %s", name, count, expiry.Reason))
	return errors.Join(s.ledger.Record(ctx, expired, time.Now()), err)
}

func (s sweep) expireRejects(ctx context.Context, name, reason string) error {
	rejects := s.Store.View(name)
	count, err := rejects.Count(ctx, "*:*")
	if err != nil {
		return err
	}
	if count == 0 {
		return nil
	}
	if err := rejects.Delete(ctx, store.Object{"query": "*:*"}); err != nil {
		return err
	}
	return s.LogNotice(ctx, "WARN", name, fmt.Sprintf("Deleted the %d rejects, because %s", count, reason))
}

// expireByArrival deletes old documents from the collections that have no day of their own.
func (s sweep) expireByArrival(ctx context.Context) error {
	l, err := s.Store.Layout(ctx)
	if err != nil {
		return err
	}
	// A collection that cannot serve must not keep the old documents of the others from going.
	var failures error
	for _, p := range l.Sized().Where(func(p store.Partition) bool { return p.Day.IsZero() }) {
		if err := s.expireOldArrivals(ctx, p); err != nil {
			failures = errors.Join(failures, fmt.Errorf("expire from %s: %w", p.Name(), err))
		}
	}
	return failures
}

func (s sweep) expireOldArrivals(ctx context.Context, p store.Partition) error {
	// They are kept a day longer than the logs, so that the ledger covers all of those.
	old := fmt.Sprintf("+received:[* TO %s}", timerange.Format(s.graceDay()))
	view, err := s.Store.Serving(ctx, p.Name())
	if err != nil {
		return err
	}
	count, err := view.Count(ctx, old)
	if err != nil {
		return err
	}
	if count == 0 {
		return nil
	}
	var expired ledger.Update
	if p.Family == store.Ledger {
		expired, err = s.ledger.Summarize(ctx, old, s.graceDay())
	} else {
		expired, err = s.ledger.FindExpiring(ctx, p, old)
	}
	if err != nil {
		return err
	}
	if err := s.ledger.Record(ctx, expired, time.Now()); err != nil {
		return err
	}
	return view.Delete(ctx, store.Object{"query": old})
}
