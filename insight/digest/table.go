package digest

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// table keeps the heaviest of any number of keys in bounded memory, as Misra and Gries do. When it is full it drops
// the lighter half. So no key's weight is ever short by more than all weight over half the capacity.
type table[Value any] struct {
	capacity int
	rows     map[string]*row[Value]
	// floor is the most that a key which is not in the table can have weighed.
	floor   float64
	dropped bool
	// alsoKept are other figures whose greatest rows stay, however light they are.
	alsoKept []func(*Value) float64
}

type row[Value any] struct {
	key    string
	weight float64
	// missed is the most weight that it can have had before it came in, and exact says that it had no events.
	missed float64
	exact  bool
	value  Value
}

func newTable[Value any](capacity int) *table[Value] {
	return &table[Value]{capacity: capacity, rows: map[string]*row[Value]{}}
}

func (t *table[Value]) add(key string, weight float64) *Value {
	r := t.rows[key]
	if r == nil {
		if len(t.rows) >= t.capacity {
			t.dropLighterHalf()
		}
		r = &row[Value]{key: strings.Clone(key), missed: t.floor, exact: !t.dropped}
		t.rows[r.key] = r
	}
	r.weight += weight
	return &r.value
}

func (t *table[Value]) dropLighterHalf() {
	lighter := t.sorted(func(r *row[Value]) float64 { return r.weight + r.missed })[t.capacity/2:]
	for _, figure := range t.alsoKept {
		lighter = sortedBy(lighter, func(r *row[Value]) float64 { return figure(&r.value) })[t.capacity/10:]
	}
	for _, r := range lighter {
		t.floor = max(t.floor, r.weight+r.missed)
		delete(t.rows, r.key)
	}
	t.dropped = true
}

// sorted lists the rows with the greatest first, and equal ones by key.
func (t *table[Value]) sorted(by func(*row[Value]) float64) []*row[Value] {
	return sortedBy(slices.SortedFunc(maps.Values(t.rows), func(a, b *row[Value]) int { return strings.Compare(a.key, b.key) }), by)
}

// sortedBy lists rows with the greatest first. Equal ones keep their order.
func sortedBy[Value any](rows []*row[Value], by func(*row[Value]) float64) []*row[Value] {
	type scored struct {
		score float64
		place int
	}
	scores := make([]scored, len(rows))
	for i, r := range rows {
		scores[i] = scored{by(r), i}
	}
	slices.SortFunc(scores, func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), a.place-b.place) })
	sorted := make([]*row[Value], len(rows))
	for i, s := range scores {
		sorted[i] = rows[s.place]
	}
	return sorted
}

func byWeight[Value any](r *row[Value]) float64 { return r.weight }
