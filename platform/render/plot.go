package render

import (
	"fmt"
	"html"
	"html/template"
	"math"
	"slices"
	"strings"
)

// Plot is a chart of one figure against another.
type Plot struct {
	Title, XName string
	// LogX and LogY are for figures that span several powers of ten. They leave out what is not above 0.
	LogX, LogY bool
	Lines      []Line
}

// Line is one of a plot's. Its points are in order of X.
type Line struct {
	Name   string
	Points []Point
	Style  LineStyle
}

// LineStyle says how a line is drawn.
type LineStyle int

// The styles.
const (
	Measured LineStyle = iota
	DotsOnly
	Curve
	Dashed
)

// Point is a place on a plot. A bad one is drawn as a warning.
type Point struct {
	X, Y float64
	Bad  bool
}

// lineColours is the count of the classes c0, c1 and on in page.css.
const lineColours = 8

type axis struct {
	ticks []float64
	log   bool
}

func newAxis(values []float64, log, fromZero bool) axis {
	low, high := slices.Min(values), slices.Max(values)
	a := axis{log: log}
	if log {
		for power := math.Floor(math.Log10(low)); len(a.ticks) < 2 || a.ticks[len(a.ticks)-1] < high; power++ {
			a.ticks = append(a.ticks, math.Pow(10, power))
		}
		return a
	}
	if fromZero || high-low <= 1e-9*math.Abs(high) {
		low, high = min(low, 0), max(high, 0)
	}
	rough := (high - low) / 5
	if rough == 0 {
		rough = 1
	}
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if factor*step >= rough || factor == 10 {
			step *= factor
			break
		}
	}
	for i := math.Floor(low / step); len(a.ticks) < 2 || a.ticks[len(a.ticks)-1] < high; i++ {
		a.ticks = append(a.ticks, i*step)
	}
	return a
}

// share is how far along the axis a value lies.
func (a axis) share(value float64) float64 {
	low, high := a.ticks[0], a.ticks[len(a.ticks)-1]
	if a.log {
		return math.Log(value/low) / math.Log(high/low)
	}
	return (value - low) / (high - low)
}

func (p Plot) undrawable(point Point) bool {
	return !(math.Abs(point.X)+math.Abs(point.Y) < 1e100) || p.LogX && point.X <= 0 || p.LogY && point.Y <= 0
}

// HTML draws the plot with its legend, or nothing if it has no points.
func (p Plot) HTML() template.HTML {
	const left, top, width, height = 56.0, 8.0, 540.0, 200.0
	var xs, ys []float64
	lines := slices.Clone(p.Lines)
	for i := range lines {
		lines[i].Points = slices.DeleteFunc(slices.Clone(lines[i].Points), p.undrawable)
		for _, point := range lines[i].Points {
			xs, ys = append(xs, point.X), append(ys, point.Y)
		}
	}
	if xs == nil {
		return ""
	}
	across, up := newAxis(xs, p.LogX, false), newAxis(ys, p.LogY, true)
	xOf := func(value float64) float64 { return left + width*across.share(value) }
	yOf := func(value float64) float64 { return top + height*(1-up.share(value)) }

	var svg, legend strings.Builder
	for _, tick := range up.ticks {
		fmt.Fprintf(&svg, `<line x1="%g" x2="%g" y1="%.1f" y2="%.1[3]f"/><text x="%g" y="%.1f" text-anchor="end">%s</text>`, left, left+width, yOf(tick), left-6, yOf(tick)+4, Figure(tick))
	}
	for _, tick := range across.ticks {
		fmt.Fprintf(&svg, `<text x="%.1f" y="224" text-anchor="middle">%s</text>`, xOf(tick), Figure(tick))
	}
	fmt.Fprintf(&svg, `<text x="%g" y="242" text-anchor="middle">%s</text>`, left+width/2, html.EscapeString(p.XName))
	for i, line := range lines {
		class, name := fmt.Sprint("c", i%lineColours), html.EscapeString(line.Name)
		if line.Style == Dashed {
			class = "dashed"
		}
		var path, dots strings.Builder
		for _, point := range line.Points {
			if line.Style != DotsOnly {
				fmt.Fprintf(&path, "%.1f,%.1f ", xOf(point.X), yOf(point.Y))
			}
			if line.Style == Measured || line.Style == DotsOnly {
				fmt.Fprintf(&dots, `<circle class="%s" cx="%.1f" cy="%.1f" r="3.5"><title>%s: %s at %s</title></circle>`,
					map[bool]string{true: "bad"}[point.Bad], xOf(point.X), yOf(point.Y), name, Figure(point.Y), Figure(point.X))
			}
		}
		fmt.Fprintf(&svg, `<g class="%s"><polyline points="%s"/>%s</g>`, class, path.String(), dots.String())
		fmt.Fprintf(&legend, `<span><i class="%s"></i>%s</span>`, class, name)
	}
	return template.HTML(fmt.Sprintf(`<figure><figcaption>%s</figcaption><svg class="chart" viewBox="0 0 620 248" role="img">%s</svg><p class="legend">%s</p></figure>`,
		html.EscapeString(p.Title), svg.String(), legend.String()))
}
