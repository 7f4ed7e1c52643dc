package loadtest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"helioscope/platform/render"
)

// findings puts the results into sentences.
func (r *Run) findings() []string {
	found := []string{}
	for _, sweep := range r.Sweeps {
		if len(sweep.completeSteps()) == 0 {
			continue
		}
		text := sweep.finding(*r.Target)
		if len(r.Sweeps) > 1 {
			text = sweep.Setup.String() + ": " + text
		}
		found = append(found, text)
	}
	if len(r.Cells) == 0 {
		return found
	}
	best := r.fastest()
	found = append(found,
		fmt.Sprintf("The fastest is %s documents a second, with %s. %s", render.Figure(best.PerSecond), best.Shape, best.Bottleneck.Why))
	for dimension := range dimensions {
		neighbours := slices.DeleteFunc(slices.Clone(r.Cells), func(cell Cell) bool {
			return cell.Partial || cell.without(dimension) != best.without(dimension)
		})
		if len(neighbours) > 1 {
			found = append(found, describeEffect(dimension, neighbours))
		}
	}
	return found
}

func (r *Run) fastest() Cell {
	return slices.MaxFunc(r.Cells, func(a, b Cell) int { return cmp.Compare(a.PerSecond, b.PerSecond) })
}

// describeEffect compares cells that differ in only one dimension with the first of them.
func describeEffect(dimension int, cells []Cell) string {
	first := cells[0]
	var gains []string
	for _, cell := range cells[1:] {
		gains = append(gains, fmt.Sprintf("to %d gives %.2f×", *cell.field(dimension), cell.PerSecond/first.PerSecond))
	}
	return fmt.Sprintf("Changing only the %s from %d %s.", dimensions[dimension], *first.field(dimension), strings.Join(gains, ", "))
}

// finding says how far the sweep got within the target, and what limited it. The sweep must have a complete step.
func (s *Sweep) finding(target Target) string {
	goal, highest, why := target.inWords(), render.Figure(s.Highest), s.Bottleneck.Why
	knee := ""
	if s.Knee > 0 {
		knee = fmt.Sprintf(" The knee is at %s a second.", render.Figure(s.Knee))
	}
	steps := s.completeSteps()
	missed := firstMiss(steps)
	if missed < 0 {
		return fmt.Sprintf("Every step has %s, up to %s queries a second, so the limit is higher.%s %s", goal, highest, knee, why)
	}
	load, verdict := steps[missed].loadInWords(), steps[missed].verdict()
	if missed == 0 {
		return fmt.Sprintf("The lightest step, %s, is already %s, against %s. %s", load, verdict, goal, why)
	}
	return fmt.Sprintf("The highest rate with %s is %s queries a second.%s At %s it is %s. %s", goal, highest, knee, load, verdict, why)
}

// Headline is the run's best figure, with its unit.
func (r *Run) Headline() string {
	if len(r.Cells) > 0 {
		return render.Figure(r.fastest().PerSecond) + " documents a second"
	}
	highest := 0.0
	for _, sweep := range r.Sweeps {
		highest = max(highest, sweep.Highest)
	}
	return fmt.Sprintf("%s queries a second at %s", render.Figure(highest), r.Target)
}
