package render

import (
	"html/template"
	"slices"
	"time"
)

// barShare is how much of its step's width a bar fills.
const barShare = 0.85

// Steps is the time axis of a chart: equal steps of a Length from Start, in the zone of Start.
type Steps struct {
	Start  time.Time
	Length time.Duration
}

// Series has one value for each step. Its Class is a class of page.css.
type Series struct {
	Name, Class string
	Values      []int64
}

// Row is one row of a timeline. It has either a value for each step, or marks.
type Row struct {
	Name, Class string
	Values      []int64
	Format      func(int64) string
	Marks       []Mark
}

// Mark is something that happened, drawn from its start to its end. Its Class is a class of page.css.
type Mark struct {
	From, To    time.Time
	Class, Text string
}

// label is the time at which a step starts. It has the date too if the count of steps covers more than a day.
func (s Steps) label(step, count int) string {
	layout := time.TimeOnly
	if s.Length*time.Duration(count) > 24*time.Hour {
		layout = "Jan 2 15:04"
	}
	return s.Start.Add(time.Duration(step) * s.Length).Format(layout)
}

// drawLabels writes the times of at most maxLabels of the steps.
func (s Steps) drawLabels(c *canvas, count, maxLabels int, left, stepWidth, y float64) {
	for i := 0; i < count; i += count/maxLabels + 1 {
		c.text(left+float64(i)*stepWidth, y, "start", s.label(i, count))
	}
}

// Bars draws a stacked bar chart, with the first series at the bottom. It returns "" if there are no steps.
func (s Steps) Bars(format func(int64) string, stack ...Series) template.HTML {
	const left, right, top, bottom = 56.0, 612.0, 8.0, 128.0
	count := len(stack[0].Values)
	if count == 0 {
		return ""
	}
	sums := make([]int64, count)
	for _, series := range stack {
		for i, value := range series.Values {
			sums[i] += value
		}
	}
	// The values are whole numbers, and an axis that reaches 3 has no ticks between them.
	y := newAxis(0, float64(max(slices.Max(sums), 3)), false, bottom, top)
	stepWidth := (right - left) / float64(count)
	var c canvas
	c.yAxis(y, left, right, func(tick float64) string { return format(int64(tick)) })
	s.drawLabels(&c, count, 5, left, stepWidth, bottom+16)
	for i := range count {
		base := bottom
		for _, series := range stack {
			height := bottom - y.position(float64(series.Values[i]))
			tooltip := s.label(i, count) + ": " + format(series.Values[i]) + " " + series.Name
			c.bar(series.Class, left+float64(i)*stepWidth, base, barShare*stepWidth, height, tooltip)
			base -= height
		}
	}
	return c.svg("chart", 620, 150)
}

// Rows draws a timeline of count steps. Each row of values has its own scale, with its peak written on the right.
func (s Steps) Rows(count int, rows []Row) template.HTML {
	const left, right, minMarkWidth = 120.0, 1180.0, 4.0
	stepWidth := (right - left) / float64(count)
	xOf := func(at time.Time) float64 {
		x := left + stepWidth*float64(at.Sub(s.Start))/float64(s.Length)
		return min(max(x, left), right-minMarkWidth)
	}
	var c canvas
	y := 0.0
	for _, row := range rows {
		y += 20
		if row.Values != nil {
			y += 14
			peak := slices.Max(row.Values)
			c.text(right+6, y-6, "start", row.Format(peak))
			for i, value := range row.Values {
				height := 28 * float64(value) / float64(max(peak, 1))
				c.bar(row.Class, left+float64(i)*stepWidth, y-3, barShare*stepWidth, height, s.label(i, count)+": "+row.Format(value))
			}
		}
		for _, mark := range row.Marks {
			tooltip := mark.From.In(s.Start.Location()).Format(time.TimeOnly) + " " + mark.Text
			c.bar(mark.Class, xOf(mark.From), y-3, max(xOf(mark.To)-xOf(mark.From), minMarkWidth), 14, tooltip)
		}
		c.text(0, y-6, "start", row.Name)
		c.gridLine(0, right, y)
	}
	s.drawLabels(&c, count, 8, left, stepWidth, y+16)
	return c.svg("chart", 1240, y+22)
}
