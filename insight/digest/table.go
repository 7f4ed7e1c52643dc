package digest

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// table keeps the heaviest of any number of keys in bounded memory, in the manner of the Misra-Gries summary. When it is full
// it drops the lighter half, so the weight of a key is never short by more than the total weight divided by half the capacity.
type table[Value any] struct {
	capacity int
	rows     map[string]*row[Value]
	// floor is the most that a key which is not in the table can have weighed.
	floor   float64
	dropped bool
	// alsoKept are other figures. The rows in which one of them is greatest are not dropped, however light they are.
	alsoKept []func(*Value) float64
}

type row[Value any] struct {
	key    string
	weight float64
	// missed is the most weight that the key can have had before this row was made.
	missed float64
	// exact is true if the row was made before any was dropped, and so has all the key's events.
	exact bool
	value Value
	// score and position are sortedBy's working space.
	score    float64
	position int
}

func newTable[Value any](capacity int) *table[Value] {
	return &table[Value]{capacity: capacity, rows: map[string]*row[Value]{}}
}

// add adds weight to a key, and returns its value for the caller to update.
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
	byKey := slices.SortedFunc(maps.Values(t.rows), func(a, b *row[Value]) int { return strings.Compare(a.key, b.key) })
	return sortedBy(byKey, by)
}

// sortedBy sorts rows in place with the greatest first, and returns them. Equal ones keep their order.
func sortedBy[Value any](rows []*row[Value], by func(*row[Value]) float64) []*row[Value] {
	// A score can be a percentile, which is too costly to work out for each comparison.
	for i, r := range rows {
		r.score, r.position = by(r), i
	}
	slices.SortFunc(rows, func(a, b *row[Value]) int { return cmp.Or(cmp.Compare(b.score, a.score), a.position-b.position) })
	return rows
}

func (t *table[Value]) byWeight() []*row[Value] {
	return t.sorted(func(r *row[Value]) float64 { return r.weight })
}
