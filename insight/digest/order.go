package digest

import (
	"fmt"
	"slices"
	"strings"
)

// Order is a figure that queries can be ranked by, the greatest first. The zero Order is their total time.
type Order struct{ index int }

type ranking struct {
	// name is the figure's key in JSON.
	name, title string
	figure      func(*queryTally) float64
}

var rankings = []ranking{
	{"total_ms", "total time", func(t *queryTally) float64 { return t.total }},
	{"count", "count", countOf},
	{"errors", "errors", errorsOf},
	{"p50_ms", "p50", func(t *queryTally) float64 { return float64(t.percentile(50)) }},
	{"p95_ms", "p95", func(t *queryTally) float64 { return float64(t.percentile(95)) }},
	{"p99_ms", "p99", func(t *queryTally) float64 { return float64(t.percentile(99)) }},
	{"max_ms", "longest time", func(t *queryTally) float64 { return t.max }},
	{"mean_hits", "mean hits", (*queryTally).meanHits},
	{"zero_hit_share", "share with no hits", (*queryTally).zeroHitShare},
}

func countOf(t *queryTally) float64 { return float64(t.count) }

func errorsOf(t *queryTally) float64 { return float64(t.errors) }

// OrderNames lists what ParseOrder takes.
func OrderNames() string {
	names := make([]string, len(rankings))
	for i, r := range rankings {
		names[i] = r.name
	}
	return strings.Join(names, ", ")
}

// ParseOrder reads the JSON key of a query's figure. "" is the total time.
func ParseOrder(name string) (Order, error) {
	if name == "" {
		return Order{}, nil
	}
	index := slices.IndexFunc(rankings, func(r ranking) bool { return r.name == name })
	if index < 0 {
		return Order{}, fmt.Errorf("sort is one of %s, and not %.40q", OrderNames(), name)
	}
	return Order{index}, nil
}

// Title names the figure in words.
func (o Order) Title() string { return rankings[o.index].title }

// MarshalText gives the name that ParseOrder reads.
func (o Order) MarshalText() ([]byte, error) { return []byte(rankings[o.index].name), nil }

// UnmarshalText is ParseOrder.
func (o *Order) UnmarshalText(name []byte) (err error) {
	*o, err = ParseOrder(string(name))
	return err
}

// rank sorts all fingerprints by the figure. Of two with the same figure, the one with more total time is first.
func (o Order) rank(fingerprints *table[queryTally]) []*row[queryTally] {
	return sortedBy(fingerprints.byWeight(), func(r *row[queryTally]) float64 { return rankings[o.index].figure(&r.value) })
}
