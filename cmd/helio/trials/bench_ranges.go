package trials

import (
	"cmp"
	"slices"
	"time"

	"helioscope/cmd/helio/cli"
	"helioscope/platform/settings"
)

// The limits of a load test's flags.
const (
	mostShards, mostReplicas, mostBatch = 256, 32, 100_000
	mostCombinations                    = 1000
	longestLoad                         = 24 * time.Hour
)

// ranges checks flags one after another, and keeps the first mistake.
type ranges struct{ err error }

func (r *ranges) require(ok bool, format string, args ...any) {
	if !ok && r.err == nil {
		r.err = cli.Usagef(format, args...)
	}
}

func within[T cmp.Ordered](r *ranges, flag string, value, least, most T) {
	r.require(least <= value && value <= most, "--%s is from %v to %v, not %v", flag, least, most, value)
}

// allWithin also puts the values in order, each once.
func allWithin[T cmp.Ordered](r *ranges, flag string, values *[]T, least, most T) {
	for _, value := range *values {
		within(r, flag, value, least, most)
	}
	*values = slices.Compact(slices.Sorted(slices.Values(*values)))
}

func (r *ranges) sizes(flag string, given []string, least uint64) (sizes []uint64) {
	for _, text := range given {
		size, err := settings.ParseSize(text, least)
		r.require(err == nil, "--%s has %q: %v", flag, text, err)
		sizes = append(sizes, size)
	}
	slices.Sort(sizes)
	return slices.Compact(sizes)
}

func (r *ranges) combinations(counts ...int) {
	total := 1.0
	for _, count := range counts {
		total *= float64(max(count, 1))
	}
	r.require(total <= mostCombinations, "that is %.0f combinations, and the most is %d; give fewer values", total, mostCombinations)
}
