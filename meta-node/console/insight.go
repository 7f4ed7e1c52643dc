package console

import (
	"cmp"
	"errors"
	"net/http"
	"time"

	"helioscope/insight/digest"
	"helioscope/insight/trace"
	"helioscope/pipelines/store"
	"helioscope/platform/timerange"
)

// mostDigested keeps a page's digest to seconds. The CLI has no such limit.
const mostDigested = 50_000

func (s *server) digest(r *http.Request, search store.Search) (any, error) {
	span := search.Span
	span.Until = cmp.Or(span.Until, time.Now())
	read := func(span timerange.Range) (*digest.Digest, timerange.Range, error) {
		return digest.FromStore(r.Context(), s.store.Searcher(), digest.Scope{Query: queryText(r), Span: span, MostEvents: mostDigested})
	}
	compares := r.FormValue("compare") == "true"
	if compares && span.Since.IsZero() {
		return nil, badRequest{errors.New("to compare with the time before, choose a range with a start")}
	}
	order, err := digest.ParseOrder(r.FormValue("sort"))
	if err != nil {
		return nil, badRequest{err}
	}
	current, covered, err := read(span)
	if err != nil {
		return nil, err
	}
	current.Sort = order
	if !compares {
		return current.Report(search.Limit), nil
	}
	baseline, baselineSpan, err := read(timerange.Range{Since: span.Since.Add(-span.Until.Sub(span.Since)), Until: span.Since.Add(-time.Millisecond)})
	return current.Compare(covered, baseline, baselineSpan, search.Limit), err
}

func (s *server) trace(r *http.Request) (any, error) {
	span, err := readSpan(r)
	if err != nil {
		return nil, err
	}
	if r.FormValue("id") == "" {
		return nil, badRequest{errors.New("id is missing; give the rid or the trace id of a request's line")}
	}
	return trace.FromStore(r.Context(), s.store.Searcher(), r.FormValue("id"), span)
}
