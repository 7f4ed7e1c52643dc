package loadtest

import (
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"slices"
	"time"

	"helioscope/platform/render"
)

//go:embed report.html.tmpl
var reportTemplate string

type report struct {
	Runs               []*Run
	Findings, Warnings []string
	Charts             []template.HTML
	Table              Table
}

// WriteHTML writes a page that needs no other file.
func (r *Run) WriteHTML(out io.Writer) error {
	return render.Write(out, "Load test "+r.ID, reportTemplate, time.UTC, report{[]*Run{r}, r.Findings, r.Warnings, charts(r), r.Table()})
}

// WriteHTML draws both runs in the same charts.
func (c Comparison) WriteHTML(out io.Writer) error {
	var findings []string
	for i, run := range c.runs {
		for _, text := range run.Findings {
			findings = append(findings, []string{"Before. ", "After. "}[i]+text)
		}
	}
	return render.Write(out, "Load tests compared", reportTemplate, time.UTC, report{c.runs[:], findings, c.Warnings, charts(c.runs[:]...), c.Table()})
}

// gallery gathers plots in the order that they are first drawn in.
type gallery []render.Plot

func (g *gallery) draw(like render.Plot, line string, point render.Point) {
	at := slices.IndexFunc(*g, func(p render.Plot) bool { return p.Title == like.Title })
	if at < 0 {
		at, *g = len(*g), append(*g, like)
	}
	plot := &(*g)[at]
	at = slices.IndexFunc(plot.Lines, func(l render.Line) bool { return l.Name == line })
	if at < 0 {
		at, plot.Lines = len(plot.Lines), append(plot.Lines, render.Line{Name: line})
	}
	plot.Lines[at].Points = append(plot.Lines[at].Points, point)
}

func charts(runs ...*Run) (drawn []template.HTML) {
	var g gallery
	for i, run := range runs {
		prefix := ""
		if len(runs) > 1 {
			prefix = []string{"before: ", "after: "}[i]
		}
		g.drawCells(run.Cells, prefix)
		for _, sweep := range run.Sweeps {
			g.drawSweep(sweep, *runs[0].Target, prefix+sweep.Setup.String(), len(runs) == 1 && len(run.Sweeps) == 1)
		}
	}
	for i, plot := range g {
		var all []render.Point
		for _, line := range plot.Lines {
			all = append(all, line.Points...)
		}
		byX := func(a, b render.Point) int { return cmp.Compare(a.X, b.X) }
		if i == 0 && runs[0].Target != nil {
			plot.Lines = append(plot.Lines, render.Line{Name: "target", Style: render.Dashed, Points: []render.Point{
				{X: slices.MinFunc(all, byX).X, Y: runs[0].Target.MS}, {X: slices.MaxFunc(all, byX).X, Y: runs[0].Target.MS},
			}})
		}
		drawn = append(drawn, plot.HTML())
	}
	return drawn
}

// drawCells has along its axis the first dimension that varies, and a line for each combination of the others.
func (g *gallery) drawCells(cells []Cell, prefix string) {
	axis := dimensions[max(0, slices.IndexFunc(dimensions, func(d dimension) bool {
		return slices.ContainsFunc(cells, func(c Cell) bool { return *d.of(&c.Shape) != *d.of(&cells[0].Shape) })
	}))]
	for _, cell := range cells {
		x, rest := float64(*axis.of(&cell.Shape)), cell.Shape
		*axis.of(&rest) = 0
		draw := func(title string, y float64) {
			g.draw(render.Plot{Title: title, XName: axis.name, LogX: axis.name == dimensions[0].name}, prefix+rest.String(), render.Point{X: x, Y: y, Bad: !cell.CountOK})
		}
		draw("Documents a second", cell.PerSecond)
		if cell.Usage.Measured {
			draw("CPU of the busiest host, %", 100*cell.Usage.CPU)
			draw("Time in garbage collection, %", 100*cell.Usage.GC)
			draw("Busiest disk, %", 100*cell.Usage.Disk)
		}
	}
}

// drawSweep puts all figures of a sweep that is alone in few charts. Otherwise each sweep is a line.
func (g *gallery) drawSweep(sweep Sweep, target Target, name string, alone bool) {
	for _, step := range sweep.Steps {
		xName := map[bool]string{true: "queries offered a second", false: "clients"}[step.Rate > 0]
		draw := func(title, line string, y float64, log bool) {
			g.draw(render.Plot{Title: title, XName: xName, LogY: log}, line, render.Point{X: step.size(), Y: y, Bad: step.Unstable})
		}
		if alone {
			const title = "Latency, ms (a ring is an unstable step)"
			draw(title, "p50", step.P50MS, true)
			draw(title, "p95", step.P95MS, true)
			draw(title, "p99", step.P99MS, true)
		} else {
			draw(target.Measure+" latency, ms (a ring is an unstable step)", name, target.of(step.Timing), true)
		}
		draw("Queries answered a second", name, step.PerSecond, false)
		switch {
		case !step.Usage.Measured:
		case alone:
			draw("Busy, % of the time", "CPU", 100*step.Usage.CPU, false)
			draw("Busy, % of the time", "garbage collection", 100*step.Usage.GC, false)
			draw("Busy, % of the time", "disk", 100*step.Usage.Disk, false)
		default:
			draw("CPU of the busiest host, %", name, 100*step.Usage.CPU, false)
			draw("Time in garbage collection, %", name, 100*step.Usage.GC, false)
		}
		for i := 0; alone && i < len(step.TrendMS); i++ {
			g.draw(render.Plot{Title: "Median latency during each step, ms", XName: "tenth of the step", LogY: true}, step.load(), render.Point{X: float64(i + 1), Y: step.TrendMS[i]})
		}
	}
}
