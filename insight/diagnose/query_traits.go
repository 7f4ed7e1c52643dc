package diagnose

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"helioscope/pipelines/shape"
)

// trait is something about a query that makes it costly, and what to do about it.
type trait struct{ name, advice string }

// largeWindow is the start, rows or facet.limit from which a query is costly.
const largeWindow = 10_000

var leadingWildcard = regexp.MustCompile(`(?:^|[\s:(+-])(?:[*?]+[\pL\pN]|/\.[*+])`)

// traitOf returns the costly trait that a query's parameters show, or nil.
func traitOf(l *line) (found *trait) {
	for name, encoded := range shape.Pairs(l.Params()) {
		value := shape.Decode(encoded)
		number, _ := strconv.ParseInt(value, 10, 64)
		switch {
		case name == "start" && number >= largeWindow:
			return &trait{
				fmt.Sprintf("deep paging (start=%d)", number),
				"Page with cursorMark and a sort that ends in id, and refuse a large start in the application. " +
					"Each shard sorts start + rows documents.",
			}
		case (name == "rows" || name == "group.limit") && number >= largeWindow:
			found = &trait{
				fmt.Sprintf("a huge %s=%d", name, number),
				"Ask for fewer rows, and read a whole result with cursorMark or the /export handler.",
			}
		case strings.HasSuffix(name, "facet.limit") && (number < 0 || number >= largeWindow):
			found = &trait{
				fmt.Sprintf("a facet of all values (%s=%d)", name, number),
				"Set facet.limit to what is shown. To count a field's values use the hll() aggregation, and to list them all, /export.",
			}
		case (name == "q" || name == "fq") && found == nil && leadingWildcard.MatchString(value):
			found = &trait{
				"a leading wildcard",
				"A leading wildcard reads every term of its field. " +
					"Index the field with ReversedWildcardFilterFactory or n-grams, or refuse such searches.",
			}
		}
	}
	return found
}

// fieldUses are the uses of a field that are costly with some schemas. The pattern captures the field, and the texts take it as %s.
var fieldUses = []struct {
	pattern      *regexp.Regexp
	name, advice string
}{
	{
		regexp.MustCompile(`facet\.(?:field|pivot)=(?:\{![^}]*\})?([\w.]+)|json\.facet=.*?field"?:"?([\w.]+)`),
		"a facet on %s, which probably has very many values",
		`Count its values with json.facet={n:"hll(%s)"}. ` +
			"If they are many, facet on a coarser field or on fewer hits, and give it docValues.",
	},
	{
		regexp.MustCompile(` fq=[+-]?([\w.]+):`),
		"a filter on %s, which is probably not indexed",
		"Check /schema/fields/%s?showDefaults=true. " +
			"With indexed=false Solr reads the docValues of every document: set indexed=true and index again.",
	},
}

// otherCost matches what could make a query slow whatever its fields are.
var otherCost = regexp.MustCompile(`\{!|\w\(|group|stats|hl[=.]|spellcheck|mlt|~`)

// guessTrait blames a field that a slow fingerprint filters or facets on, and no quick one does. It can only guess, because
// logs do not have the schema. It returns nil if there is no such field.
func guessTrait(slow string, quick []string) *trait {
	if otherCost.MatchString(slow) {
		return nil
	}
	for _, use := range fieldUses {
		for _, match := range use.pattern.FindAllStringSubmatch(slow, -1) {
			if !slices.ContainsFunc(quick, func(other string) bool { return strings.Contains(other, match[0]) }) {
				field := cmp.Or(match[1:]...)
				return &trait{fmt.Sprintf(use.name, field), fmt.Sprintf(use.advice, field)}
			}
		}
	}
	return nil
}
