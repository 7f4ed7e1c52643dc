package server

import (
	"net/http"
	"net/url"
	"strconv"
	"time"

	"helioscope/meta-node/api"
	"helioscope/pipelines/query"
	"helioscope/pipelines/store/reading"
	"helioscope/platform/timerange"
)

const defaultLimit = 100

func readRange(r *http.Request) (timerange.Range, error) {
	span, err := timerange.Parse(r.FormValue("since"), r.FormValue("until"), time.Now(), time.UTC)
	if err != nil {
		return span, badRequest{err}
	}
	return span, nil
}

func readNumber(r *http.Request, name string, fallback, minimum, maximum int) (int, error) {
	text := r.FormValue(name)
	if text == "" {
		return fallback, nil
	}
	number, err := strconv.Atoi(text)
	if err != nil || number < minimum || number > maximum {
		return 0, badRequestf("%s is a whole number from %d to %d", name, minimum, maximum)
	}
	return number, nil
}

func readLimit(r *http.Request) (int, error) {
	return readNumber(r, "limit", defaultLimit, 1, api.MaxLimit)
}

// queryText joins the parameter q and each filter into one query.
func queryText(params url.Values) string {
	return query.Join(append([]string{params.Get("q")}, params["filter"]...)...)
}

// readScope reads the query and the time range.
func readScope(r *http.Request) (search reading.Search, err error) {
	search.Query, err = query.Parse(queryText(r.URL.Query()))
	if err != nil {
		return search, err
	}
	search.Span, err = readRange(r)
	return search, err
}
