package loadtest

import (
	"fmt"
	"io"
	"slices"

	"github.com/dustin/go-humanize"

	"helioscope/lab/loadtest/usage"
	"helioscope/platform/render"
)

// row is one cell or step of the results. All rows of a table have the same fields.
type row []field

// field is one figure of a row. The CSV has its value under its column, and people see its text under its heading.
// A field without a heading is only in the CSV.
type field struct {
	column, heading string
	value           any
	text            string
}

// onlyIf empties the field unless its figure is known.
func (f field) onlyIf(known bool) field {
	if !known {
		f.value, f.text = "", ""
	}
	return f
}

func textField(column, heading, text string) field { return field{column, heading, text, text} }

func numberField(column, heading string, value float64) field {
	return field{column, heading, value, render.Figure(value)}
}

func countField(column, heading string, value int) field {
	return textField(column, heading, fmt.Sprint(value)).onlyIf(value != 0)
}

func megabytesField(column, heading string, bytes uint64) field {
	return field{column, heading, float64(bytes) / 1e6, humanize.Bytes(bytes)}.onlyIf(bytes != 0)
}

// withUsage adds the fields that end every row.
func (r row) withUsage(used usage.Usage, bottleneck usage.Bottleneck) row {
	percent := func(column, heading string, share float64) field {
		return field{column, heading, 100 * share, render.Percent(share)}.onlyIf(used.Measured)
	}
	return append(r,
		percent("cpu_percent", "CPU", used.CPU),
		percent("gc_percent", "GC", used.GC),
		percent("disk_percent", "Disk", used.Disk),
		textField("bottleneck", "Bottleneck", bottleneck.Name))
}

func (cell Cell) row() row {
	verdict := "WRONG"
	if cell.CountOK {
		verdict = "ok"
	}
	if cell.Partial {
		verdict += ", partial"
	}
	return row{
		countField("shards", "Shards", cell.Shards),
		countField("replicas", "Replicas", cell.Replicas),
		countField("threads", "Threads", cell.Threads),
		countField("batch", "Batch", cell.Batch),
		numberField("docs_per_second", "Docs/s", cell.PerSecond),
		numberField("ceiling_per_second", "Ceiling", cell.Ceiling),
		numberField("documents", "Docs", float64(cell.Documents)),
		numberField("seconds", "", cell.Seconds),
		numberField("errors", "Errors", float64(cell.Errors)),
		textField("count", "Count", verdict),
	}.withUsage(cell.Usage, cell.Bottleneck)
}

func (s *Sweep) row(step Step) row {
	return row{
		megabytesField("heap_mb", "Heap", s.Setup.Heap),
		countField("shards", "Shards", s.Setup.Shards),
		countField("cores", "Cores", s.Setup.Cores),
		megabytesField("page_cache_mb", "Cache", s.Setup.PageCache),
		numberField("rate", "Rate", step.Rate).onlyIf(step.Rate != 0),
		countField("concurrency", "Clients", step.Concurrency),
		numberField("queries_per_second", "Queries/s", step.PerSecond),
		numberField("mean_ms", "", step.MeanMS),
		numberField("p50_ms", "p50/ms", step.P50MS),
		numberField("p95_ms", "p95/ms", step.P95MS),
		numberField("p99_ms", "p99/ms", step.P99MS),
		numberField("errors", "Errors", float64(step.Errors)),
		textField("verdict", "Verdict", step.verdict()),
		numberField("highest_rate", "", s.Highest),
	}.withUsage(step.Usage, step.Bottleneck)
}

func (r *Run) rows() (rows []row) {
	for _, cell := range r.Cells {
		rows = append(rows, cell.row())
	}
	for _, sweep := range r.Sweeps {
		for _, step := range sweep.Steps {
			rows = append(rows, sweep.row(step))
		}
	}
	return rows
}

// table is results as people see them, on a terminal or a page.
type table struct {
	Headings []string
	Rows     [][]any
}

// tableOf leaves out the columns that are empty in every row. There must be at least one row.
func tableOf(rows []row) table {
	t := table{Rows: make([][]any, len(rows))}
	for column, first := range rows[0] {
		filled := slices.ContainsFunc(rows, func(r row) bool { return r[column].text != "" })
		if first.heading == "" || !filled {
			continue
		}
		t.Headings = append(t.Headings, first.heading)
		for i, r := range rows {
			t.Rows[i] = append(t.Rows[i], r[column].text)
		}
	}
	return t
}

// WriteStableCSV writes the results without the steps whose latency says nothing about the cluster: the unstable, failing and
// partial ones. It returns how many it left out.
func (r *Run) WriteStableCSV(out io.Writer) (leftOut int, _ error) {
	isDoubtful := func(f field) bool { return f.column == "verdict" && f.text != "ok" && f.text != "slow" }
	stable := slices.DeleteFunc(r.rows(), func(r row) bool { return slices.ContainsFunc(r, isDoubtful) })
	if len(stable) == 0 {
		return 0, fmt.Errorf("%s has no stable step; run it again with lower --rates", r.ID)
	}
	return len(r.rows()) - len(stable), writeCSV(out, stable)
}

// writeCSV writes every field of the rows. There must be at least one row.
func writeCSV(out io.Writer, rows []row) error {
	var columns []string
	for _, f := range rows[0] {
		columns = append(columns, f.column)
	}
	sheet := render.NewSheet(out, columns)
	for _, r := range rows {
		var values []any
		for _, f := range r {
			values = append(values, f.value)
		}
		sheet.Add(values...)
	}
	return sheet.Close()
}
