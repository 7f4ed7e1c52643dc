package console

import (
	"fmt"
	"net/http"
	"strconv"
	"time"

	"helioscope/pipelines/query"
	"helioscope/pipelines/store"
	"helioscope/platform/timerange"
)

func readSpan(r *http.Request) (timerange.Range, error) {
	span, err := timerange.Parse(r.FormValue("since"), r.FormValue("until"), time.Now(), time.UTC)
	if err != nil {
		return span, badRequest{err}
	}
	return span, nil
}

func readNumber(r *http.Request, name string, usual, least, most int) (int, error) {
	if r.FormValue(name) == "" {
		return usual, nil
	}
	number, err := strconv.Atoi(r.FormValue(name))
	if err != nil || number < least || number > most {
		return 0, badRequest{fmt.Errorf("%s is a whole number from %d to %d", name, least, most)}
	}
	return number, nil
}

func readLimit(r *http.Request) (int, error) {
	return readNumber(r, "limit", 100, 1, store.MaxPageSize)
}

// queryText is q and each filter, as one query.
func queryText(r *http.Request) string {
	text := r.FormValue("q")
	return query.Join(append([]string{text}, r.Form["filter"]...)...)
}

// readScope reads the query and the time range.
func readScope(r *http.Request) (search store.Search, err error) {
	search.Query, err = query.Parse(queryText(r))
	if err == nil {
		search.Span, err = readSpan(r)
	}
	return search, err
}

func readSearch(r *http.Request) (store.Search, error) {
	search, err := readScope(r)
	search.Cursor = r.FormValue("cursor")
	if err == nil {
		search.Limit, err = readLimit(r)
	}
	return search, err
}
