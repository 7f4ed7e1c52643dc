package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hbollon/go-edlib"

	"helioscope/pipelines/event"
)

var (
	fieldNames  = slices.Concat(event.TextFields, event.FieldsOfType(event.NumberType, event.FlagType))
	usualValues = map[string][]string{"level": event.Levels, "kind": event.Kinds}
)

// Hints names the likely typos of a query that found nothing. They are not errors, as any name can be an extra field.
func Hints(text string) (hints []string) {
	if len(text) > MaxBytes {
		return nil
	}
	for _, subquery := range split(text) {
		s := scanner{text: subquery}
		hints = appendHints(hints, s.scan(0, len(subquery), ""))
	}
	return hints
}

func appendHints(hints []string, terms []term) []string {
	for _, t := range terms {
		hint := t.hint()
		if hint != "" && !slices.Contains(hints, hint) {
			hints = append(hints, hint)
		}
		hints = appendHints(hints, t.group)
	}
	return hints
}

func (t term) hint() string {
	meant := misspelling(t.field, fieldNames)
	if meant != "" {
		return fmt.Sprintf("Did you mean the field %s, for %s?", meant, t.field)
	}
	meant = misspelling(t.normalValue(), usualValues[t.field])
	if meant != "" && !strings.Contains(t.value, "*") {
		return fmt.Sprintf("Did you mean %s:%s?", t.field, meant)
	}
	return ""
}

// misspelling returns the known word that differs from this one only in case and one typo, or "".
func misspelling(word string, known []string) string {
	if slices.Contains(known, word) {
		return ""
	}
	for _, meant := range known {
		// A short word is allowed no typo, as it is one letter from many others.
		typos := min(1, len(meant)/4)
		if len(word) <= len(meant)+typos && edlib.OSADamerauLevenshteinDistance(strings.ToLower(word), strings.ToLower(meant)) <= typos {
			return meant
		}
	}
	return ""
}
