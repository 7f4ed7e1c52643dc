package trace

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"helioscope/pipelines/event"
	"helioscope/platform/render"
)

// WriteText writes the report for a terminal, with its times in a zone.
func (r Report) WriteText(out io.Writer, zone *time.Location) error {
	// A bufio.Writer keeps its first error, so only Flush needs to be checked.
	text := bufio.NewWriter(out)
	if len(r.Requests) > 1 {
		fmt.Fprintf(text, "%d requests had this id. --since and --until choose one.\n\n", len(r.Requests))
	}
	for i, request := range r.Requests {
		if i > 0 {
			fmt.Fprintln(text)
		}
		request.writeText(text, zone)
	}
	return text.Flush()
}

func (r Request) writeText(out *bufio.Writer, zone *time.Location) {
	title := strings.Fields(render.Timestamp(r.Start, zone) + " " + r.Collection + " " + r.Fingerprint)
	fmt.Fprintln(out, render.OneLine(strings.Join(title, " ")))
	var rows [][]any
	if !r.Partial {
		rows = append(rows, r.row("whole request", r.Step))
	}
	for _, step := range r.Steps {
		rows = append(rows, r.row(step.Phase, step))
	}
	if rows != nil {
		_ = render.WriteTable(out, "PHASE SHARD NODE START MS HITS STATUS TIMELINE", rows)
	}
	for _, e := range r.Events {
		exception, _, _ := strings.Cut(e.Stack, "\n")
		line := fmt.Sprintf("  %s %s %s %s %s", render.Timestamp(e.Time, zone), e.Level, nodeOf(&e), e.Message, exception)
		fmt.Fprintln(out, render.OneLine(event.Cut(line, 400)))
	}
	fmt.Fprintln(out, render.OneLine(r.Verdict))
}

// row ends with a bar that shows when the step ran within the request.
func (r Request) row(phase string, step Step) []any {
	const width = 30
	column := func(millis int64) int { return int(min(max(millis, 0)*width/max(r.QTime, 1), width)) }
	from := min(column(step.OffsetMS), width-1)
	length := max(column(step.OffsetMS+step.QTime)-from, 1)
	bar := strings.Repeat("·", from) + strings.Repeat("█", length) + strings.Repeat("·", width-from-length)
	hits := ""
	if step.Hits != nil {
		hits = fmt.Sprint(*step.Hits)
	}
	return []any{phase, cmp.Or(step.Shard, step.Core), step.Node, fmt.Sprintf("%+d", step.OffsetMS), step.QTime, hits, step.Status, bar}
}
