package reading

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"helioscope/pipelines/event"
	"helioscope/pipelines/query"
	"helioscope/pipelines/store"
)

// countedFields is the order in which the error of CheckCounted offers the fields that are event.Counted.
const countedFields = "level, cluster, host, node, collection, shard, replica, core, kind, path, status, is_shard, " +
	"exception, root_cause, logger, source, origin, fingerprint, pattern, stream"

// CheckCounted fails for a field whose values cannot be counted.
func CheckCounted(field string) error {
	if !event.Lookup(field).Has(event.Counted) {
		return fmt.Errorf("the values of %.40q cannot be counted; choose among %s", field, countedFields)
	}
	return nil
}

// Value is a field's value, and how many events have it.
type Value struct {
	Value string
	Count int64
}

// Values has the commonest values of some fields among Total events.
type Values struct {
	Total  int64
	Fields map[string][]Value
	// Incomplete names the fields that have so many values that a commoner one than those listed may be left out.
	// The counts that are listed are still exact.
	Incomplete []string
}

// maxDistinct is how many values of a field Solr is asked for. Each shard sends only its own commonest, so a short
// list can lack the commonest of all. A reply with fewer values than were asked for has them all.
const maxDistinct = 10_000

// TopValues returns up to search.Limit values of each of some fields that pass CheckCounted. It keeps to the values that
// contain the substring, in upper or lower case.
func (r *Reader) TopValues(ctx context.Context, search Search, fields []string, substring string) (Values, error) {
	values := Values{Fields: map[string][]Value{}}
	selected, err := r.selectCounted(ctx, search)
	if err != nil {
		return values, err
	}
	// A value's count must be that of a search for it, and a search for a request's field leaves out the repeats.
	requests := selected
	if !search.Query.AboutRequests() && slices.ContainsFunc(fields, query.IsRequestField) {
		requests.repeats, err = selected.findRepeats(ctx)
		if err != nil {
			return values, err
		}
	}
	facets := store.Object{}
	for _, field := range fields {
		terms := store.Terms(field, maxDistinct)
		if query.IsRequestField(field) && requests.repeats != selected.repeats {
			terms["domain"] = store.Object{"filter": "+*:*" + requests.repeats.exclusion}
		}
		facets[field] = terms
	}
	var found store.RawFacets
	if err := selected.Facet(ctx, selected.counted(), facets, &found); err != nil {
		return values, err
	}
	if err := found.Read("count", &values.Total); err != nil {
		return values, err
	}
	for _, field := range fields {
		var counted valueFacet
		if err := found.Read(field, &counted); err != nil {
			return values, err
		}
		if len(counted.Buckets) < maxDistinct {
			values.Fields[field] = counted.commonest(substring, search.Limit)
			continue
		}
		scope := selected
		if query.IsRequestField(field) {
			scope = requests
		}
		top, whole, err := r.recount(ctx, scope, field, counted, substring, search.Limit)
		if err != nil {
			return values, err
		}
		values.Fields[field] = top
		if !whole {
			values.Incomplete = append(values.Incomplete, field)
		}
	}
	return values, nil
}

// valueFacet is a field's values, the commonest first.
type valueFacet store.Buckets[store.Tally[anyValue]]

func (f valueFacet) commonest(substring string, limit int) []Value {
	substring = strings.ToLower(substring)
	kept := []Value{}
	for _, bucket := range f.Buckets {
		if len(kept) < limit && strings.Contains(strings.ToLower(string(bucket.Val)), substring) {
			kept = append(kept, Value{string(bucket.Val), bucket.Count})
		}
	}
	return kept
}

// recount counts the values of a list that was cut, to which some shards may not have added their share.
// whole says that no value outside the list can belong among those returned.
func (r *Reader) recount(
	ctx context.Context, selected selection, field string, cut valueFacet, substring string, limit int,
) (top []Value, whole bool, err error) {
	var listed []string
	for _, value := range cut.commonest(substring, maxDistinct) {
		listed = append(listed, value.Value)
	}
	if listed == nil {
		return []Value{}, false, nil
	}
	q := selected.counted() + " +" + store.AnyOf(field, listed)
	var found struct{ Values valueFacet }
	if err := selected.Facet(ctx, q, store.Object{"values": store.Terms(field, store.NoLimit)}, &found); err != nil {
		return nil, false, err
	}
	l, err := r.Store.Layout(ctx)
	if err != nil {
		return nil, false, err
	}
	// No shard has held back a value with more events than the last in the list.
	var maxUnlisted int64
	for _, name := range selected.Collections {
		maxUnlisted += int64(len(l.Collections[name].Shards)) * cut.Buckets[maxDistinct-1].Count
	}
	top = found.Values.commonest("", limit)
	return top, len(top) == limit && top[limit-1].Count >= maxUnlisted, nil
}

// anyValue is a string, a number or a flag, as text.
type anyValue string

func (v *anyValue) UnmarshalJSON(raw []byte) error {
	*v = anyValue(event.PlainText(raw))
	return nil
}
