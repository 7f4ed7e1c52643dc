package store

import (
	"regexp"
	"slices"
	"testing"
)

func TestTheUnindexedLabelsAreThoseOfTheSchema(t *testing.T) {
	schema, err := configSets.ReadFile("configsets/logs.xml")
	if err != nil {
		t.Fatal(err)
	}
	var inSchema []string
	for _, match := range regexp.MustCompile(`name="(\w+)" type="label" indexed="false"`).FindAllSubmatch(schema, -1) {
		inSchema = append(inSchema, string(match[1]))
	}
	if !slices.Equal(inSchema, unindexedLabels) {
		t.Errorf("the schema has %v", inSchema)
	}
}
