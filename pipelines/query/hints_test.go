package query

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestHints(t *testing.T) {
	for text, want := range map[string][]string{
		"lveel:ERROR lveel:WARN": {"Did you mean the field level, for lveel?"},
		"Collection:products (a qtme>500)": {
			"Did you mean the field collection, for Collection?", "Did you mean the field qtime, for qtme?",
		},
		"level:(eror OR warning)":      {"Did you mean level:ERROR?"},
		Join("host:a", "kind:Query"):   {"Did you mean kind:query?"},
		"tenant:acme name_t:red uid:7": nil,
		"level:info kind:quer* lveel":  nil,
		"level:NOTICE kind:* level:":   nil,
	} {
		got := Hints(text)
		if !slices.Equal(got, want) {
			t.Errorf("Hints(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestFieldsAndUsualValuesGetNoHint(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		field, value := rapid.SampledFrom(fieldNames).Draw(t, "field"), rapid.StringMatching(`\w{0,8}`).Draw(t, "value")
		usual := usualValues[field]
		if usual != nil {
			value = rapid.SampledFrom(usual).Draw(t, "usual")
		}
		hints := Hints(field + ":" + value)
		if hints != nil {
			t.Errorf("%s:%s gets %q", field, value, hints)
		}
	})
}
