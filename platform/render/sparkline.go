package render

import (
	"html/template"
	"slices"
)

// sparkline draws a bar chart that fits into a table's cell. Each value has a name, which its tooltip shows.
func sparkline(values []int64, names []string) template.HTML {
	const pitch, barWidth, height = 12.0, 10.0, 17.0
	width := pitch * float64(len(values))
	var c canvas
	c.gridLine(0, width, height+0.5)
	for i, value := range values {
		share := float64(value) / float64(max(slices.Max(values), 1))
		c.bar("", pitch*float64(i), height, barWidth, height*share, names[i]+": "+Count(value))
	}
	return c.svg("", width, height+1)
}
