package console

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"helioscope/dashboards/grafana"
	"helioscope/pipelines/query"
	"helioscope/platform/timerange"
)

var (
	plainAge   = regexp.MustCompile(`^now-(\d{1,5}[smhdw])$`)
	plainValue = regexp.MustCompile(`^\w[\w.-]*$`)
)

// logsRedirect turns a dashboard's link, with Grafana's from, to and var-NAME, into a search on the logs page.
type logsRedirect struct{ scrapeInterval time.Duration }

func (l logsRedirect) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	link, now := r.URL.Query(), time.Now()
	board, found := grafana.Find(link.Get("board"))
	if found {
		fitToBoard(link, board, l.scrapeInterval, now)
	}
	view, err := logsView(link, now)
	if err != nil {
		http.Error(w, "This link to the logs cannot be read: "+err.Error(), http.StatusBadRequest)
		return
	}
	http.Redirect(w, r, "/?"+view.Encode(), http.StatusFound)
}

// fitToBoard makes a link cover the lines behind what a board shows.
func fitToBoard(link url.Values, board grafana.Board, scrapeInterval time.Duration, now time.Time) {
	// The address keeps variables that this board ignores. They must not narrow its logs: GC lines have no collection.
	for _, name := range grafana.VariableNames {
		if !board.Uses(name) {
			link.Del("var-" + name)
		}
	}
	// A range with a fixed start is usually a zoom on a spike. A rate shows a spike late, so its logs start earlier.
	span, err := timerange.ParseGrafana(link.Get("from"), cmp.Or(link.Get("to"), "now"), now)
	if err == nil && !strings.HasPrefix(link.Get("from"), "now") {
		lag := grafana.NewWindow(span.Since, span.Until, scrapeInterval).RateLag
		link.Set("from", strconv.FormatInt(max(span.Since.Add(-lag).UnixMilli(), 0), 10))
	}
}

// logsView returns the parameters of the logs page that show what a link asks for.
func logsView(link url.Values, now time.Time) (url.Values, error) {
	selection, err := grafana.ReadSelection(link)
	if err != nil {
		return nil, err
	}
	from, to := cmp.Or(link.Get("from"), "now-15m"), cmp.Or(link.Get("to"), "now")
	span, err := timerange.ParseGrafana(from, to, now)
	if err != nil {
		return nil, err
	}
	view := url.Values{"since": {timerange.Format(span.Since)}}
	age := plainAge.FindStringSubmatch(from)
	// A range that ends now stays open, so that the page keeps following the logs.
	if span.Until.Before(now) {
		view.Set("until", timerange.Format(span.Until))
	} else if age != nil {
		view.Set("since", age[1])
	}
	if link.Has("tz") {
		view.Set("tz", link.Get("tz"))
	}
	var terms []string
	for _, name := range grafana.VariableNames {
		values := selection[name]
		if len(values) > 0 {
			terms = append(terms, termFor(name, values))
		}
	}
	text := strings.TrimSpace(strings.Join(append(terms, link.Get("q")), " "))
	if text != "" {
		view.Set("q", text)
	}
	return view, nil
}

// termFor matches events whose field has exactly one of the values.
func termFor(field string, values []string) string {
	terms := make([]string, len(values))
	for i, value := range values {
		if !plainValue.MatchString(value) {
			value = query.Quote(value)
		}
		terms[i] = field + ":" + value
	}
	return strings.Join(terms, " OR ")
}
