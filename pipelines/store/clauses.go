package store

import (
	"fmt"
	"strings"
	"time"

	"helioscope/pipelines/event"
	"helioscope/pipelines/query"
	"helioscope/platform/timerange"
)

// AnyOf is one clause for any number of a field's values, where a clause for each would pass Solr's limit.
func AnyOf(field string, values []string) string {
	const separator = "\u241f"
	options := "f=" + field + " separator=" + separator
	if event.Lookup(field).Has(event.Unindexed) || field == SlotField {
		// By default Solr looks in the index, and finds nothing.
		options += " method=docValuesTermsFilterPerSegment"
	}
	return "_query_:" + query.Quote("{!terms "+options+"}"+strings.Join(values, separator))
}

// HasLabel is a clause that requires a field to have the value or, for "", to have none. It starts with a space.
func HasLabel(field, value string) string {
	if value == "" {
		return fmt.Sprintf(" -%s:[* TO *]", field)
	}
	return fmt.Sprintf(" +%s:%s", field, query.Quote(value))
}

// During matches the events of a span, whose ends can be open.
func During(span timerange.Range) string {
	end := func(at time.Time) string {
		if at.IsZero() {
			return "*"
		}
		return timerange.Format(at)
	}
	return fmt.Sprintf("event_timestamp:[%s TO %s]", end(span.Since), end(span.Until))
}

// Between matches the events from one time to another. Unlike During, it takes the zero time for the first instant of
// the year 1, which is the time of a producer that never set one.
func Between(first, last time.Time) string {
	return fmt.Sprintf("event_timestamp:[%s TO %s]", timerange.Format(first), timerange.Format(last))
}
