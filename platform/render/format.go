package render

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// Count writes a whole number with commas.
func Count(value int64) string { return humanize.Comma(value) }

// Counted writes a count with its noun, as in "1 shard" or "2 shards".
func Counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprint(count, " ", noun, "s")
}

// List joins at most limit names, and says how many it has left out.
func List(names []string, limit int) string {
	if len(names) > limit {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
	}
	return strings.Join(names, ", ")
}

// Figure writes a measured number with three significant digits, or from 100 up as a whole number.
func Figure(value float64) string {
	size := math.Abs(value)
	if size >= 99.95 && size < 1e15 {
		return Count(int64(math.Round(value)))
	}
	return strconv.FormatFloat(value, 'g', 3, 64)
}

// Millis writes a length of time in the unit that suits it.
func Millis(millis int64) string {
	in := func(unitMillis float64) string {
		return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(millis)/unitMillis), ".0")
	}
	switch {
	case millis >= 3_600_000:
		return in(3_600_000) + " h"
	case millis >= 120_000:
		return in(60_000) + " min"
	case millis >= 1000:
		return in(1000) + " s"
	}
	return fmt.Sprint(millis, " ms")
}

// Percent writes a share of 1 as a percentage, with a decimal if it is under 10%.
func Percent(share float64) string {
	if share > 0 && share < 0.095 {
		return fmt.Sprintf("%.1f%%", 100*share)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// Class is a Java class without its package.
func Class(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }
