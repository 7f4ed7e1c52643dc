package server

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"helioscope/pipelines/event"
	"helioscope/pipelines/store"
	"helioscope/platform/render"
)

const (
	maxExported   = 1_000_000
	exportTimeout = 15 * time.Minute
)

var exportTypes = map[string]string{"ndjson": "application/x-ndjson", "csv": "text/csv; charset=utf-8"}

func (s *server) export(w http.ResponseWriter, r *http.Request) error {
	ctx, cancel := context.WithTimeout(r.Context(), exportTimeout)
	defer cancel()
	search, err := readScope(r)
	if err != nil {
		return err
	}
	count, err := s.logs.Count(ctx, search)
	if err != nil {
		return err
	}
	format := cmp.Or(r.FormValue("format"), "ndjson")
	if exportTypes[format] == "" {
		return badRequestf("format is ndjson or csv")
	}
	if count > maxExported {
		return badRequestf("%s events match, and an export takes %s; narrow the search, or use `helio logs search --limit`",
			render.Count(count), render.Count(maxExported))
	}

	// The file's name is the only place where it can say what it lacks.
	name := "logs-" + fileTime(time.Now())
	for _, part := range store.UnreadParts(ctx) {
		name += "-without-" + part
	}
	setHeaders(w, r, exportTypes[format])
	setFileName(w, name, format)

	write := func(e *event.Event) error { return render.WriteJSONLine(w, e) }
	finish := func() error { return nil }
	if format == "csv" {
		// Without a byte order mark, Excel reads UTF-8 as the system's code page.
		fmt.Fprint(w, "\ufeff")
		sheet := event.NewSheet(w)
		write, finish = sheet.Write, sheet.Close
	}
	// Twice the limit leaves room for what has arrived since the count.
	more, err := s.logs.Searcher().Search(ctx, queryText(r.Form), search.Span, 2*maxExported, write)
	if more || err != nil || finish() != nil {
		// Breaking the connection makes the download fail. A normal end would make a partial file look whole.
		panic(http.ErrAbortHandler)
	}
	return nil
}

func fileTime(at time.Time) string { return at.UTC().Format("20060102T150405Z") }

// setFileName makes a browser save the reply as a file.
func setFileName(w http.ResponseWriter, name, extension string) {
	w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="%s.%s"`, name, extension))
}
