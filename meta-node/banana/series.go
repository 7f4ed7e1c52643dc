package banana

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"helioscope/pipelines/store"
	"helioscope/platform/httpapi"
)

// maxSteps is about as many points as a panel has pixels.
const maxSteps = 400

// chart is the request of a histogram panel that plots a field's values, with a line for each value of groupField.
type chart struct {
	timeField, valueField, groupField string
	maxRows                           int64
	// scope has the parameters that say which documents are meant.
	scope url.Values
}

func readChart(params url.Values) (chart, error) {
	fields := strings.Fields(params.Get("fl"))
	maxRows, err := strconv.ParseInt(params.Get("rows"), 10, 64)
	if err != nil || len(fields) != 2 || !fieldName.MatchString(fields[0]+fields[1]) {
		return chart{}, errors.New("a chart of values needs one time field, one value field and a number of rows; set them in the panel")
	}
	scope := maps.Clone(params)
	for _, name := range []string{"fl", "sort", "group", "group.field", "group.limit"} {
		scope.Del(name)
	}
	scope.Set("rows", "0")
	scope.Set("wt", "json")
	return chart{fields[0], fields[1], params.Get("group.field"), maxRows, scope}, nil
}

// plotValues answers with the documents if the panel takes them all. With more, Solr would return only some and the
// chart would end early, so the answer has the mean of each step of time, in the same form.
func (p proxy) plotValues(w http.ResponseWriter, r *http.Request, family store.Family, params url.Values) {
	c, err := readChart(params)
	if err != nil {
		fail(w, http.StatusBadRequest, err)
		return
	}
	var all struct {
		Count       int64
		First, Last time.Time
	}
	err = p.facet(r.Context(), family, c.scope, object{"first": "min(" + c.timeField + ")", "last": "max(" + c.timeField + ")"}, &all)
	if err != nil {
		failSearch(w, err)
		return
	}
	if all.Count <= c.maxRows {
		p.forward(w, r, family, params)
		return
	}
	length := stepFor(all.Last.Sub(all.First))
	var found struct{ Steps store.Buckets[step] }
	err = p.facet(r.Context(), family, c.scope, c.stepsFacet(all.First.Truncate(length), all.Last, length), &found)
	if err != nil {
		failSearch(w, err)
		return
	}
	httpapi.Reply(w, http.StatusOK, c.reply(found.Steps.Buckets, length))
}

func (p proxy) facet(ctx context.Context, family store.Family, scope url.Values, facets object, result any) error {
	params := maps.Clone(scope)
	params.Set("json.facet", facets.String())
	return p.searchInto(ctx, family, params, &struct{ Facets any }{result})
}

// stepFor is a round length, of which the span holds at most maxSteps.
func stepFor(span time.Duration) time.Duration {
	for _, unit := range []time.Duration{time.Second, 10 * time.Second, time.Minute, 10 * time.Minute} {
		count := span/maxSteps/unit + 1
		if count < 6 {
			return count * unit
		}
	}
	return (span/maxSteps/time.Hour + 1) * time.Hour
}

// mean is of the documents of one line in one step. At is the time of the first.
type mean struct {
	Val   any
	Count int64
	At    time.Time
	Mean  *float64
}

// step has its own mean if the chart has one line, and else Lines.
type step struct {
	mean
	Lines store.Buckets[mean]
}

func (c chart) stepsFacet(start, last time.Time, length time.Duration) object {
	figures := object{"at": "min(" + c.timeField + ")", "mean": "avg(" + c.valueField + ")"}
	if c.groupField != "" {
		figures = object{"lines": store.Terms(c.groupField, store.NoLimit).Nest(figures).With("missing", true)}
	}
	return object{"steps": object{
		"type": "range", "field": c.timeField, "mincount": 1, "facet": figures,
		"start": start.UTC().Format(time.RFC3339),
		"end":   last.Add(time.Second).UTC().Format(time.RFC3339),
		"gap":   fmt.Sprintf("+%dSECONDS", length/time.Second),
	}}
}

// reply has a document for each mean. Our patch of the panel reads mean_of and each document's stands_for.
func (c chart) reply(steps []step, length time.Duration) object {
	lines := map[string][]object{}
	add := func(line string, m mean) {
		if m.Count > 0 && m.Mean != nil {
			lines[line] = append(lines[line], object{c.timeField: m.At, c.valueField: *m.Mean, "stands_for": m.Count})
		}
	}
	for _, s := range steps {
		add("", s.mean)
		add("", s.Lines.Missing)
		for _, m := range s.Lines.Buckets {
			add(fmt.Sprint(m.Val), m)
		}
	}
	if c.groupField == "" {
		return object{"mean_of": shortLength(length), "response": object{"docs": append([]object{}, lines[""]...)}}
	}
	groups := []object{}
	for _, name := range slices.Sorted(maps.Keys(lines)) {
		groups = append(groups, object{"groupValue": name, "doclist": object{"docs": lines[name]}})
	}
	return object{"mean_of": shortLength(length), "grouped": object{c.groupField: object{"groups": groups}}}
}

func shortLength(length time.Duration) string {
	switch {
	case length >= time.Hour:
		return fmt.Sprintf("%dh", length/time.Hour)
	case length >= time.Minute:
		return fmt.Sprintf("%dm", length/time.Minute)
	}
	return length.String()
}
