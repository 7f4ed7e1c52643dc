package trials

import (
	"cmp"
	"math"
	"slices"
	"time"

	"helioscope/cmd/helio/cli"
	"helioscope/platform/settings"
)

// Each check in this file returns a usage error or nil. A command lists its checks in cmp.Or, which returns the first error.

// The limits of a load test's flags.
const (
	maxShards       = 256
	maxReplicas     = 32
	maxBatch        = 100_000
	maxCombinations = 1000
	minDuration     = 100 * time.Millisecond
	maxDuration     = 24 * time.Hour
)

func require(ok bool, format string, args ...any) error {
	if ok {
		return nil
	}
	return cli.Usagef(format, args...)
}

func inRange[T cmp.Ordered](flag string, value, low, high T) error {
	return require(low <= value && value <= high, "--%s is from %v to %v, not %v", flag, low, high, value)
}

// listInRange checks each value of a list. It also sorts the list, and drops repeats.
func listInRange[T cmp.Ordered](flag string, values *[]T, low, high T) error {
	for _, value := range *values {
		if err := inRange(flag, value, low, high); err != nil {
			return err
		}
	}
	slices.Sort(*values)
	*values = slices.Compact(*values)
	return nil
}

// parseSizes reads texts such as 1GB into sizes, sorted and without repeats.
func parseSizes(flag string, texts []string, minSize uint64, sizes *[]uint64) error {
	for _, text := range texts {
		size, err := settings.ParseSize(text, minSize)
		if err != nil {
			return cli.Usagef("--%s has %q: %v", flag, text, err)
		}
		*sizes = append(*sizes, size)
	}
	return listInRange(flag, sizes, minSize, math.MaxUint64)
}

// fewCombinations checks the size of a matrix, given the lengths of its lists.
func fewCombinations(lengths ...int) error {
	total := 1.0
	for _, length := range lengths {
		total *= float64(max(length, 1))
	}
	return require(total <= maxCombinations, "that is %.0f combinations, and the most is %d; give fewer values", total, maxCombinations)
}
