package loadtest

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"helioscope/lab/loadtest/usage"
	"helioscope/platform/render"
)

// Table is results as text, for a terminal or a page.
type Table struct {
	Headings []string
	Rows     [][]string
}

// entry is one figure of a row. With no heading it is only in the CSV.
type entry struct {
	column, heading string
	value           any
	shown           string
}

func count(column, heading string, value int) entry {
	if value == 0 {
		return entry{column, heading, "", ""}
	}
	return entry{column, heading, value, fmt.Sprint(value)}
}

func figure(column, heading string, value float64) entry {
	return entry{column, heading, value, render.Figure(value)}
}

func megabytes(column, heading string, bytes uint64) entry {
	if bytes == 0 {
		return entry{column, heading, "", ""}
	}
	return entry{column, heading, float64(bytes) / 1e6, humanize.Bytes(bytes)}
}

func word(column, heading, text string) entry { return entry{column, heading, text, text} }

func spent(u usage.Usage, limit usage.Bottleneck) []entry {
	share := func(column, heading string, value float64) entry {
		if !u.Measured {
			return entry{column, heading, "", ""}
		}
		return entry{column, heading, 100 * value, render.Percent(value)}
	}
	return []entry{
		share("cpu_percent", "CPU", u.CPU), share("gc_percent", "GC", u.GC), share("disk_percent", "Disk", u.Disk), word("bottleneck", "Bottleneck", limit.Name),
	}
}

func (r *Run) rows() (rows [][]entry) {
	for _, c := range r.Cells {
		verdict := map[bool]string{true: "ok", false: "WRONG"}[c.CountOK]
		if c.Partial {
			verdict += ", partial"
		}
		rows = append(rows, append([]entry{
			count("shards", "Shards", c.Shards), count("replicas", "Replicas", c.Replicas), count("threads", "Threads", c.Threads), count("batch", "Batch", c.Batch),
			figure("docs_per_second", "Docs/s", c.PerSecond), figure("ceiling_per_second", "Ceiling", c.Ceiling), figure("documents", "Docs", float64(c.Documents)),
			figure("seconds", "", c.Seconds), figure("errors", "Errors", float64(c.Errors)), word("count", "Count", verdict),
		}, spent(c.Usage, c.Bottleneck)...))
	}
	for _, sweep := range r.Sweeps {
		for _, s := range sweep.Steps {
			rate, setup := figure("rate", "Rate", s.Rate), sweep.Setup
			if s.Rate == 0 {
				rate = count("rate", "Rate", 0)
			}
			rows = append(rows, append([]entry{
				megabytes("heap_mb", "Heap", setup.Heap), count("shards", "Shards", setup.Shards), count("cores", "Cores", setup.Cores),
				megabytes("page_cache_mb", "Cache", setup.PageCache), rate, count("concurrency", "Clients", s.Concurrency),
				figure("queries_per_second", "Queries/s", s.PerSecond), figure("mean_ms", "", s.MeanMS),
				figure("p50_ms", "p50/ms", s.P50MS), figure("p95_ms", "p95/ms", s.P95MS), figure("p99_ms", "p99/ms", s.P99MS),
				figure("errors", "Errors", float64(s.Errors)), word("verdict", "Verdict", s.Verdict()), figure("highest_rate", "", sweep.Highest),
			}, spent(s.Usage, s.Bottleneck)...))
		}
	}
	return rows
}

// Table has a row for each cell or step.
func (r *Run) Table() Table { return tableOf(r.rows()) }

// tableOf leaves out the columns that are empty.
func tableOf(rows [][]entry) (t Table) {
	t.Rows = make([][]string, len(rows))
	for column := 0; len(rows) > 0 && column < len(rows[0]); column++ {
		heading := rows[0][column].heading
		if heading != "" && slices.ContainsFunc(rows, func(row []entry) bool { return row[column].shown != "" }) {
			t.Headings = append(t.Headings, heading)
			for i, row := range rows {
				t.Rows[i] = append(t.Rows[i], row[column].shown)
			}
		}
	}
	return t
}

// WriteCSV writes every figure of the table.
func (r *Run) WriteCSV(out io.Writer) error { return writeCSV(out, r.rows()) }

// Settled is the CSV without the steps whose latency says nothing of the cluster: unstable, failing and partial ones.
func (r *Run) Settled() (csv string, leftOut int, _ error) {
	all := r.rows()
	rows := slices.DeleteFunc(slices.Clone(all), func(row []entry) bool {
		return slices.ContainsFunc(row, func(e entry) bool { return e.column == "verdict" && e.shown != "ok" && e.shown != "slow" })
	})
	if len(rows) == 0 {
		return "", len(all), fmt.Errorf("%s has no stable step; run it again with lower --rates", r.ID)
	}
	var out strings.Builder
	err := writeCSV(&out, rows)
	return out.String(), len(all) - len(rows), err
}

func writeCSV(out io.Writer, rows [][]entry) error {
	if len(rows) == 0 {
		return nil
	}
	var columns []string
	for _, e := range rows[0] {
		columns = append(columns, e.column)
	}
	sheet := render.NewSheet(out, columns)
	for _, row := range rows {
		var values []any
		for _, e := range row {
			values = append(values, e.value)
		}
		sheet.Add(values...)
	}
	return sheet.Close()
}
