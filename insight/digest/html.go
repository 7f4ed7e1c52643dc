package digest

import (
	_ "embed"
	"io"
	"time"

	"helioscope/platform/render"
)

//go:embed digest.html.tmpl
var htmlTemplate string

// WriteHTML writes the report as one page that needs no other file. source names the logs that were read.
func (r Report) WriteHTML(out io.Writer, source string, zone *time.Location) error {
	t := r.Timeline
	succeeded, mean := make([]int64, len(t.Count)), make([]int64, len(t.Count))
	for i, count := range t.Count {
		succeeded[i] = count - t.Errors[i]
		mean[i] = t.TotalMS[i] / max(count, 1)
	}
	steps := render.Steps{Start: t.Start.In(zone), Length: time.Duration(t.StepMS) * time.Millisecond}
	return render.Write(out, "Solr query digest", htmlTemplate, zone, map[string]any{
		"Report": r, "Source": source, "Decades": Decades[:], "Step": render.Millis(t.StepMS),
		"CountChart": steps.Bars(render.Count,
			render.Series{Name: "answered", Values: succeeded},
			render.Series{Name: "failed", Class: "bad", Values: t.Errors}),
		"MeanChart": steps.Bars(render.Millis, render.Series{Name: "mean", Values: mean}),
	})
}
