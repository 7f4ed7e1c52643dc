// Package capacity fits response time to a resource, and tells how much of the resource a target needs.
package capacity

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"helioscope/platform/render"
)

const (
	// poorFit is the R² under which a fit gets a warning.
	poorFit = 0.9
	// The offset's distance below the lowest x is searched from the width of the data divided by 10^offsetReach to that width
	// multiplied by it.
	offsetReach = 4
	// searchSteps is the number of steps in each grid of that search.
	searchSteps = 100
)

// Fit is R = A0 + A1 ln(x - Offset).
type Fit struct {
	A0              float64 `json:"a0"`
	A1              float64 `json:"a1"`
	R2              float64 `json:"r2"`
	Offset          float64 `json:"offset"`
	OffsetEstimated bool    `json:"offset_estimated"`
	X               string  `json:"x"`
	Y               string  `json:"y"`
	Points          int     `json:"points"`
	// Needed is the x at which the curve reaches Target.
	Target       *float64 `json:"target,omitempty"`
	Needed       *float64 `json:"needed,omitempty"`
	Extrapolated bool     `json:"extrapolated,omitempty"`
	Warnings     []string `json:"warnings"`

	data Data
}

// New fits by least squares. A nil offset is estimated.
func New(data Data, offset *float64) (Fit, error) {
	fit := Fit{
		X: data.XName, Y: data.YName, Points: len(data.X), OffsetEstimated: offset == nil,
		Warnings: append([]string{}, data.Warnings...), data: data,
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(data.X)))
	switch {
	case len(distinct) < 3:
		return fit, fmt.Errorf("a curve needs at least 3 different values of %s, and there are %d; measure more", fit.X, len(distinct))
	case len(distinct) < 4 && offset == nil:
		return fit, fmt.Errorf("3 values of %s are too few to estimate the offset too; measure more, or give --offset 0", fit.X)
	case slices.Min(data.Y) == slices.Max(data.Y):
		return fit, fmt.Errorf("%s is %g in every row, so it does not depend on %s; choose another --y", fit.Y, data.Y[0], fit.X)
	case offset == nil:
		fit.estimateOffset(distinct[0], distinct[len(distinct)-1]-distinct[0])
	case *offset >= distinct[0]:
		return fit, fmt.Errorf("the offset must be below the least %s, which is %g; lower --offset, or leave it out", fit.X, distinct[0])
	default:
		fit.solve(*offset)
	}
	if math.IsNaN(fit.R2) || math.IsInf(fit.R2, 0) {
		return fit, fmt.Errorf("the numbers are too large or too close together to fit; check --offset, or give %s and %s in other units",
			fit.X, fit.Y)
	}
	if fit.R2 < poorFit {
		fit.warn("The fit is poor: R² is %.2f, under %g. Measure for longer, and keep all but %s the same.", fit.R2, poorFit, fit.X)
	}
	return fit, nil
}

func (f *Fit) warn(format string, args ...any) {
	f.Warnings = append(f.Warnings, fmt.Sprintf(format, args...))
}

// solve fits the curve for one offset.
func (f *Fit) solve(offset float64) {
	logs := make([]float64, len(f.data.X))
	for i, x := range f.data.X {
		logs[i] = math.Log(x - offset)
	}
	f.Offset = offset
	f.A0, f.A1 = stat.LinearRegression(logs, f.data.Y, nil, false)
	f.R2 = stat.RSquared(logs, f.data.Y, nil, f.A0, f.A1)
}

// estimateOffset searches a grid and then finer ones, as R² can have more than one peak.
func (f *Fit) estimateOffset(lowest, width float64) {
	offsetAt := func(power float64) float64 { return lowest - width*math.Pow(10, power) }
	best, bestR2 := 0.0, math.Inf(-1)
	for step := 2.0 * offsetReach / searchSteps; step > 1e-7; step /= searchSteps / 2 {
		middle := best
		for i := -searchSteps / 2; i <= searchSteps/2; i++ {
			power := min(max(middle+float64(i)*step, -offsetReach), offsetReach)
			f.solve(offsetAt(power))
			if f.R2 > bestR2 {
				best, bestR2 = power, f.R2
			}
		}
	}
	f.solve(offsetAt(best))
	switch {
	case best > offsetReach-0.1:
		f.warn("The points lie no closer to a logarithm than to a straight line, so the offset means nothing.")
	case best < 0.1-offsetReach:
		f.warn("The row with the least %s decides the curve alone. Measure more values near it.", f.X)
	}
}

// At is the curve's value at x.
func (f Fit) At(x float64) float64 { return f.A0 + f.A1*math.Log(x-f.Offset) }

// Aim sets the Target, and finds the x at which the curve reaches it.
func (f *Fit) Aim(target float64) {
	f.Target = &target
	needed := f.Offset + math.Exp((target-f.A0)/f.A1)
	lowest, highest := slices.Min(f.data.X), slices.Max(f.data.X)
	if math.IsInf(needed, 0) || math.IsNaN(needed) {
		f.Extrapolated = true
		f.warn("No %s reaches %g on this curve. Check that the target is in the unit of %s.", f.X, target, f.Y)
		return
	}
	f.Needed = &needed
	f.Extrapolated = needed < lowest || needed > highest
	if f.Extrapolated {
		f.warn("The answer is outside the data, which has %s from %g to %g. Measure near %s before you rely on it.",
			f.X, lowest, highest, render.Figure(needed))
	}
}
