package render

import (
	"fmt"
	"html/template"
	"math"
	"slices"
)

// Plot is a chart of one figure against another.
type Plot struct {
	Title, XName string
	// LogX and LogY are for figures that span several powers of ten. A log scale leaves out the points at or below 0.
	LogX, LogY bool
	Lines      []Line
	// Target, if set, is a value of Y that is marked with a dashed line.
	Target *float64
}

// Line is one series of a plot. Its points are in order of X.
type Line struct {
	Name   string
	Points []Point
	Style  LineStyle
}

// LineStyle says how a line is drawn.
type LineStyle int

// The styles of a line.
const (
	// Measured joins its points, and has a dot on each.
	Measured LineStyle = iota
	DotsOnly
	// Curve has no dots.
	Curve
	dashed
)

// Point is a place on a plot. A Bad one is drawn as a red ring.
type Point struct {
	X, Y float64
	Bad  bool
}

// lineColours is the number of the classes c0, c1 and so on in page.css.
const lineColours = 8

// undrawable is true of a point that is huge, is not a number, or has no place on a log scale.
func (p Plot) undrawable(point Point) bool {
	finite := math.Abs(point.X)+math.Abs(point.Y) < 1e100
	return !finite || p.LogX && point.X <= 0 || p.LogY && point.Y <= 0
}

// HTML draws the plot with its legend, or returns "" if it has no points.
func (p Plot) HTML() template.HTML {
	const left, right, top, bottom = 56.0, 596.0, 8.0, 208.0
	var xs, ys []float64
	lines := slices.Clone(p.Lines)
	for i, line := range lines {
		lines[i].Points = slices.DeleteFunc(slices.Clone(line.Points), p.undrawable)
		for _, point := range lines[i].Points {
			xs = append(xs, point.X)
			ys = append(ys, point.Y)
		}
	}
	if xs == nil {
		return ""
	}
	if p.Target != nil && !p.undrawable(Point{X: xs[0], Y: *p.Target}) {
		ends := []Point{{X: slices.Min(xs), Y: *p.Target}, {X: slices.Max(xs), Y: *p.Target}}
		lines = append(lines, Line{"target", ends, dashed})
		ys = append(ys, *p.Target)
	}
	if !p.LogY {
		ys = append(ys, 0)
	}
	x := newAxis(slices.Min(xs), slices.Max(xs), p.LogX, left, right)
	y := newAxis(slices.Min(ys), slices.Max(ys), p.LogY, bottom, top)

	var c canvas
	c.yAxis(y, left, right, Figure)
	for _, tick := range x.ticks {
		c.text(x.position(tick), bottom+16, "middle", Figure(tick))
	}
	c.text((left+right)/2, bottom+34, "middle", p.XName)
	var legend template.HTML
	for i, line := range lines {
		class := fmt.Sprint("c", i%lineColours)
		if line.Style == dashed {
			class = "dashed"
		}
		line.draw(&c, class, x, y)
		legend += markup(`<span><i class="%s"></i>%s</span>`, class, line.Name)
	}
	return markup(`<figure><figcaption>%s</figcaption>%s<p class="legend">%s</p></figure>`, p.Title, c.svg("chart", 620, 248), legend)
}

func (l Line) draw(c *canvas, class string, x, y axis) {
	if l.Style != DotsOnly {
		c.add(`<polyline class="%s" points="`, class)
		for _, point := range l.Points {
			c.add("%g,%g ", x.position(point.X), y.position(point.Y))
		}
		c.add(`"/>`)
	}
	if l.Style == Curve || l.Style == dashed {
		return
	}
	for _, point := range l.Points {
		dotClass := class
		if point.Bad {
			dotClass = "bad"
		}
		c.add(`<circle class="%s" cx="%g" cy="%g" r="3.5"><title>%s: %s at %s</title></circle>`,
			dotClass, x.position(point.X), y.position(point.Y), l.Name, Figure(point.Y), Figure(point.X))
	}
}
