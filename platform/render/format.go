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

// Counted writes a count with its noun.
func Counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprint(count, " ", noun, "s")
}

// Figure writes a measured number to three digits, or to all those before its point.
func Figure(value float64) string {
	size := math.Abs(value)
	if size >= 99.95 && size < 1e15 {
		return Count(int64(math.Round(value)))
	}
	return strconv.FormatFloat(value, 'g', 3, 64)
}

// Millis writes a length of time in the unit that suits it.
func Millis(millis int64) string {
	for _, unit := range []struct {
		from, millis int64
		name         string
	}{{3_600_000, 3_600_000, "h"}, {120_000, 60_000, "min"}, {1000, 1000, "s"}} {
		if millis >= unit.from {
			return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(millis)/float64(unit.millis)), ".0") + " " + unit.name
		}
	}
	return fmt.Sprint(millis, " ms")
}

// Percent writes a share.
func Percent(share float64) string {
	if share > 0 && share < 0.095 {
		return fmt.Sprintf("%.1f%%", 100*share)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// Class is a Java class without its package.
func Class(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }
