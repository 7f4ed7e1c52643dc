// Package render writes reports for people and their tools: an HTML page that needs no other file, and CSV.
package render

import (
	_ "embed"
	"html/template"
	"io"
	"math"
	"time"
)

var (
	//go:embed page.html.tmpl
	frame string
	//go:embed page.css
	style string
)

// Write writes a page. Its body is a template of html/template, which gets data and shows times in the zone.
func Write(out io.Writer, title, body string, zone *time.Location, data any) error {
	page := template.New("page").Funcs(template.FuncMap{
		"count": Count, "figure": Figure, "millis": Millis, "percent": Percent, "class": Class, "spark": sparkline, "zone": zone.String,
		"round": func(value float64) int64 { return int64(math.Round(value)) },
		"time":  func(at time.Time) string { return at.In(zone).Format(time.DateTime) },
	})
	template.Must(page.Parse(frame))
	if _, err := page.New("body").Parse(body); err != nil {
		return err
	}
	return page.Execute(out, map[string]any{"Title": title, "Style": template.CSS(style), "Data": data})
}
