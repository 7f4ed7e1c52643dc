package store

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"helioscope/pipelines/event"
	"helioscope/platform/timerange"
)

// Usage is the bytes of one copy of each partition's index.
type Usage map[Partition]uint64

// Total is the bytes of all partitions.
func (u Usage) Total() uint64 {
	var total uint64
	for _, size := range u {
		total += size
	}
	return total
}

// Expiry is a partition that retention deletes, with the reason.
type Expiry struct {
	Partition Partition
	Reason    string
}

// planExpiries deletes what is too old, and then the oldest until the rest fits. It never deletes today's events,
// nor an import within a day of its making, however old the file's own times. An overflow or rejects that have
// grown large go first, so that one wrong clock or one broken producer does not cost everyone their history.
func planExpiries(usage Usage, now time.Time, retentionDays int, maxSize uint64) []Expiry {
	var partitions []Partition
	for partition := range usage {
		partitions = append(partitions, partition)
	}
	slices.SortFunc(partitions, oldestFirst)
	today, total := dayOf(now), usage.Total()
	var plan []Expiry
	for _, p := range partitions {
		switch {
		case p.IsOverflow() && total > maxSize && usage[p] > maxSize/4:
			plan = append(plan, Expiry{p, "the store is over store.max_size, and times outside the window take over a quarter of that"})
		case p.Family == rejected && total > maxSize && usage[p] > maxSize/4:
			plan = append(plan, Expiry{p, "the store is over store.max_size, and rejects take over a quarter of that"})
		case p.Day.IsZero(), p.isFresh(now):
			continue
		case p.Day.Before(today.AddDate(0, 0, -retentionDays)):
			plan = append(plan, Expiry{p, fmt.Sprintf("it is older than store.retention_days, %d", retentionDays)})
		case total > maxSize:
			plan = append(plan, Expiry{p, fmt.Sprintf("the store has %s, over store.max_size of %s", humanize.Bytes(total), humanize.Bytes(maxSize))})
		default:
			continue
		}
		total -= usage[p]
	}
	return plan
}

// Expire applies retention, and returns what it deleted and what is left. Each deletion is itself logged as an
// event, and the ledger learns of the events first, so that they count as expired and not as missing.
func (s *Store) Expire(ctx context.Context) ([]Expiry, Usage, error) {
	// A damaged generation of the ledger must not stop retention.
	ctx, _ = AllowUnread(ctx)
	l, err := s.readLayout(ctx)
	if err != nil {
		return nil, nil, err
	}
	// One damaged partition must not keep the others from going.
	usage, failures := s.usage(ctx, l)
	var done []Expiry
	for _, expiry := range append(s.outdated(l), planExpiries(usage, s.Now(), s.config.RetentionDays, s.config.MaxSize)...) {
		if err := s.expirePartition(ctx, l, expiry); err != nil {
			failures = errors.Join(failures, fmt.Errorf("delete %s: %w", expiry.Partition.Name(), err))
			continue
		}
		delete(usage, expiry.Partition)
		done = append(done, expiry)
	}
	l, err = s.currentLayout(ctx)
	if err == nil {
		err = s.expireByArrival(ctx, l)
	}
	return done, usage, errors.Join(failures, err)
}

func (s *Store) usage(ctx context.Context, l layout) (usage Usage, failures error) {
	usage = Usage{}
	for _, partition := range l.counted() {
		size, err := s.sizeOf(ctx, l, partition)
		usage[partition] = size
		failures = errors.Join(failures, err)
	}
	return usage, failures
}

// lastChance is the oldest day that is kept though it cannot be read. It has had a day to recover, and after that the
// ledger has forgotten its time anyway.
func (s *Store) lastChance() time.Time {
	return dayOf(s.Now()).AddDate(0, 0, -s.config.RetentionDays-1)
}

// outdated are the days that are damaged or set aside, and too old to be worth mending.
func (s *Store) outdated(l layout) []Expiry {
	var plan []Expiry
	for _, p := range slices.Concat(l.partitions(Logs), l.partitions(Metrics)) {
		if l.isOutOfUse(p.Name()) && !p.IsOverflow() && p.Day.Before(s.lastChance()) {
			plan = append(plan, Expiry{p, fmt.Sprintf("it is out of use, and older than store.retention_days, %d", s.config.RetentionDays)})
		}
	}
	return plan
}

func (s *Store) expirePartition(ctx context.Context, l layout, expiry Expiry) error {
	p := expiry.Partition
	if p.Family == rejected {
		return s.expireRejects(ctx, expiry)
	}
	if err := l.requireServing(p.Name()); err != nil {
		if p.IsOverflow() || !p.Day.Before(s.lastChance()) {
			return err
		}
		return s.deletePartition(ctx, p, func() {})
	}
	expired, err := s.findExpired(ctx, p, "")
	if err != nil {
		return err
	}
	count, err := s.count(ctx, []string{p.Name()}, url.Values{"q": {"*:*"}})
	if err != nil {
		return err
	}
	// On a full disk this fails, and it is the deletion that makes room. It is written again after that.
	_ = s.recordExpired(ctx, expired)
	if err := s.deletePartition(ctx, p, func() {
		// A backlog may have added events since.
		latest, err := s.findExpired(ctx, p, "")
		if err == nil {
			expired = latest
		}
	}); err != nil {
		return err
	}
	level := "WARN"
	if !p.IsOverflow() && !p.Day.After(s.lastChance()) {
		level = "INFO"
	}
	err = s.logNotice(ctx, level, p.Name(), fmt.Sprintf("Deleted %s with its %d documents, because %s", p.Name(), count, expiry.Reason))
	return errors.Join(s.recordExpired(ctx, expired), err)
}

func (s *Store) expireRejects(ctx context.Context, expiry Expiry) error {
	name := expiry.Partition.Name()
	count, err := s.count(ctx, []string{name}, url.Values{"q": {"*:*"}})
	if err != nil || count == 0 {
		return err
	}
	if err := s.delete(ctx, name, object{"query": "*:*"}); err != nil {
		return err
	}
	return s.logNotice(ctx, "WARN", name, fmt.Sprintf("Deleted the %d rejects, because %s", count, expiry.Reason))
}

// logNotice stores an event about a part of the store. It may use the disk's reserve.
func (s *Store) logNotice(ctx context.Context, level, part, message string) error {
	l, err := s.currentLayout(ctx)
	if err != nil {
		return err
	}
	notice := event.Event{
		ID: "retention/" + part + "/" + timerange.Format(s.Now()), Time: s.Now(), Level: level, Message: message,
		Origin: "meta", Source: "other", Logger: "helio.retention", Kind: "retention",
	}
	tx := s.Begin()
	if _, err := tx.add(ctx, l, &Batch{Via: "retention", Events: []event.Event{notice}}); err != nil {
		return err
	}
	return tx.Commit(ctx)
}

// findExpired accounts for the numbered events of a partition that match a filter.
func (s *Store) findExpired(ctx context.Context, p Partition, filter string) ([]Absence, error) {
	if p.Family != Logs || p.Import {
		return nil, nil
	}
	collections := []string{p.Name()}
	if err := s.Refresh(ctx, collections...); err != nil {
		return nil, err
	}
	streams, err := s.storedStreams(ctx, collections, filter)
	if err != nil {
		return nil, err
	}
	var expired []Absence
	for _, stream := range streams {
		absences, err := s.Absences(ctx, stream.ID, stream.InSpan)
		if err != nil {
			return nil, err
		}
		delete(absences, Expired)
		found, err := s.census(collections, stream.ID, filter).Find(ctx, stream.InSpan, absences.All())
		if err != nil {
			return nil, err
		}
		expired = append(expired, Absence{Expired, stream.ID, stream.Producer, p.Day, found.Present})
	}
	return expired, nil
}

func (s *Store) recordExpired(ctx context.Context, expired []Absence) error {
	return s.writeLedger(ctx, expired, nil, 0)
}

// expireByArrival ages the collections that have no day of their own.
func (s *Store) expireByArrival(ctx context.Context, l layout) error {
	// A day more than the logs, so that the ledger covers all of them.
	cutoff := s.lastChance()
	old := fmt.Sprintf("+received:[* TO %s}", timerange.Format(cutoff))
	before := map[string]func() error{
		ledgerCollection:   func() error { return s.foldLedger(ctx, old, cutoff) },
		rejectedCollection: func() error { return nil },
	}
	for _, overflow := range slices.Concat(l.sound(Logs), l.sound(Metrics)) {
		if overflow.IsOverflow() {
			before[overflow.Name()] = func() error {
				expired, err := s.findExpired(ctx, overflow, old)
				return errors.Join(err, s.recordExpired(ctx, expired))
			}
		}
	}
	for collection, prepare := range before {
		found, err := selectFrom[struct{}](ctx, s, collection, url.Values{"q": {old}, "rows": {"0"}})
		if err == nil && found.NumFound > 0 {
			if err = prepare(); err == nil {
				err = s.delete(ctx, collection, object{"query": old})
			}
		}
		if err != nil {
			return fmt.Errorf("expire from %s: %w", collection, err)
		}
	}
	return nil
}

// foldLedger sums up each stream's old entries in one, which says that everything up to them has expired.
func (s *Store) foldLedger(ctx context.Context, old string, cutoff time.Time) error {
	found, err := facet[struct {
		Streams buckets[struct {
			Val string
			producerFacets
			Sent int64
		}]
	}](ctx, s, []string{ledgerCollection}, isHeartbeat+" "+old, byStream(object{"sent": "max(sent_seq)"}))
	if err != nil {
		return err
	}
	var folded []Absence
	for _, stream := range found.Streams.Buckets {
		folded = append(folded, Absence{Expired, stream.Val, stream.producer(), cutoff, []event.Range{{First: 1, Last: stream.Sent}}})
	}
	return s.writeLedger(ctx, folded, nil, 0)
}
