package render

import (
	"fmt"
	"html"
	"html/template"
	"math"
	"strings"
)

// canvas writes the SVG of every chart. Its origin is the top left corner, and page.css gives its elements their colours.
type canvas struct{ elements strings.Builder }

// markup formats HTML. It escapes each string argument and rounds each float, which is a coordinate, to one decimal.
func markup(format string, args ...any) template.HTML {
	for i, arg := range args {
		switch arg := arg.(type) {
		case string:
			args[i] = html.EscapeString(arg)
		case float64:
			args[i] = math.Round(10*arg) / 10
		}
	}
	return template.HTML(fmt.Sprintf(format, args...))
}

func (c *canvas) add(format string, args ...any) {
	c.elements.WriteString(string(markup(format, args...)))
}

// text draws a label. The anchor says which part of it is at x: "start", "middle" or "end".
func (c *canvas) text(x, y float64, anchor, label string) {
	c.add(`<text x="%g" y="%g" text-anchor="%s">%s</text>`, x, y, anchor, label)
}

func (c *canvas) gridLine(left, right, y float64) {
	c.add(`<line x1="%g" x2="%g" y1="%g" y2="%[3]g"/>`, left, right, y)
}

// bar draws a bar that stands on bottom. One without height is left out, and any other is tall enough to see.
func (c *canvas) bar(class string, x, bottom, width, height float64, tooltip string) {
	if height > 0 {
		height = max(height, 1)
		c.add(`<rect class="%s" x="%g" y="%g" width="%g" height="%g"><title>%s</title></rect>`,
			class, x, bottom-height, width, height, tooltip)
	}
}

// yAxis draws a grid line at each tick, with its value on the left.
func (c *canvas) yAxis(y axis, left, right float64, format func(float64) string) {
	for _, tick := range y.ticks {
		c.gridLine(left, right, y.position(tick))
		c.text(left-6, y.position(tick)+4, "end", format(tick))
	}
}

// svg returns what has been drawn. With the class "chart" it is scaled to the width of its place on the page.
func (c *canvas) svg(class string, width, height float64) template.HTML {
	return markup(`<svg class="%s" width="%g" viewBox="0 0 %[2]g %g" role="img">%s</svg>`,
		class, width, height, template.HTML(c.elements.String()))
}

// axis maps values to coordinates: its first tick to start, and its last tick to end.
type axis struct {
	ticks      []float64
	log        bool
	start, end float64
}

// newAxis covers the values from low to high. On a log scale its ticks are powers of ten. Otherwise there are about five
// intervals between them, each of 1, 2 or 5 times a power of ten.
func newAxis(low, high float64, log bool, start, end float64) axis {
	first := math.Floor(math.Log10(low))
	tick := func(i float64) float64 { return math.Pow(10, i) }
	if !log {
		if high-low <= 1e-9*math.Abs(high) {
			low, high = min(low, 0), max(high, 0)
		}
		step := roundStep((high - low) / 5)
		first = math.Floor(low / step)
		tick = func(i float64) float64 { return i * step }
	}
	ticks := []float64{tick(first)}
	for i := first + 1; len(ticks) < 2 || ticks[len(ticks)-1] < high; i++ {
		ticks = append(ticks, tick(i))
	}
	return axis{ticks, log, start, end}
}

// roundStep rounds up to 1, 2 or 5 times a power of ten.
func roundStep(step float64) float64 {
	if step == 0 {
		return 1
	}
	power := math.Pow(10, math.Floor(math.Log10(step)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= step {
			return factor * power
		}
	}
	return 10 * power
}

func (a axis) position(value float64) float64 {
	low, high := a.ticks[0], a.ticks[len(a.ticks)-1]
	share := (value - low) / (high - low)
	if a.log {
		share = math.Log(value/low) / math.Log(high/low)
	}
	return a.start + share*(a.end-a.start)
}
