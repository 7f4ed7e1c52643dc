package investigate

import (
	"errors"
	"fmt"
	"strings"

	"helioscope/cmd/helio/cli"
	"helioscope/insight/digest"
	"helioscope/pipelines/event"
	"helioscope/platform/render"
)

const examplesShown = 3

func printDigest(r digest.Report, times *cli.SpanFlags) error {
	t := r.Totals
	if !r.Since.IsZero() {
		fmt.Printf("%s to %s\n", times.Show(r.Since), times.Show(r.Until))
	}
	fmt.Printf("%s queries in %s: p50 %s, p95 %s, p99 %s, %s failed. Not counted: %s requests to shards, %s copies in the slow log.\n",
		render.Count(t.Queries), render.Millis(t.TotalMS), render.Millis(t.P50MS), render.Millis(t.P95MS), render.Millis(t.P99MS),
		render.Count(t.Failed), render.Count(t.ShardRequests), render.Count(t.SlowCopies))
	for _, text := range r.Notes {
		fmt.Println(text)
	}
	err := errors.Join(printQueries(r, times), printFilters(r), printFailures("Errors, by root cause"+r.Shortfall("errors"), r.Errors))
	if r.Comparison == nil {
		return err
	}
	newErrors := "Errors that the baseline did not have" + r.Comparison.NewErrorsShortfall()
	return errors.Join(err, printChanges(r), printFailures(newErrors, r.Comparison.NewErrors))
}

func printSection(title, headings string, rows [][]any) error {
	if rows == nil {
		return nil
	}
	fmt.Printf("\n%s\n", title)
	return cli.PrintTable(headings, rows)
}

func printQueries(r digest.Report, times *cli.SpanFlags) error {
	var rows [][]any
	for i, q := range r.Queries {
		count := render.Count(q.Count)
		if !q.Exact {
			count += "+"
		}
		rows = append(rows, []any{
			i + 1, render.Millis(q.TotalMS), render.Percent(q.Share), count, q.P50MS, q.P95MS, q.P99MS, render.Count(int64(q.MeanHits + 0.5)), render.Percent(q.ZeroHitShare), q.Errors, q.Fingerprint,
		})
	}
	title := fmt.Sprintf("Queries, by %s (%d of %d fingerprints; percentiles in ms)", r.Sort.Title(), len(rows), r.Totals.Fingerprints)
	err := printSection(title, "# TIME SHARE COUNT P50 P95 P99 HITS NO-HITS ERRORS FINGERPRINT", rows)
	for i, q := range r.Queries[:min(examplesShown, len(r.Queries))] {
		fmt.Printf("\nThe slowest of #%d, at %s:\n  %s\n", i+1, times.Show(q.Example.Time), cli.OneLine(event.Cut(q.Example.Message, 600)))
	}
	return err
}

func printFilters(r digest.Report) error {
	var rows [][]any
	for i, f := range r.Filters {
		rows = append(rows, []any{i + 1, render.Count(f.Count), render.Count(f.Distinct), render.Percent(f.RepeatShare), render.Millis(f.TotalMS), f.Fingerprint})
	}
	err := printSection("Filters, the least repeated first"+r.Shortfall("filters"), "# USES VALUES REPEATS TIME FILTER", rows)
	for i, f := range r.Filters {
		if f.Advice != "" {
			fmt.Printf("\nFilter #%d: %s\n", i+1, strings.Replace(cli.OneLine(f.Advice), ": fq=", ":\n  fq=", 1))
		}
	}
	return err
}

func printFailures(title string, failures []digest.Failure) error {
	var rows [][]any
	for _, f := range failures {
		rows = append(rows, []any{render.Count(f.Count), f.Side, strings.Trim(render.Class(f.RootCause)+": "+f.Reason, ": ")})
	}
	return printSection(title, "COUNT SIDE CAUSE", rows)
}

func printChanges(r digest.Report) error {
	c := r.Comparison
	var rows [][]any
	for _, change := range c.Changes {
		before, after := change.Before, change.After
		rows = append(rows, []any{
			render.Millis(int64(before.MSPerMinute)) + " -> " + render.Millis(int64(after.MSPerMinute)), fmt.Sprintf("%.1f -> %.1f", before.PerMinute, after.PerMinute),
			fmt.Sprint(before.P95MS, " -> ", after.P95MS), change.Fingerprint,
		})
	}
	title := fmt.Sprintf("Against the baseline, of %s queries with p95 %s", render.Count(c.Totals.Queries), render.Millis(c.Totals.P95MS))
	return printSection(title+r.Shortfall("changes"), "TIME/MIN QUERIES/MIN P95 FINGERPRINT", rows)
}
