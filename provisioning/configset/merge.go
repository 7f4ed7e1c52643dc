package configset

import (
	"bytes"
	"maps"
	"regexp"
	"slices"

	"helioscope/platform/textfile"
)

const classicSchema, convertedSchema = "schema.xml", "schema.xml.bak"

var (
	// schemaFiles are in the order in which Solr looks for them.
	schemaFiles = []string{"managed-schema", "managed-schema.xml", classicSchema}
	// writtenByAPIs are the files of the Config API, of request parameters and of managed resources.
	writtenByAPIs = regexp.MustCompile(`^(configoverlay|params|_rest_managed|_schema_[^/]+)\.json$`)
	// generatedMark is in each schema that Solr has written.
	generatedMark = []byte("Solr managed schema - automatically generated")
)

// merged is a configset to upload.
type merged struct {
	Files
	// kept are the files that Solr wrote and the user's folder lacks.
	kept []string
	// lost are the fields of a schema that Solr wrote, which the user's lacks.
	lost []string
}

// merge lays the user's files over what Solr itself has written into the live configset.
func merge(live, wanted Files) merged {
	result := merged{Files: maps.Clone(wanted)}
	liveSchema, wantedSchema := live.schema(), wanted.schema()
	// Solr turns a schema.xml into a managed schema, and keeps the original beside that.
	converted := wantedSchema == classicSchema && liveSchema != classicSchema &&
		live.has(convertedSchema) && bytes.Equal(live[convertedSchema], wanted[classicSchema])
	if converted {
		delete(result.Files, classicSchema)
	}
	keepsSchema := converted || wantedSchema == ""
	for _, name := range slices.Sorted(maps.Keys(live)) {
		isSchema := name == liveSchema || name == convertedSchema
		if !wanted.has(name) && (writtenByAPIs.MatchString(name) || isSchema && keepsSchema) {
			result.Files[name] = live[name]
			result.kept = append(result.kept, name)
		}
	}
	if bytes.Contains(live[liveSchema], generatedMark) {
		// A schema that cannot be read is for Solr to refuse, with its own reason.
		remaining, err := fieldsOf(result.Files[result.schema()])
		if err == nil {
			before, _ := fieldsOf(live[liveSchema])
			result.lost = slices.DeleteFunc(slices.Sorted(maps.Keys(before)), func(field string) bool { return remaining[field] })
		}
	}
	return result
}

// schema returns the name of the schema file that Solr would use, or "" if there is none.
func (f Files) schema() string {
	for _, name := range schemaFiles {
		if f.has(name) {
			return name
		}
	}
	return ""
}

func fieldsOf(schema []byte) (map[string]bool, error) {
	type named struct {
		Name string `xml:"name,attr"`
	}
	var parsed struct {
		Fields        []named `xml:"field"`
		Dynamic       []named `xml:"dynamicField"`
		Nested        []named `xml:"fields>field"`
		NestedDynamic []named `xml:"fields>dynamicField"`
	}
	err := textfile.NewXMLDecoder(schema).Decode(&parsed)
	fields := map[string]bool{}
	for _, field := range slices.Concat(parsed.Fields, parsed.Dynamic, parsed.Nested, parsed.NestedDynamic) {
		fields[field.Name] = true
	}
	return fields, err
}
