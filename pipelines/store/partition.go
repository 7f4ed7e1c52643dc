package store

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"helioscope/platform/timerange"
)

// Day is the length of time that one dated partition holds.
const Day = 24 * time.Hour

const dayLayout = "20060102"

// DayOf is the start of a time's day in UTC.
func DayOf(at time.Time) time.Time { return at.UTC().Truncate(Day) }

// Partition is one collection of the store.
type Partition struct {
	Family Family
	// Day is the UTC day of its events or, for an import, of the import. The overflow, the ledger and the rejects have none.
	Day    time.Time
	Import bool
	// Generation is above 0 for a partition that takes the writes of a damaged one.
	Generation int
}

// Name is the collection's name.
func (p Partition) Name() string { return withGeneration(p.firstName(), p.Generation) }

// firstName is the name of the partition's first generation.
func (p Partition) firstName() string {
	switch {
	case p.Family == Ledger:
		return LedgerCollection
	case p.Family == Rejected:
		return RejectedCollection
	case p.IsOverflow():
		return string(p.Family) + "_overflow"
	case p.Import:
		return string(p.Family) + "_import_" + p.Day.Format(dayLayout)
	}
	return string(p.Family) + "_" + p.Day.Format(dayLayout)
}

func withGeneration(name string, generation int) string {
	if generation == 0 {
		return name
	}
	return fmt.Sprintf("%s_%d", name, generation)
}

// IsOverflow tells whether this is the partition for times that are too old or too far ahead to have a day of their own.
func (p Partition) IsOverflow() bool {
	return p.Day.IsZero() && (p.Family == Logs || p.Family == Metrics)
}

// IsImport tells whether the partition has imported events.
func (p Partition) IsImport() bool { return p.Import }

// IsDated tells whether this is the first partition of a day. No two of those overlap in time, and any others can.
func (p Partition) IsDated() bool { return !p.Import && !p.IsOverflow() && p.Generation == 0 }

// IsFresh tells whether retention has to spare the partition: a day from today on, or an import of today or yesterday.
func (p Partition) IsFresh(now time.Time) bool {
	if p.Import {
		now = now.Add(-Day)
	}
	return !p.Day.Before(DayOf(now))
}

// MayHold tells whether the partition can have events in a span of time.
func (p Partition) MayHold(span timerange.Range) bool {
	if p.Import || p.IsOverflow() {
		return true
	}
	return (span.Until.IsZero() || !p.Day.After(span.Until)) && p.Day.Add(Day).After(span.Since)
}

// OldestFirst orders partitions by day, and then by name.
func OldestFirst(a, b Partition) int {
	return cmp.Or(a.Day.Compare(b.Day), cmp.Compare(a.Name(), b.Name()))
}

// Partitions is a list of partitions.
type Partitions []Partition

// Where returns a new list of those that pass a test.
func (all Partitions) Where(test func(Partition) bool) Partitions {
	return all.Except(func(p Partition) bool { return !test(p) })
}

// Except returns a new list without those that pass a test.
func (all Partitions) Except(test func(Partition) bool) Partitions {
	return slices.DeleteFunc(slices.Clone(all), test)
}

// Names lists the collections' names.
func (all Partitions) Names() (names []string) {
	for _, p := range all {
		names = append(names, p.Name())
	}
	return names
}
