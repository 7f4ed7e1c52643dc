package console

import (
	"errors"
	"net/http"
	"slices"

	"helioscope/pipelines/event"
	"helioscope/pipelines/query"
	"helioscope/pipelines/store"
	"helioscope/platform/timerange"
)

const (
	searchPath = "/api/v1/logs/search"
	countPath  = "/api/v1/logs/count"
)

// searching is the route for a question about what a search finds.
func searching(answer func(*http.Request, store.Search) (any, error)) route {
	return func(r *http.Request) (any, error) {
		search, err := readSearch(r)
		if err != nil {
			return nil, err
		}
		return answer(r, search)
	}
}

func (s *server) search(r *http.Request, search store.Search) (any, error) {
	page, err := s.store.Search(r.Context(), search)
	var hints []string
	if len(page.Events) == 0 {
		hints = query.Hints(queryText(r))
	}
	// With the span, the next page can start where this one did, though an age has moved on.
	return struct {
		store.Page
		timerange.Range
		Hints []string `json:"hints,omitempty"`
	}{page, search.Span, hints}, err
}

type countReply struct {
	Count int64 `json:"count"`
}

func (s *server) count(r *http.Request, search store.Search) (any, error) {
	count, err := s.store.Count(r.Context(), search)
	return countReply{count}, err
}

func (s *server) histogram(r *http.Request, search store.Search) (any, error) {
	return s.store.Histogram(r.Context(), search)
}

func (s *server) patterns(r *http.Request, search store.Search) (any, error) {
	return s.store.Patterns(r.Context(), search)
}

func (s *server) values(r *http.Request, search store.Search) (any, error) {
	fields := slices.Compact(slices.Sorted(slices.Values(r.Form["field"])))
	if len(fields) == 0 {
		fields = []string{""}
	}
	for _, field := range fields {
		if err := store.CheckCounted(field); err != nil {
			return nil, badRequest{err}
		}
	}
	return s.store.TopValues(r.Context(), search, fields, r.FormValue("part"))
}

type fieldReply struct {
	Name string `json:"name"`
	// Type is value, words, number or flag.
	Type    string `json:"type"`
	Counted bool   `json:"counted"`
}

func listFields(*http.Request) (any, error) {
	var fields []fieldReply
	add := func(kind string, names ...string) {
		for _, name := range names {
			fields = append(fields, fieldReply{name, kind, slices.Contains(store.CountedFields, name)})
		}
	}
	for _, name := range event.TextFields {
		add(map[bool]string{true: "words", false: "value"}[name == "message" || name == "stack"], name)
	}
	add("number", append(event.NumberFields[:], "seq")...)
	add("flag", "is_shard", "truncated")
	return map[string]any{"fields": fields}, nil
}

func (s *server) around(r *http.Request) (any, error) {
	at, err := event.ParseTime(r.FormValue("at"))
	if err != nil || r.FormValue("id") == "" {
		return nil, badRequest{errors.New("give the event's id, and its event_timestamp as at")}
	}
	limit, err := readLimit(r)
	if err != nil {
		return nil, err
	}
	return s.store.Around(r.Context(), r.FormValue("id"), at, limit)
}
