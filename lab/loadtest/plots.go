package loadtest

import (
	"slices"

	"helioscope/platform/render"
)

// plots is a report's charts, in the order in which each got its first point.
type plots []render.Plot

// Plots draws all of the report's runs in the same charts.
func (r report) Plots() []render.Plot {
	var all plots
	target := r.Runs[0].Target
	for i, run := range r.Runs {
		prefix := ""
		if len(r.Runs) > 1 {
			prefix = []string{"before: ", "after: "}[i]
		}
		all.addCells(run.Cells, prefix)
		for _, sweep := range run.Sweeps {
			for _, step := range sweep.Steps {
				if len(r.Runs) == 1 && len(run.Sweeps) == 1 {
					all.addDetails(step, sweep.Setup.String())
				} else {
					all.addSummary(step, prefix+sweep.Setup.String(), *target)
				}
			}
		}
	}
	if target != nil {
		// The first chart of a query test is that of latency.
		all[0].Target = &target.MS
	}
	return all
}

// add puts a point on the named line of the plot that has the title of blank. It makes the plot and the line if they are new.
func (p *plots) add(blank render.Plot, line string, point render.Point) {
	at := slices.IndexFunc(*p, func(plot render.Plot) bool { return plot.Title == blank.Title })
	if at < 0 {
		at = len(*p)
		*p = append(*p, blank)
	}
	plot := &(*p)[at]
	at = slices.IndexFunc(plot.Lines, func(l render.Line) bool { return l.Name == line })
	if at < 0 {
		at = len(plot.Lines)
		plot.Lines = append(plot.Lines, render.Line{Name: line})
	}
	plot.Lines[at].Points = append(plot.Lines[at].Points, point)
}

// addCells puts the first dimension that varies on the x axis, and draws a line for each combination of the others.
func (p *plots) addCells(cells []Cell, prefix string) {
	axis := firstVarying(cells)
	for _, cell := range cells {
		add := func(title string, y float64) {
			// Batch sizes, the first dimension, are usually powers of ten.
			blank := render.Plot{Title: title, XName: dimensions[axis], LogX: axis == 0}
			p.add(blank, prefix+cell.without(axis).String(), render.Point{X: float64(*cell.field(axis)), Y: y, Bad: !cell.CountOK})
		}
		add("Documents a second", cell.PerSecond)
		if cell.Usage.Measured {
			add("CPU of the busiest host, %", 100*cell.Usage.CPU)
			add("Time in garbage collection, %", 100*cell.Usage.GC)
			add("Busiest disk, %", 100*cell.Usage.Disk)
		}
	}
}

// firstVarying is the first dimension in which the cells differ, or 0.
func firstVarying(cells []Cell) int {
	for dimension := range dimensions {
		for _, cell := range cells {
			if *cell.field(dimension) != *cells[0].field(dimension) {
				return dimension
			}
		}
	}
	return 0
}

// addAtLoad adds a figure of a step to a chart that has the load on its x axis.
func (p *plots) addAtLoad(step Step, blank render.Plot, line string, y float64) {
	blank.XName = "clients"
	if step.Rate > 0 {
		blank.XName = "queries offered a second"
	}
	p.add(blank, line, render.Point{X: step.load(), Y: y, Bad: step.Unstable})
}

var answeredPlot = render.Plot{Title: "Queries answered a second"}

// addSummary is for a report of several sweeps, in which each figure has a chart and each sweep is a line.
func (p *plots) addSummary(step Step, sweepName string, target Target) {
	latency := render.Plot{Title: target.Measure + " latency, ms (a ring is an unstable step)", LogY: true}
	p.addAtLoad(step, latency, sweepName, target.latencyOf(step.Timing))
	p.addAtLoad(step, answeredPlot, sweepName, step.PerSecond)
	if step.Usage.Measured {
		p.addAtLoad(step, render.Plot{Title: "CPU of the busiest host, %"}, sweepName, 100*step.Usage.CPU)
		p.addAtLoad(step, render.Plot{Title: "Time in garbage collection, %"}, sweepName, 100*step.Usage.GC)
	}
}

// addDetails is for a report of a single sweep, in which related figures share a chart.
func (p *plots) addDetails(step Step, sweepName string) {
	latency := render.Plot{Title: "Latency, ms (a ring is an unstable step)", LogY: true}
	p.addAtLoad(step, latency, "p50", step.P50MS)
	p.addAtLoad(step, latency, "p95", step.P95MS)
	p.addAtLoad(step, latency, "p99", step.P99MS)
	p.addAtLoad(step, answeredPlot, sweepName, step.PerSecond)
	if step.Usage.Measured {
		busy := render.Plot{Title: "Busy, % of the time"}
		p.addAtLoad(step, busy, "CPU", 100*step.Usage.CPU)
		p.addAtLoad(step, busy, "garbage collection", 100*step.Usage.GC)
		p.addAtLoad(step, busy, "disk", 100*step.Usage.Disk)
	}
	trend := render.Plot{Title: "Median latency during each step, ms", XName: "tenth of the step", LogY: true}
	for i, median := range step.TrendMS {
		p.add(trend, step.loadInWords(), render.Point{X: float64(i + 1), Y: median})
	}
}
