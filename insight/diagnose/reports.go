package diagnose

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"regexp"
	"slices"
	"strings"
	plain "text/template"
	"time"

	"helioscope/insight/evidence"
	"helioscope/platform/render"
)

var (
	//go:embed report.html.tmpl
	htmlTemplate string
	//go:embed report.md.tmpl
	markdownTemplate string
	//go:embed report.txt.tmpl
	textTemplate string
)

// View is a report as a person reads it.
type View struct {
	Report
	// Source says what it is of.
	Source string
	// Console is the address that links are to. With none they are left out.
	Console string
	Zone    *time.Location
}

// Forms are the ways to write a view, by the ending of a file's name.
var Forms = map[string]func(View, io.Writer) error{"html": View.WriteHTML, "md": View.WriteMarkdown}

// WriteHTML writes one page that needs no other file.
func (v View) WriteHTML(out io.Writer) error {
	return render.Write(out, "Solr diagnosis", htmlTemplate, v.Zone, v)
}

// WriteMarkdown writes the start of a post-mortem.
func (v View) WriteMarkdown(out io.Writer) error { return v.write(out, markdownTemplate) }

// WriteText writes for a terminal.
func (v View) WriteText(out io.Writer) error { return v.write(out, textTemplate) }

// markup is what Markdown, or a site that shows it, would act on: mentions and bare links too.
var (
	markup    = regexp.MustCompile("[][\\\\`*_<>&|#~!$@]|://")
	backticks = regexp.MustCompile("`+")
)

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (v View) write(out io.Writer, text string) error {
	var written strings.Builder
	err := plain.Must(plain.New("").Funcs(plain.FuncMap{
		"line": oneLine, "inc": func(i int) int { return i + 1 },
		"md": func(text string) string { return markup.ReplaceAllString(oneLine(text), `\$0`) },
		"code": func(text string) string {
			fence := slices.Max(append(backticks.FindAllString(text, -1), "")) + "`"
			return fence + " " + oneLine(text) + " " + fence
		},
	}).Parse(text)).Execute(&written, v)
	if err == nil {
		_, err = io.WriteString(out, render.Printable(written.String()))
	}
	return err
}

// Date writes a time in full.
func (v View) Date(at time.Time) string { return at.In(v.Zone).Format(time.DateTime) }

// Clock leaves the date out if the report is of less than a day.
func (v View) Clock(at time.Time) string {
	if v.Until.Sub(v.Since) < 24*time.Hour-evidence.LookBack {
		return v.Date(at)[11:]
	}
	return v.Date(at)
}

// When says when a finding was.
func (v View) When(f *Finding) string {
	text := "from " + v.Date(f.Since) + " to " + v.Clock(f.Until)
	if f.Until.Sub(f.Since) < time.Second {
		text = "at " + v.Date(f.Since)
	}
	if f.Times > 1 {
		text = fmt.Sprint(f.Times, " times ", text)
	}
	return text
}

// URL is a link's whole address, or "".
func (v View) URL(link string) string {
	if link == "" || v.Console == "" {
		return ""
	}
	return strings.TrimSuffix(v.Console, "/") + link
}

// Entry is a row of the timeline as a list.
type Entry struct {
	Lane string
	Mark
}

// Entries lists the timeline, less the routine commits and pauses, and keeps the gravest if there are too many.
func (v View) Entries() (entries []Entry) {
	const most = 80
	for _, lane := range v.Timeline.Lanes {
		for _, mark := range lane.Marks {
			if mark.Tone != "info" || lane.Name != "Commits" && lane.Name != "GC pauses" {
				entries = append(entries, Entry{lane.Name, mark})
			}
		}
	}
	tones := []string{"error", "warn", "info"}
	slices.SortStableFunc(entries, func(a, b Entry) int { return slices.Index(tones, a.Tone) - slices.Index(tones, b.Tone) })
	entries = entries[:min(most, len(entries))]
	slices.SortStableFunc(entries, func(a, b Entry) int { return a.Time.Compare(b.Time) })
	return entries
}

// Chart draws the timeline.
func (v View) Chart() template.HTML {
	t := v.Timeline
	findings := render.Row{Name: "Findings"}
	for i, f := range v.Findings {
		findings.Marks = append(findings.Marks, render.Mark{From: f.Since, To: f.Until, Class: "error", Text: fmt.Sprint(i+1, ". ", f.Title)})
	}
	rows := []render.Row{
		findings, {Name: "Queries", Values: t.Queries, Format: render.Count}, {Name: "Query time, p95", Values: t.P95MS, Format: render.Millis},
		{Name: "Server errors", Values: t.ServerErrors, Format: render.Count, Class: "error"}, {Name: "Client errors", Values: t.ClientErrors, Format: render.Count, Class: "warn"},
	}
	for _, lane := range t.Lanes {
		row := render.Row{Name: lane.Name}
		for _, mark := range lane.Marks {
			row.Marks = append(row.Marks, render.Mark{From: mark.Time, To: mark.Until, Class: mark.Tone, Text: strings.TrimPrefix(mark.Node+": "+mark.Text, ": ")})
		}
		rows = append(rows, row)
	}
	return render.Steps{Start: t.Start.In(v.Zone), Length: time.Duration(t.StepMS) * time.Millisecond}.Rows(len(t.Queries), rows)
}
