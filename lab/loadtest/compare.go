package loadtest

import (
	"fmt"
	"slices"

	"helioscope/platform/render"
)

// Comparison is of the figures that two runs both have.
type Comparison struct {
	Before   string   `json:"before"`
	After    string   `json:"after"`
	Changes  []Change `json:"changes"`
	Warnings []string `json:"warnings"`

	runs [2]*Run
}

// Change is one figure in both runs. Ratio is After over Before, and 0 if that has no value.
type Change struct {
	Where   string  `json:"where"`
	Measure string  `json:"measure"`
	Before  float64 `json:"before"`
	After   float64 `json:"after"`
	Ratio   float64 `json:"ratio"`
	// Bottlenecks are before and after.
	Bottlenecks [2]string `json:"bottlenecks"`
}

// measure is a figure of one run.
type measure struct {
	where, name, bottleneck string
	value                   float64
}

// measures leaves the setup out of their places if it is told to.
func (r *Run) measures(withSetup bool) (all []measure) {
	for _, cell := range r.Cells {
		if !cell.Partial {
			all = append(all, measure{cell.String(), "documents a second", cell.Bottleneck.Name, cell.PerSecond})
		}
	}
	for _, sweep := range r.Sweeps {
		setup, prefix := "all steps", ""
		if withSetup {
			setup, prefix = sweep.Setup.String(), sweep.Setup.String()+", "
		}
		if len(sweep.whole()) > 0 {
			all = append(all, measure{setup, "highest rate, " + r.Target.words(), sweep.Bottleneck.Name, sweep.Highest})
		}
		if sweep.Knee > 0 {
			all = append(all, measure{setup, "knee", sweep.Bottleneck.Name, sweep.Knee})
		}
		for _, step := range sweep.whole() {
			at := func(name string, value float64) measure {
				return measure{prefix + step.load(), name, step.Bottleneck.Name, value}
			}
			if step.Concurrency > 0 {
				all = append(all, at("queries a second", step.PerSecond))
			}
			all = append(all, at("p50 ms", step.P50MS), at("p99 ms", step.P99MS))
		}
	}
	return all
}

// Compare matches cells by their shape, and steps by their setup and load. Two runs of one sweep each match whatever
// their setups.
func Compare(before, after *Run) (Comparison, error) {
	c := Comparison{Before: before.ID, After: after.ID, Warnings: []string{}, runs: [2]*Run{before, after}}
	if before.Kind != after.Kind {
		return c, fmt.Errorf("%s tests %s, and %s tests %s; give two runs of one kind", before.ID, before.Kind, after.ID, after.Kind)
	}
	withSetup := len(before.Sweeps) > 1 || len(after.Sweeps) > 1
	earlier, later := before.measures(withSetup), after.measures(withSetup)
	for _, b := range earlier {
		at := slices.IndexFunc(later, func(a measure) bool { return a.where == b.where && a.name == b.name })
		if at < 0 {
			continue
		}
		change := Change{Where: b.where, Measure: b.name, Before: b.value, After: later[at].value, Bottlenecks: [2]string{b.bottleneck, later[at].bottleneck}}
		if b.value > 0 {
			change.Ratio = change.After / b.value
		}
		c.Changes = append(c.Changes, change)
	}
	if c.Changes == nil {
		return c, fmt.Errorf("%s and %s have no cell or step in common; run the second with the flags of the first", before.ID, after.ID)
	}
	if before.Workload != after.Workload {
		c.Warnings = append(c.Warnings, fmt.Sprintf("The workloads differ. Before: %s. After: %s.", before.Workload, after.Workload))
	}
	alone := len(earlier) + len(later) - 2*len(c.Changes)
	if alone > 0 {
		c.Warnings = append(c.Warnings, fmt.Sprintf("Left out, as only one run has them: %s.", render.Counted(alone, "figure")))
	}
	return c, nil
}

// Table has a row for each change.
func (c Comparison) Table() Table {
	var rows [][]entry
	for _, change := range c.Changes {
		ratio, bottleneck := "", change.Bottlenecks[0]
		if change.Before > 0 {
			ratio = fmt.Sprintf("%.2f×", change.Ratio)
		}
		if change.Bottlenecks[1] != bottleneck {
			bottleneck += ", then " + change.Bottlenecks[1]
		}
		rows = append(rows, []entry{
			word("", "Where", change.Where), word("", "Measure", change.Measure), figure("", "Before", change.Before), figure("", "After", change.After),
			word("", "Ratio", ratio), word("", "Bottleneck", bottleneck),
		})
	}
	return tableOf(rows)
}
