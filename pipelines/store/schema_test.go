package store

import (
	"encoding/xml"
	"io/fs"
	"slices"
	"testing"

	"helioscope/pipelines/event"
)

func TestTheSchemaOfLogsAgreesWithTheTableOfFields(t *testing.T) {
	content, err := fs.ReadFile(Logs.configFiles(), "schema.xml")
	if err != nil {
		t.Fatal(err)
	}
	var schema struct {
		Fields []struct {
			Name    string `xml:"name,attr"`
			Type    string `xml:"type,attr"`
			Indexed string `xml:"indexed,attr"`
		} `xml:"field"`
	}
	if err := xml.Unmarshal(content, &schema); err != nil {
		t.Fatal(err)
	}
	types := map[string]event.FieldType{
		"label": event.ValueType, "exact": event.ValueType, "words": event.WordsType,
		"figure": event.NumberType, "fraction": event.NumberType, "flag": event.FlagType,
	}
	others := append([]string{event.TimeField, "extra"}, InternalFields...)
	for _, inSchema := range schema.Fields {
		if slices.Contains(others, inSchema.Name) {
			continue
		}
		field := event.Lookup(inSchema.Name)
		for fault, has := range map[string]bool{
			"is not in the table with that type":   field.Type == "" || field.Type != types[inSchema.Type],
			"is counted, and has no doc values":    field.Has(event.Counted) && (inSchema.Type == "exact" || inSchema.Type == "words"),
			"is fractional in only one of the two": field.Has(event.Fractional) != (inSchema.Type == "fraction"),
			"is unindexed in only one of the two":  field.Has(event.Unindexed) != (inSchema.Type == "label" && inSchema.Indexed == "false"),
		} {
			if has {
				t.Errorf("the schema's %+v %s", inSchema, fault)
			}
		}
	}
	want := len(event.NamedFields) + len(others)
	if len(schema.Fields) != want {
		t.Errorf("the schema has %d fields, want %d", len(schema.Fields), want)
	}
}
