package store

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"helioscope/pipelines/query"
	"helioscope/platform/timerange"
)

// unindexedLabels are those that configsets/logs.xml gives only doc values.
var unindexedLabels = []string{"node", "origin", "source", "shard", "replica", "core", "path", "slot"}

// anyOf is one clause for any number of a field's values, where a clause for each would pass Solr's limit.
func anyOf(field string, values []string) string {
	const separator = "\u241f"
	options := "f=" + field + " separator=" + separator
	if slices.Contains(unindexedLabels, field) {
		// By default Solr looks in the index, and finds nothing.
		options += " method=docValuesTermsFilterPerSegment"
	}
	return "_query_:" + query.Quote("{!terms "+options+"}"+strings.Join(values, separator))
}

// hasLabel is a clause, after a space, that requires a value or, for "", that there is none.
func hasLabel(field, value string) string {
	if value == "" {
		return fmt.Sprintf(" -%s:[* TO *]", field)
	}
	return fmt.Sprintf(" +%s:%s", field, query.Quote(value))
}

// atInstant matches the events of one millisecond. A Span cannot say that of the first instant of the year 1, which is
// its open end and the time of a producer that never set one.
func atInstant(at time.Time) string { return between(at, at) }

func between(first, last time.Time) string {
	return fmt.Sprintf("event_timestamp:[%s TO %s]", timerange.Format(first), timerange.Format(last))
}
