package capacity

import (
	_ "embed"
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
	sign := func(value float64) string { return map[bool]string{true: "-", false: "+"}[value < 0] }
	inside := fmt.Sprintf("%s %s %.8g", f.X, sign(-f.Offset), math.Abs(f.Offset))
	if f.Offset == 0 {
		inside = f.X
	}
	return fmt.Sprintf("%s = %.6g %s %.6g ln(%s)", f.Y, f.A0, sign(f.A1), math.Abs(f.A1), inside)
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
	measured, curve := render.Line{Name: "measured", Style: render.DotsOnly}, render.Line{Name: "fit", Style: render.Curve}
	for i, x := range f.data.X {
		measured.Points = append(measured.Points, render.Point{X: x, Y: f.data.Y[i]})
	}
	least, most := slices.Min(f.data.X), slices.Max(f.data.X)
	if f.Needed != nil {
		most = max(most, min(*f.Needed, 2*most-least))
	}
	for i := range segments + 1 {
		x := least + (most-least)*math.Pow(float64(i)/segments, 2)
		curve.Points = append(curve.Points, render.Point{X: x, Y: f.At(x)})
	}
	plot := render.Plot{Title: f.Y, XName: f.X, Lines: []render.Line{measured, curve}}
	if f.Target != nil {
		plot.Lines = append(plot.Lines, render.Line{Name: "target", Style: render.Dashed, Points: []render.Point{{X: least, Y: *f.Target}, {X: most, Y: *f.Target}}})
	}
	return plot.HTML()
}

// WriteHTML writes a page that needs no other file.
func (f Fit) WriteHTML(out io.Writer) error {
	return render.Write(out, "Capacity: "+f.Y+" by "+f.X, reportTemplate, time.UTC, f)
}
