package render

import (
	"fmt"
	"html"
	"html/template"
	"math"
	"slices"
	"strings"
	"time"
)

// Steps are the times of a chart.
type Steps struct {
	Start  time.Time
	Length time.Duration
}

// label is the time of one of a count of steps.
func (s Steps) label(step, count int) string {
	layout := time.TimeOnly
	if s.Length*time.Duration(count) > 24*time.Hour {
		layout = "Jan 2 15:04"
	}
	return s.Start.Add(time.Duration(step) * s.Length).Format(layout)
}

// Series has one value for each step. Its class is one of page.css.
type Series struct {
	Name, Class string
	Values      []int64
}

// roundUp returns 2, 4, 6 or 10 times a power of ten, so that half of it is round too.
func roundUp(value int64) int64 {
	power := int64(math.Pow10(int(math.Log10(float64(max(value, 1))))))
	for _, factor := range []int64{2, 4, 6} {
		if value <= factor*power {
			return factor * power
		}
	}
	return 10 * power
}

// Bars draws series on top of each other.
func (s Steps) Bars(format func(int64) string, all ...Series) template.HTML {
	const left, top, width, height = 56.0, 8.0, 556.0, 120.0
	sums := make([]int64, len(all[0].Values))
	if len(sums) == 0 {
		return ""
	}
	for _, series := range all {
		for i, value := range series.Values {
			sums[i] += value
		}
	}
	most, each := roundUp(slices.Max(sums)), width/float64(len(sums))
	var svg strings.Builder
	svg.WriteString(`<svg class="chart" viewBox="0 0 620 150" role="img">`)
	for half := range int64(3) {
		y := top + height*(1-float64(half)/2)
		fmt.Fprintf(&svg, `<line x1="%g" x2="%g" y1="%g" y2="%[3]g"/><text x="%g" y="%g" text-anchor="end">%s</text>`, left, left+width, y, left-6, y+4, format(most*half/2))
	}
	for i := range sums {
		at, x, y := s.label(i, len(sums)), left+float64(i)*each, top+height
		if i%(len(sums)/5+1) == 0 {
			fmt.Fprintf(&svg, `<text x="%.1f" y="144">%s</text>`, x, at)
		}
		for _, series := range all {
			tall := height * float64(series.Values[i]) / float64(most)
			if tall > 0 {
				y -= tall
				fmt.Fprintf(&svg, `<rect class="%s" x="%.1f" y="%.1f" width="%.1f" height="%.1f"><title>%s: %s %s</title></rect>`,
					html.EscapeString(series.Class), x, y, 0.85*each, max(tall, 0.5), at, format(series.Values[i]), html.EscapeString(series.Name))
			}
		}
	}
	return template.HTML(svg.String() + "</svg>")
}

// spark is a chart that fits into a table's cell.
func spark(values []int64, names []string) template.HTML {
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg width="%d" height="18" role="img"><line x2="100%%" y1="17.5" y2="17.5"/>`, 12*len(values))
	for i, value := range values {
		tall := math.Ceil(17 * float64(value) / float64(max(slices.Max(values), 1)))
		if value > 0 {
			fmt.Fprintf(&svg, `<rect x="%d" y="%g" width="10" height="%g"><title>%s: %s</title></rect>`, 12*i, 17-tall, tall, html.EscapeString(names[i]), Count(value))
		}
	}
	return template.HTML(svg.String() + "</svg>")
}
