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

// Write writes a page whose body is a template of html/template.
func Write(out io.Writer, title, body string, zone *time.Location, data any) error {
	whole, err := template.New("page").Funcs(template.FuncMap{
		"count": Count, "figure": Figure, "millis": Millis, "percent": Percent, "class": Class, "spark": spark, "zone": zone.String,
		"round": func(value float64) int64 { return int64(math.Round(value)) },
		"time":  func(at time.Time) string { return at.In(zone).Format(time.DateTime) },
	}).Parse(frame)
	if err == nil {
		_, err = whole.New("body").Parse(body)
	}
	if err != nil {
		return err
	}
	return whole.Execute(out, map[string]any{"Title": title, "Style": template.CSS(style), "Data": data})
}
