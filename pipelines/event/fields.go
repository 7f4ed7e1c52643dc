package event

import "slices"

// TimeField is the name of an event's time.
const TimeField = "event_timestamp"

// FieldType says how a field's values are searched. The console's API shows these names.
type FieldType string

// The types of field.
const (
	// ValueType is a string that is matched whole, and WordsType one that is matched word by word.
	ValueType  FieldType = "value"
	WordsType  FieldType = "words"
	NumberType FieldType = "number"
	FlagType   FieldType = "flag"
)

// Traits is a set of facts about a field.
type Traits uint

// The traits.
const (
	// Counted fields have few enough values for the store to list the commonest.
	Counted Traits = 1 << iota
	// OfRequest fields describe a request, rather than the line that was logged for it.
	OfRequest
	// DefaultSearch fields are compared with a search term that names no field.
	DefaultSearch
	// JavaClass fields hold a class name, which a search may give without its package.
	JavaClass
	// Unindexed fields are strings that the store keeps only in doc values.
	Unindexed
	// Fractional fields are numbers that need not be whole.
	Fractional
)

// NamedField is a field that the format names. Any other is an extra Field.
type NamedField struct {
	Name   string
	Type   FieldType
	Traits Traits
}

// NamedFields is the one table of an event's fields, apart from its time. The codec, the CSV, the query language and
// the API are made from it. Tests hold the store's schema to it, and also texts and numbers below.
var NamedFields = []NamedField{
	{"id", ValueType, 0},
	{"stream", ValueType, Counted},
	{"cluster", ValueType, Counted | DefaultSearch},
	{"host", ValueType, Counted | DefaultSearch},
	{"node", ValueType, Counted | DefaultSearch | Unindexed},
	{"origin", ValueType, Counted | Unindexed},
	{"source", ValueType, Counted | Unindexed},
	{"level", ValueType, Counted},
	{"logger", ValueType, Counted | DefaultSearch | JavaClass},
	{"thread", ValueType, 0},
	{"collection", ValueType, Counted | DefaultSearch},
	{"shard", ValueType, Counted | Unindexed},
	{"replica", ValueType, Counted | Unindexed},
	{"core", ValueType, Counted | DefaultSearch | Unindexed},
	{"trace_id", ValueType, DefaultSearch},
	{"rid", ValueType, DefaultSearch},
	{"kind", ValueType, Counted | OfRequest},
	{"path", ValueType, Counted | OfRequest | Unindexed},
	{"fingerprint", ValueType, Counted | OfRequest},
	{"pattern", ValueType, Counted},
	{"exception", ValueType, Counted | JavaClass},
	{"root_cause", ValueType, Counted | JavaClass},
	{"message", WordsType, 0},
	{"stack", WordsType, 0},
	{"qtime", NumberType, OfRequest},
	{"hits", NumberType, OfRequest},
	{"status", NumberType, Counted | OfRequest},
	{"pause_ms", NumberType, Fractional},
	{"seq", NumberType, 0},
	{"is_shard", FlagType, Counted | OfRequest},
	{"truncated", FlagType, 0},
}

const textCount, numberCount = 24, 4

var (
	// TextFields names the string fields, in the table's order.
	TextFields = FieldsOfType(ValueType, WordsType)
	// NumberFields names the numbers that an event may lack, which are all but seq.
	NumberFields = slices.Clip(FieldsOfType(NumberType)[:numberCount])
)

// texts points to the TextFields. It is written out because the codec calls it several times for each event.
func (e *Event) texts() [textCount]*string {
	return [...]*string{
		&e.ID, &e.Stream, &e.Cluster, &e.Host, &e.Node, &e.Origin, &e.Source, &e.Level, &e.Logger, &e.Thread,
		&e.Collection, &e.Shard, &e.Replica, &e.Core, &e.TraceID, &e.RID,
		&e.Kind, &e.Path, &e.Fingerprint, &e.Pattern, &e.Exception, &e.RootCause, &e.Message, &e.Stack,
	}
}

// numbers points to the NumberFields.
func (e *Event) numbers() [numberCount]*Number {
	return [...]*Number{&e.QTime, &e.Hits, &e.Status, &e.PauseMS}
}

// Has tells whether the field has a trait.
func (f NamedField) Has(trait Traits) bool { return f.Traits&trait != 0 }

// Lookup returns the field of a name. For the name of an extra field, the result has no type and no traits.
func Lookup(name string) NamedField {
	for _, field := range NamedFields {
		if field.Name == name {
			return field
		}
	}
	return NamedField{}
}

// FieldsOfType names the fields that have one of the types, in the table's order.
func FieldsOfType(types ...FieldType) (names []string) {
	for _, field := range NamedFields {
		if slices.Contains(types, field.Type) {
			names = append(names, field.Name)
		}
	}
	return slices.Clip(names)
}
