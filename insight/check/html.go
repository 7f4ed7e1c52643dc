package check

import (
	_ "embed"
	"io"
	"strings"
	"time"

	"helioscope/platform/render"
)

//go:embed check.html.tmpl
var htmlTemplate string

// page is what the template reads.
type page struct {
	Report
	At                               time.Time
	Heading                          string
	Critical, Warning, Info, Partial int
	Sections                         []section
	Gaps                             []gapGroup
	Accepted                         []ignoredGroup
}

// span is a run of prose or of code.
type span struct {
	Text   string
	IsCode bool
}

// Spans splits a text at its backticks. The template escapes each span, so nothing in one becomes markup.
func (page) Spans(text string) (spans []span) {
	for i, run := range strings.Split(text, "`") {
		spans = append(spans, span{run, i%2 == 1})
	}
	return spans
}

// Join lists names.
func (page) Join(names []string) string { return strings.Join(names, ", ") }

// WriteHTML writes the whole report as one page that needs no other file. at is when the snapshot was taken.
func (r Report) WriteHTML(out io.Writer, at time.Time, zone *time.Location) error {
	return render.Write(out, "Solr health check", htmlTemplate, zone, page{
		Report: r, At: at, Heading: r.heading(), Sections: r.sections(), Gaps: r.gapGroups(), Accepted: r.ignoredGroups(),
		Critical: r.count(Critical), Warning: r.count(Warning), Info: r.count(Info), Partial: r.incomplete(),
	})
}
