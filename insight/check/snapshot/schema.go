package snapshot

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"helioscope/platform/render"
)

// Schema is a schema as it is declared. Its shape is that of the Schema API's reply.
type Schema struct {
	Version                           float64
	UniqueKey                         string
	FieldTypes, Fields, DynamicFields []Declaration
	CopyFields                        []CopyField
}

// Declaration is a field, a dynamic field or a field type. A property that it does not state is nil.
type Declaration struct {
	Name string
	// Type is a field's, and Class a type's.
	Type, Class        string
	Indexed, DocValues *flag
}

// CopyField is one copyField rule.
type CopyField struct{ Source, Dest string }

// Field is a field with the defaults of its type and of the schema's version applied.
type Field struct {
	Name string
	// Declared is the name in the schema, which is a pattern for a dynamic field.
	Declared string
	// Class is that of its type, with no package.
	Class              string
	Indexed, DocValues bool
}

// IsPrimitive tells whether it is a string, a number, a date or the like: one of Solr's own types that can have docValues.
func (f Field) IsPrimitive() bool {
	return f.IsPoint() || strings.HasPrefix(f.Class, "Trie") ||
		slices.Contains([]string{"StrField", "BoolField", "UUIDField", "EnumFieldType"}, f.Class)
}

// IsPoint tells whether it is a number or a date that is indexed as points.
func (f Field) IsPoint() bool { return strings.HasSuffix(f.Class, "PointField") }

// Field finds a field by name as Solr does: among the fields, and then among the dynamic ones, the longest pattern first.
func (s *Schema) Field(name string) (Field, bool) {
	declared, found := named(s.Fields, name)
	if found {
		return s.Resolve(declared), true
	}
	for _, dynamic := range s.DynamicFields {
		if matchesPattern(dynamic.Name, name) && len(dynamic.Name) > len(declared.Name) {
			declared, found = dynamic, true
		}
	}
	field := s.Resolve(declared)
	field.Name = name
	return field, found
}

// Resolve applies the defaults to a field or a dynamic field.
func (s *Schema) Resolve(declared Declaration) Field {
	fieldType, _ := named(s.FieldTypes, declared.Type)
	field := Field{Name: declared.Name, Declared: declared.Name, Class: render.Class(fieldType.Class)}
	byDefault := flag(s.Version >= 1.7 && field.IsPrimitive() || field.Class == "SortableTextField")
	field.DocValues = bool(*cmp.Or(declared.DocValues, fieldType.DocValues, &byDefault))
	field.Indexed = bool(*cmp.Or(declared.Indexed, fieldType.Indexed, new(flag(true))))
	return field
}

func named(declarations []Declaration, name string) (Declaration, bool) {
	at := slices.IndexFunc(declarations, func(d Declaration) bool { return d.Name == name })
	if at < 0 {
		return Declaration{}, false
	}
	return declarations[at], true
}

func matchesPattern(pattern, name string) bool {
	suffix, found := strings.CutPrefix(pattern, "*")
	if found {
		return strings.HasSuffix(name, suffix)
	}
	return strings.HasPrefix(name, strings.TrimSuffix(pattern, "*"))
}

func schemaOfFile(name string, root *element) (Schema, error) {
	if root.name != "schema" {
		return Schema{}, faultf("%s must be a <schema> element, and is <%.40s>", name, root.name)
	}
	schema := Schema{UniqueKey: root.find("uniqueKey").value()}
	schema.Version, _ = strconv.ParseFloat(root.attribute("version"), 64) // One with no version has the oldest defaults.
	schema.addDeclarations(root)
	return schema, nil
}

func (s *Schema) addDeclarations(parent *element) {
	for _, e := range parent.children {
		declared := Declaration{
			Name: e.attribute("name"), Type: e.attribute("type"), Class: e.attribute("class"),
			Indexed: statedFlag(e.attribute("indexed")), DocValues: statedFlag(e.attribute("docValues")),
		}
		switch e.name {
		case "types", "fields":
			// Older schemas group their declarations.
			s.addDeclarations(e)
		case "fieldType", "fieldtype":
			s.FieldTypes = append(s.FieldTypes, declared)
		case "field":
			s.Fields = append(s.Fields, declared)
		case "dynamicField":
			s.DynamicFields = append(s.DynamicFields, declared)
		case "copyField":
			s.CopyFields = append(s.CopyFields, CopyField{e.attribute("source"), e.attribute("dest")})
		}
	}
}

func statedFlag(text string) *flag {
	if text == "" {
		return nil
	}
	return new(flag(isTrue(text)))
}

// faults lists the names that the schema uses and does not declare, and the fields that it declares twice.
func (s *Schema) faults() (faults []string) {
	seen := map[string]bool{}
	for _, field := range slices.Concat(s.Fields, s.DynamicFields) {
		_, hasType := named(s.FieldTypes, field.Type)
		if !hasType && !strings.Contains(field.Type, "${") {
			faults = append(faults, fmt.Sprintf("the field %s has the type %q, which is not declared", field.Name, field.Type))
		}
		if seen[field.Name] {
			faults = append(faults, fmt.Sprintf("the field %s is declared twice", field.Name))
		}
		seen[field.Name] = true
	}
	if s.UniqueKey != "" && !seen[s.UniqueKey] && !strings.Contains(s.UniqueKey, "${") {
		faults = append(faults, fmt.Sprintf("the uniqueKey %s is not a declared field", s.UniqueKey))
	}
	for _, rule := range s.CopyFields {
		for _, name := range []string{rule.Source, rule.Dest} {
			_, found := s.Field(name)
			if !found && !strings.ContainsAny(name, "*$") {
				faults = append(faults, fmt.Sprintf("a copyField names %s, which is not a field", name))
			}
		}
	}
	return faults
}
