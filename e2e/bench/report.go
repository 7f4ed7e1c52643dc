package main

import (
	"fmt"
	"log"
	"strings"
)

// row is one line of the table of results. With no target it is only a figure.
type row struct {
	measure, ours, theirs, result string
	target                        string
	met                           bool
}

func (r row) verdict() string {
	switch {
	case r.target == "":
		return ""
	case r.met:
		return "met"
	default:
		return "**missed**"
	}
}

func (b *bench) report(r row) {
	line := "| " + strings.Join([]string{r.measure, r.ours, r.theirs, r.result, r.target, r.verdict()}, " | ") + " |"
	b.rows = append(b.rows, line)
	log.Print(line)
}

// reportFigure adds a row that has neither a rival nor a target.
func (b *bench) reportFigure(measure, format string, args ...any) {
	b.report(row{measure: measure, ours: fmt.Sprintf(format, args...)})
}

// reportRatio adds a row for ours over theirs, if both were measured.
func (b *bench) reportRatio(measure, unit string, ours, theirs, maxRatio float64) {
	if ours > 0 && theirs > 0 {
		b.report(row{
			measure: measure,
			ours:    fmt.Sprintf("%.1f %s", ours, unit),
			theirs:  fmt.Sprintf("%.1f %s", theirs, unit),
			result:  fmt.Sprintf("%.3g×", ours/theirs),
			target:  fmt.Sprintf("at most %g×", maxRatio), met: ours/theirs <= maxRatio,
		})
	}
}
