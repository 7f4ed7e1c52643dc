package loadtest

import (
	"fmt"
	"slices"

	"helioscope/platform/render"
)

// Comparison lists the figures that two runs both have. Before and After are the runs' ids.
type Comparison struct {
	Before   string   `json:"before"`
	After    string   `json:"after"`
	Changes  []Change `json:"changes"`
	Warnings []string `json:"warnings"`

	runs []*Run
}

// Change is one figure in both runs.
type Change struct {
	// Where names the cell, sweep or step.
	Where   string  `json:"where"`
	Measure string  `json:"measure"`
	Before  float64 `json:"before"`
	After   float64 `json:"after"`
	// Ratio is After divided by Before, or 0 if Before is 0.
	Ratio float64 `json:"ratio"`
	// Bottlenecks has the name of the bottleneck before, and after.
	Bottlenecks [2]string `json:"bottlenecks"`
}

// measure is one figure of one run.
type measure struct {
	where, name, bottleneck string
	value                   float64
}

// measures lists the figures that can be compared. Only with bySetup does their where name the sweep's setup.
func (r *Run) measures(bySetup bool) (all []measure) {
	for _, cell := range r.Cells {
		if !cell.Partial {
			all = append(all, measure{cell.String(), "documents a second", cell.Bottleneck.Name, cell.PerSecond})
		}
	}
	for _, sweep := range r.Sweeps {
		setup, prefix := "all steps", ""
		if bySetup {
			setup = sweep.Setup.String()
			prefix = setup + ", "
		}
		steps := sweep.completeSteps()
		if len(steps) > 0 {
			all = append(all, measure{setup, "highest rate, " + r.Target.inWords(), sweep.Bottleneck.Name, sweep.Highest})
		}
		if sweep.Knee > 0 {
			all = append(all, measure{setup, "knee", sweep.Bottleneck.Name, sweep.Knee})
		}
		for _, step := range steps {
			where, bottleneck := prefix+step.loadInWords(), step.Bottleneck.Name
			if step.Concurrency > 0 {
				all = append(all, measure{where, "queries a second", bottleneck, step.PerSecond})
			}
			all = append(all, measure{where, "p50 ms", bottleneck, step.P50MS}, measure{where, "p99 ms", bottleneck, step.P99MS})
		}
	}
	return all
}

// Compare matches cells by their shape, and steps by their setup and load. If each run has only one sweep, their setups
// need not match, as the setup may be the very thing that was changed.
func Compare(before, after *Run) (Comparison, error) {
	c := Comparison{Before: before.ID, After: after.ID, Warnings: []string{}, runs: []*Run{before, after}}
	if before.Kind != after.Kind {
		return c, fmt.Errorf("%s tests %s, and %s tests %s; give two runs of one kind", before.ID, before.Kind, after.ID, after.Kind)
	}
	bySetup := len(before.Sweeps) > 1 || len(after.Sweeps) > 1
	earlier, later := before.measures(bySetup), after.measures(bySetup)
	for _, old := range earlier {
		at := slices.IndexFunc(later, func(m measure) bool { return m.where == old.where && m.name == old.name })
		if at < 0 {
			continue
		}
		change := Change{Where: old.where, Measure: old.name, Before: old.value, After: later[at].value}
		change.Bottlenecks = [2]string{old.bottleneck, later[at].bottleneck}
		if old.value > 0 {
			change.Ratio = change.After / old.value
		}
		c.Changes = append(c.Changes, change)
	}
	if c.Changes == nil {
		return c, fmt.Errorf("%s and %s have no cell or step in common; run the second with the flags of the first", before.ID, after.ID)
	}
	if before.Workload != after.Workload {
		c.Warnings = append(c.Warnings, fmt.Sprintf("The workloads differ. Before: %s. After: %s.", before.Workload, after.Workload))
	}
	unmatched := len(earlier) + len(later) - 2*len(c.Changes)
	if unmatched > 0 {
		c.Warnings = append(c.Warnings, "Left out, as only one run has them: "+render.Counted(unmatched, "figure")+".")
	}
	return c, nil
}

func (c Comparison) rows() (rows []row) {
	for _, change := range c.Changes {
		bottleneck := change.Bottlenecks[0]
		if change.Bottlenecks[1] != bottleneck {
			bottleneck += ", then " + change.Bottlenecks[1]
		}
		rows = append(rows, row{
			textField("", "Where", change.Where),
			textField("", "Measure", change.Measure),
			numberField("", "Before", change.Before),
			numberField("", "After", change.After),
			textField("", "Ratio", fmt.Sprintf("%.2f×", change.Ratio)).onlyIf(change.Before > 0),
			textField("", "Bottleneck", bottleneck),
		})
	}
	return rows
}
