package loadtest

import (
	_ "embed" // For the page's template.
	"fmt"
	"io"
	"strings"
	"time"

	"helioscope/platform/render"
)

//go:embed report.html.tmpl
var reportTemplate string

// report is what people are shown of one run, or of two that are compared.
type report struct {
	Runs               []*Run
	Findings, Warnings []string
	Table              table
}

func (r *Run) report() report { return report{[]*Run{r}, r.Findings, r.Warnings, tableOf(r.rows())} }

func (c Comparison) report() report {
	return report{Runs: c.runs, Warnings: c.Warnings, Table: tableOf(c.rows())}
}

// WriteHTML writes a page that needs no other file.
func (r *Run) WriteHTML(out io.Writer) error {
	return render.Write(out, "Load test "+r.ID, reportTemplate, time.UTC, r.report())
}

// WriteHTML writes a page with the findings of both runs, and with both in the same charts.
func (c Comparison) WriteHTML(out io.Writer) error {
	page := c.report()
	for i, prefix := range []string{"Before. ", "After. "} {
		for _, text := range c.runs[i].Findings {
			page.Findings = append(page.Findings, prefix+text)
		}
	}
	return render.Write(out, "Load tests compared", reportTemplate, time.UTC, page)
}

// WriteText writes the results for a terminal.
func (r *Run) WriteText(out io.Writer) error { return r.report().writeText(out) }

// WriteText writes the changes for a terminal.
func (c Comparison) WriteText(out io.Writer) error { return c.report().writeText(out) }

func (r report) writeText(out io.Writer) error {
	if err := render.WriteTable(out, strings.ToUpper(strings.Join(r.Table.Headings, " ")), r.Table.Rows); err != nil {
		return err
	}
	if len(r.Findings)+len(r.Warnings) > 0 {
		fmt.Fprintln(out)
	}
	for _, text := range r.Findings {
		fmt.Fprintln(out, render.OneLine(text))
	}
	for _, text := range r.Warnings {
		fmt.Fprintln(out, "Warning:", render.OneLine(text))
	}
	return nil
}
