package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"helioscope/pipelines/event"
	"helioscope/pipelines/store"
	"helioscope/platform/render"
)

const (
	mostExported = 1_000_000
	exportTime   = 15 * time.Minute
)

func (s *server) export(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), exportTime)
	defer cancel()
	format := cmp.Or(r.FormValue("format"), "ndjson")
	contentType := map[string]string{"ndjson": "application/x-ndjson", "csv": "text/csv; charset=utf-8"}[format]
	search, err := readScope(r)
	var count int64
	if err == nil {
		count, err = s.store.Count(ctx, search)
	}
	switch {
	case err != nil:
		fail(w, err)
		return
	case contentType == "":
		fail(w, badRequest{errors.New("format is ndjson or csv")})
		return
	case count > mostExported:
		fail(w, badRequest{fmt.Errorf("%s events match, and an export takes %s; narrow the search, or use `helio logs search --limit`", render.Count(count), render.Count(mostExported))})
		return
	}
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Cache-Control", "no-store")
	name := "logs-" + time.Now().UTC().Format("20060102T150405Z")
	// The file has no place of its own to say what it lacks.
	for _, part := range store.UnreadParts(ctx) {
		name += "-without-" + part
	}
	w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="%s.%s"`, name, format))

	write, finish := func(e *event.Event) error { return render.WriteJSONLine(w, e) }, func() error { return nil }
	if format == "csv" {
		// Without the mark, Excel takes UTF-8 for the system's code page.
		fmt.Fprint(w, "\ufeff")
		sheet := event.NewSheet(w)
		write, finish = sheet.Write, sheet.Close
	}
	// Twice the limit leaves room for what has arrived since the count.
	more, err := s.store.Searcher().Search(ctx, queryText(r), search.Span, 2*mostExported, write)
	if more || err != nil || finish() != nil {
		// A broken connection makes the download fail, where an end would pass a part for the whole.
		panic(http.ErrAbortHandler)
	}
}
