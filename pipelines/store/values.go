package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"helioscope/pipelines/event"
	"helioscope/pipelines/query"
)

// CountedFields are those whose values can be counted. The others have too many, or are words.
var CountedFields = []string{
	"level", "cluster", "host", "node", "collection", "shard", "replica", "core", "kind", "path", "status", "is_shard",
	"exception", "root_cause", "logger", "source", "origin", "fingerprint", "pattern", "stream",
}

// Value is a field's value, and how many events have it.
type Value struct {
	Value string `json:"value"`
	Count int64  `json:"count"`
}

// Values has the commonest values of some fields among Total events.
type Values struct {
	Total  int64              `json:"total"`
	Fields map[string][]Value `json:"fields"`
	// Incomplete names the fields that have so many values that a commoner one than those listed may be left out.
	// The counts that are listed are still exact.
	Incomplete []string `json:"incomplete,omitempty"`
}

// maxDistinct is how many values of a field Solr is asked for. Each shard sends only its own commonest, so a short
// list can lack the commonest of all. A reply with fewer values than were asked for has them all.
const maxDistinct = 10_000

// TopValues returns up to search.Limit values of each of some CountedFields. With a part, it keeps to the values that
// have that text in them, in any case.
func (s *Store) TopValues(ctx context.Context, search Search, fields []string, part string) (Values, error) {
	values := Values{Fields: map[string][]Value{}}
	selected, err := s.selectEvents(ctx, search)
	if err != nil {
		return values, err
	}
	// A value's count is that of the search for it, which for a request's field is a search about requests.
	perRequest := selected.repeats
	if !search.Query.AboutRequests() && slices.ContainsFunc(fields, query.IsRequestField) {
		perRequest, err = s.findRepeats(ctx, selected.collections, selected.lines)
		if err != nil {
			return values, err
		}
	}
	facets := object{}
	for _, field := range fields {
		terms := object{"type": "terms", "field": field, "limit": maxDistinct}
		if query.IsRequestField(field) && perRequest != selected.repeats {
			terms["domain"] = object{"filter": "+*:*" + perRequest.exclusion}
		}
		facets[field] = terms
	}
	found, err := facet[rawFacets](ctx, s, selected.collections, selected.requests(), facets)
	if err != nil {
		return values, err
	}
	if err := found.read("count", &values.Total); err != nil {
		return values, err
	}
	for _, field := range fields {
		var counted valueFacet
		if err := found.read(field, &counted); err != nil {
			return values, err
		}
		top := counted.commonest(part, search.Limit)
		if len(counted.Buckets) == maxDistinct {
			ofField := selected
			if query.IsRequestField(field) {
				ofField.repeats = perRequest
			}
			var whole bool
			top, whole, err = s.recount(ctx, ofField, field, counted, part, search.Limit)
			if err != nil {
				return values, err
			}
			if !whole {
				values.Incomplete = append(values.Incomplete, field)
			}
		}
		values.Fields[field] = top
	}
	return values, nil
}

// valueFacet is a field's values, the commonest first.
type valueFacet struct {
	Buckets []struct {
		Val   anyValue
		Count int64
	}
}

func (f valueFacet) commonest(part string, limit int) []Value {
	part = strings.ToLower(part)
	kept := []Value{}
	for _, bucket := range f.Buckets {
		if len(kept) < limit && strings.Contains(strings.ToLower(string(bucket.Val)), part) {
			kept = append(kept, Value{string(bucket.Val), bucket.Count})
		}
	}
	return kept
}

// recount counts the values of a list that was cut, to which some shards may not have added their share.
// whole says that no value outside the list can belong among those returned.
func (s *Store) recount(ctx context.Context, selected selection, field string, cut valueFacet, part string, limit int) (
	top []Value, whole bool, err error,
) {
	var listed []string
	for _, value := range cut.commonest(part, maxDistinct) {
		listed = append(listed, value.Value)
	}
	if listed == nil {
		return []Value{}, false, nil
	}
	search := selected.requests() + " +" + anyOf(field, listed)
	facets := object{"values": object{"type": "terms", "field": field, "limit": -1}}
	found, err := facet[struct{ Values valueFacet }](ctx, s, selected.collections, search, facets)
	if err != nil {
		return nil, false, err
	}
	l, err := s.currentLayout(ctx)
	if err != nil {
		return nil, false, err
	}
	// No shard has held back a value with more events than the last in the list.
	var maxUnlisted int64
	for _, name := range selected.collections {
		maxUnlisted += int64(len(l.Collections[name].Shards)) * cut.Buckets[len(cut.Buckets)-1].Count
	}
	top = found.Values.commonest("", limit)
	return top, len(top) == limit && top[limit-1].Count >= maxUnlisted, nil
}

// CheckCounted fails for a field that is not one of CountedFields.
func CheckCounted(field string) error {
	if !slices.Contains(CountedFields, field) {
		return fmt.Errorf("the values of %.40q cannot be counted; choose among %s", field, strings.Join(CountedFields, ", "))
	}
	return nil
}

// anyValue is a string, a number or a flag, as text.
type anyValue string

func (v *anyValue) UnmarshalJSON(raw []byte) error {
	*v = anyValue(event.PlainText(raw))
	return nil
}
