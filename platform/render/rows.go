package render

import (
	"fmt"
	"html"
	"html/template"
	"slices"
	"strings"
	"time"
)

// Row is one of a timeline's. It has a value for each step, or marks.
type Row struct {
	Name, Class string
	Values      []int64
	Format      func(int64) string
	Marks       []Mark
}

// Mark is something that happened. Its class is one of page.css.
type Mark struct {
	From, To    time.Time
	Class, Text string
}

// Rows draws rows over a count of steps, one below the other.
func (s Steps) Rows(count int, rows []Row) template.HTML {
	const left, width = 120.0, 1060.0
	var body strings.Builder
	each, y := width/float64(count), 0.0
	xOf := func(at time.Time) float64 {
		return left + min(max(each*float64(at.Sub(s.Start))/float64(s.Length), 0), width-4)
	}
	box := func(class string, x, wide, tall float64, title string) {
		fmt.Fprintf(&body, `<rect class="%s" x="%.1f" y="%.1f" width="%.1f" height="%.1f"><title>%s</title></rect>`, html.EscapeString(class), x, y-3-tall, wide, tall, html.EscapeString(title))
	}
	for _, row := range rows {
		y += 20
		if row.Values != nil {
			y += 14
			most := slices.Max(row.Values)
			fmt.Fprintf(&body, `<text x="%g" y="%g">%s</text>`, left+width+6, y-6, row.Format(most))
			for i, value := range row.Values {
				at := s.Start.Add(time.Duration(i) * s.Length)
				if value > 0 {
					box(row.Class, xOf(at), 0.85*each, max(28*float64(value)/float64(most), 1), at.Format(time.TimeOnly)+": "+row.Format(value))
				}
			}
		}
		for _, mark := range row.Marks {
			box(mark.Class, xOf(mark.From), max(xOf(mark.To)-xOf(mark.From), 4), 14, mark.From.In(s.Start.Location()).Format(time.TimeOnly)+" "+mark.Text)
		}
		fmt.Fprintf(&body, `<text y="%g">%s</text><line x2="%g" y1="%g" y2="%[4]g"/>`, y-6, html.EscapeString(row.Name), left+width, y)
	}
	for i := 0; i < count; i += count/8 + 1 {
		fmt.Fprintf(&body, `<text x="%.1f" y="%g">%s</text>`, left+float64(i)*each, y+16, s.label(i, count))
	}
	return template.HTML(fmt.Sprintf(`<svg class="chart" viewBox="0 0 1240 %g" role="img">%s</svg>`, y+22, body.String()))
}
