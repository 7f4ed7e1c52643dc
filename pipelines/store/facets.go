package store

import (
	"context"
	"encoding/json"
	"strconv"
)

// Object is a JSON object in a request: one facet, or several by name.
type Object map[string]any

func (o Object) String() string {
	text, _ := json.Marshal(o) // It holds only strings, numbers and other objects.
	return string(text)
}

// With sets a key, and returns the object.
func (o Object) With(key string, value any) Object {
	o[key] = value
	return o
}

// Nest runs further facets within each of this one's buckets.
func (o Object) Nest(facets Object) Object { return o.With("facet", facets) }

// NoLimit makes a terms facet list every value.
const NoLimit = -1

// Terms is a facet with a bucket for each of a field's commonest values.
func Terms(field string, limit int) Object {
	return Object{"type": "terms", "field": field, "limit": limit}
}

// SortedTerms is a facet with a bucket for every value of a field, in order of value.
func SortedTerms(field string) Object { return Terms(field, NoLimit).With("sort", "index asc") }

// Matching is a facet of the documents that match a query.
func Matching(q string) Object { return Object{"type": "query", "q": q} }

// TimeBounds is the facets for the earliest and the latest time, which decode into a timerange.Range.
func TimeBounds() Object {
	return Object{"since": "min(event_timestamp)", "until": "max(event_timestamp)"}
}

// Buckets is Solr's reply to a terms or range facet.
type Buckets[Bucket any] struct {
	Buckets []Bucket
	// Missing is for the documents that lack the field, if the facet asked for it. Its Val is empty.
	Missing Bucket
}

// WithMissing returns all buckets, with Missing as the last.
func (b Buckets[Bucket]) WithMissing() []Bucket { return append(b.Buckets, b.Missing) }

// Tally is a bucket with no nested facets.
type Tally[Value any] struct {
	Val   Value
	Count int64
}

// Labels is the reply to a terms facet of a string field.
type Labels Buckets[Tally[string]]

// Values lists the values of the buckets.
func (l Labels) Values() (values []string) {
	for _, bucket := range l.Buckets {
		values = append(values, bucket.Val)
	}
	return values
}

// RawFacets is the reply to facets whose names are not known beforehand.
type RawFacets map[string]json.RawMessage

// Read decodes one facet. It leaves value alone if the facet is absent, as all are when nothing matches.
func (f RawFacets) Read(name string, value any) error {
	if f[name] == nil {
		return nil
	}
	return json.Unmarshal(f[name], value)
}

// FacetList runs a list of facets in one query, under numbered names, and returns their replies in the same order.
func FacetList[Reply any](ctx context.Context, view View, q string, list []Object) ([]Reply, error) {
	facets := Object{}
	for i, facet := range list {
		facets["facet"+strconv.Itoa(i)] = facet
	}
	var found RawFacets
	if err := view.Facet(ctx, q, facets, &found); err != nil {
		return nil, err
	}
	replies := make([]Reply, len(list))
	for i := range replies {
		if err := found.Read("facet"+strconv.Itoa(i), &replies[i]); err != nil {
			return nil, err
		}
	}
	return replies, nil
}
