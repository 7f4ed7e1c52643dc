package retention

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"helioscope/pipelines/store"
)

// Usage is the bytes of one copy of each partition's index.
type Usage map[store.Partition]uint64

// Total is the bytes of all partitions.
func (u Usage) Total() (total uint64) {
	for _, size := range u {
		total += size
	}
	return total
}

// Expiry is a partition that retention deletes, with the reason.
type Expiry struct {
	Partition store.Partition
	Reason    string
}

// policy decides what to delete at one moment. It reads and changes nothing.
type policy struct {
	now     time.Time
	days    int
	maxSize uint64
}

func (p policy) oldestKeptDay() time.Time { return store.DayOf(p.now).AddDate(0, 0, -p.days) }

// graceDay is the oldest day that is kept while it cannot be read. It has a day to recover, and after that the ledger
// has forgotten its time anyway.
func (p policy) graceDay() time.Time { return p.oldestKeptDay().Add(-store.Day) }

// plan deletes what is too old, and then the oldest until the rest fits. It never deletes today's events,
// nor an import within a day of its making, however old the file's own times. An overflow or rejects that have
// grown large go first, so that one wrong clock or one broken producer does not cost everyone their history.
func (p policy) plan(usage Usage) (plan []Expiry) {
	total := usage.Total()
	for _, partition := range slices.SortedFunc(maps.Keys(usage), store.OldestFirst) {
		isOversized := total > p.maxSize && usage[partition] > p.maxSize/4
		var reason string
		switch {
		case partition.IsOverflow() && isOversized:
			reason = "the store is over store.max_size, and times outside the window take over a quarter of that"
		case partition.Family == store.Rejected && isOversized:
			reason = "the store is over store.max_size, and rejects take over a quarter of that"
		case partition.Day.IsZero(), partition.IsFresh(p.now):
			continue
		case partition.Day.Before(p.oldestKeptDay()):
			reason = fmt.Sprintf("it is older than store.retention_days, %d", p.days)
		case total > p.maxSize:
			reason = fmt.Sprintf("the store has %s, over store.max_size of %s", humanize.Bytes(total), humanize.Bytes(p.maxSize))
		default:
			continue
		}
		plan = append(plan, Expiry{partition, reason})
		total -= usage[partition]
	}
	return plan
}

// outdated lists the days that are damaged or set aside, and too old to be worth mending.
func (p policy) outdated(l store.Layout) (plan []Expiry) {
	for _, partition := range slices.Concat(l.Partitions(store.Logs), l.Partitions(store.Metrics)) {
		if l.IsOutOfUse(partition.Name()) && !partition.IsOverflow() && partition.Day.Before(p.graceDay()) {
			plan = append(plan, Expiry{partition, fmt.Sprintf("it is out of use, and older than store.retention_days, %d", p.days)})
		}
	}
	return plan
}
