package loadtest

import (
	"cmp"
	"fmt"
	"slices"

	"helioscope/platform/render"
)

// findings are the results in sentences.
func (r *Run) findings() []string {
	found := []string{}
	for _, sweep := range r.Sweeps {
		text := sweep.finding(*r.Target)
		if text != "" && len(r.Sweeps) > 1 {
			found = append(found, sweep.Setup.String()+": "+text)
		} else if text != "" {
			found = append(found, text)
		}
	}
	if len(r.Cells) == 0 {
		return found
	}
	best := r.fastest()
	found = append(found, fmt.Sprintf("The fastest is %s documents a second, with %s. %s", render.Figure(best.PerSecond), best.Shape, best.Bottleneck.Why))
	for _, dimension := range dimensions {
		text := r.effect(best.Shape, dimension.of)
		if text != "" {
			found = append(found, "Changing only the "+dimension.name+" from "+text+".")
		}
	}
	return found
}

func (r *Run) fastest() Cell {
	return slices.MaxFunc(r.Cells, func(a, b Cell) int { return cmp.Compare(a.PerSecond, b.PerSecond) })
}

// effect compares the cells that differ from a shape in one dimension only.
func (r *Run) effect(around Shape, of func(*Shape) *int) (text string) {
	var first *Cell
	for _, cell := range r.Cells {
		value, rest := *of(&cell.Shape), cell.Shape
		switch *of(&rest) = *of(&around); {
		case rest != around || cell.Partial:
		case first == nil:
			first = &cell
		case text == "":
			text = fmt.Sprintf("%d to %d gives %.2f×", *of(&first.Shape), value, cell.PerSecond/first.PerSecond)
		default:
			text += fmt.Sprintf(", to %d gives %.2f×", value, cell.PerSecond/first.PerSecond)
		}
	}
	return text
}

func (s *Sweep) finding(target Target) string {
	steps := s.whole()
	missed := slices.IndexFunc(steps, func(step Step) bool { return !step.WithinTarget })
	knee := ""
	if s.Knee > 0 {
		knee = fmt.Sprintf(" The knee is at %s a second.", render.Figure(s.Knee))
	}
	switch {
	case len(steps) == 0:
		return ""
	case missed < 0:
		return fmt.Sprintf("Every step has %s, up to %s queries a second, so the limit is higher.%s %s", target.words(), render.Figure(s.Highest), knee, s.Bottleneck.Why)
	case missed == 0:
		return fmt.Sprintf("The lightest step, %s, is already %s, against %s. %s", steps[0].load(), steps[0].Verdict(), target.words(), s.Bottleneck.Why)
	}
	return fmt.Sprintf("The highest rate with %s is %s queries a second.%s At %s it is %s. %s",
		target.words(), render.Figure(s.Highest), knee, steps[missed].load(), steps[missed].Verdict(), s.Bottleneck.Why)
}

// Headline is the run's best figure.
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

// Failed tells whether some cell lost documents or had a batch refused.
func (r *Run) Failed() bool {
	return slices.ContainsFunc(r.Cells, func(cell Cell) bool { return !cell.CountOK || cell.Errors > 0 })
}
