package capacity

import (
	_ "embed" // For the page's template.
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"time"

	"helioscope/platform/render"
)

//go:embed report.html.tmpl
var reportTemplate string

// Formula is the curve as people write it.
func (f Fit) Formula() string {
	inside := f.X
	if f.Offset != 0 {
		inside += term(-f.Offset, 8)
	}
	return fmt.Sprintf("%s = %.6g%s ln(%s)", f.Y, f.A0, term(f.A1, 6), inside)
}

// term writes a number that is added in a formula, as " + 2" or " - 2".
func term(value float64, digits int) string {
	signed := fmt.Sprintf("%+.*g", digits, value)
	return " " + signed[:1] + " " + signed[1:]
}

// Answer says what the target needs, or is "".
func (f Fit) Answer() string {
	switch {
	case f.Needed == nil:
		return ""
	case f.A1 < 0:
		return fmt.Sprintf("For %s of at most %g, %s must be at least %s.", f.Y, *f.Target, f.X, render.Figure(*f.Needed))
	}
	return fmt.Sprintf("%s rises with %s, and reaches %g at %s.", f.Y, f.X, *f.Target, render.Figure(*f.Needed))
}

// Chart draws the points and the curve.
func (f Fit) Chart() template.HTML {
	const segments = 200
	measured := render.Line{Name: "measured", Style: render.DotsOnly}
	for i, x := range f.data.X {
		measured.Points = append(measured.Points, render.Point{X: x, Y: f.data.Y[i]})
	}
	from, to := slices.Min(f.data.X), slices.Max(f.data.X)
	if f.Needed != nil {
		// The curve goes on to the answer, but to no more than twice the width of the data.
		to = max(to, min(*f.Needed, 2*to-from))
	}
	curve := render.Line{Name: "fit", Style: render.Curve}
	for i := range segments + 1 {
		// The points are closest together on the left, where the curve bends most.
		x := from + (to-from)*math.Pow(float64(i)/segments, 2)
		curve.Points = append(curve.Points, render.Point{X: x, Y: f.At(x)})
	}
	return render.Plot{Title: f.Y, XName: f.X, Lines: []render.Line{measured, curve}, Target: f.Target}.HTML()
}

// WriteText writes the fit for a terminal.
func (f Fit) WriteText(out io.Writer) {
	fmt.Fprintf(out, "%s\nR² = %.4f, from %d points", render.OneLine(f.Formula()), f.R2, f.Points)
	if f.OffsetEstimated {
		fmt.Fprint(out, ", with the offset estimated")
	}
	fmt.Fprintln(out)
	if f.Needed != nil {
		fmt.Fprintln(out, render.OneLine(f.Answer()))
	}
	for _, text := range f.Warnings {
		fmt.Fprintln(out, "Warning:", render.OneLine(text))
	}
}

// WriteHTML writes a page that needs no other file.
func (f Fit) WriteHTML(out io.Writer) error {
	return render.Write(out, "Capacity: "+f.Y+" by "+f.X, reportTemplate, time.UTC, f)
}
