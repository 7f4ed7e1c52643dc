package query

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"helioscope/pipelines/event"
)

const matchAll = "*:*"

// WordFields are the store's fields among whose words a term with no field is looked for.
var WordFields = append(event.FieldsOfType(event.WordsType), "extra")

func isNumberField(name string) bool { return event.Lookup(name).Type == event.NumberType }

func isTextField(name string) bool { return slices.Contains(event.TextFields, name) }

// Pair is the term under which a value of an extra field is indexed.
func Pair(name, value string) string { return name + "=" + value }

// Quote makes any text one literal of Solr's standard parser.
func Quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}

// hasWildcard tells whether some text of the term has a "*" outside quotes, which stands for any characters.
func (t term) hasWildcard(text string) bool { return !t.quoted && strings.Contains(text, "*") }

// literal is a term's value in Solr's syntax.
func (t term) literal(value string) string {
	if !t.hasWildcard(value) {
		return Quote(value)
	}
	var pattern strings.Builder
	for _, r := range value {
		if r != '*' && !isWordRune(r) {
			pattern.WriteByte('\\')
		}
		pattern.WriteRune(r)
	}
	return pattern.String()
}

// isWordRune agrees with the tokenizer in the store's configsets/logs.xml.
func isWordRune(r rune) bool {
	if r < unicode.MaxASCII {
		return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
	}
	return r >= 0xC0 && r <= 0x1FFF || r >= 0x2070 && r <= 0x2FFF || r >= 0x3040 && r <= 0x10FFFD
}

func anyOf(clauses ...string) string {
	clauses = slices.DeleteFunc(clauses, func(clause string) bool { return clause == "" })
	if len(clauses) < 2 {
		return strings.Join(clauses, "")
	}
	return "(" + strings.Join(clauses, " ") + ")"
}

// clause is the term for Solr, or "" if it has nothing to look for.
func (t term) clause() (string, error) {
	fieldType := event.Lookup(t.field).Type
	switch {
	case t.hasLoneBracket():
		return "", &Error{t.column, `this bracket has no partner; add one, or put the term in "quotes" to search for it as text`}
	case t.isGroup:
		clause, err := allOf(t.group)
		if clause != "" {
			clause = "(" + clause + ")"
		}
		return clause, err
	case t.field == "":
		return t.anywhere(t.value), nil
	case t.value == "" && !t.quoted:
		return t.anywhere(t.text), nil
	case fieldType == event.NumberType:
		return t.comparison()
	case t.operator != "":
		if isTextField(t.field) || t.field == event.TimeField {
			numbers := strings.Join(event.NumberFields, ", ")
			return "", &Error{t.column, fmt.Sprintf("%s is not a number; < and > work on seq, %s", t.field, numbers)}
		}
		return t.anywhere(t.text), nil
	case fieldType == event.FlagType:
		if t.value != "true" && t.value != "false" {
			return "", &Error{t.column, t.field + " is true or false"}
		}
		return t.field + ":" + t.value, nil
	case fieldType == event.WordsType:
		if t.value == "*" && !t.quoted {
			return t.field + ":[* TO *]", nil
		}
		return t.words(t.field, t.value), nil
	case fieldType == event.ValueType:
		return t.wholeValue(), nil
	}
	// It is an extra field, or text with a colon in it, such as the name_t:red of a logged query.
	return anyOf("extra_pairs:"+t.literal(Pair(t.field, t.value)), t.words("message", t.text), t.words("stack", t.text)), nil
}

func (t term) anywhere(text string) string {
	if !strings.ContainsFunc(text, isWordRune) {
		if !t.quoted && (text == "*" || text == matchAll) {
			return matchAll
		}
		return ""
	}
	var clauses []string
	for _, field := range WordFields {
		clauses = append(clauses, t.words(field, text))
	}
	// A wildcard would walk through every value of the fields that have millions.
	if !t.hasWildcard(text) {
		clauses = append(clauses, "level:"+Quote(text))
		for _, field := range event.NamedFields {
			if field.Has(event.DefaultSearch) {
				clauses = append(clauses, field.Name+":"+Quote(text))
			}
		}
	}
	return anyOf(clauses...)
}

// words matches the text's words in order. A wildcard works within one word, so with one, the order is free.
func (t term) words(field, text string) string {
	if !strings.ContainsFunc(text, isWordRune) {
		return ""
	}
	if !t.hasWildcard(text) {
		return field + ":" + Quote(text)
	}
	var required []string
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '*' && !isWordRune(r) }) {
		if strings.Trim(word, "*") != "" {
			required = append(required, "+"+field+":"+t.literal(word))
		}
	}
	return "(" + strings.Join(required, " ") + ")"
}

// normalValue is the term's value as the store would have it.
func (t term) normalValue() string {
	if t.field == "level" {
		return event.NormalLevel(t.value)
	}
	return t.value
}

func (t term) wholeValue() string {
	value := t.normalValue()
	clause := t.field + ":" + t.literal(value)
	if event.Lookup(t.field).Has(event.JavaClass) && !t.quoted && !strings.Contains(value, ".") {
		return anyOf(clause, t.field+":"+t.literal("*."+value))
	}
	return clause
}

func (t term) comparison() (string, error) {
	match := solrRange.FindStringSubmatch(t.value)
	if match != nil {
		from, fromErr := t.bound(match[2])
		to, toErr := t.bound(match[3])
		return t.field + ":" + match[1] + from + " TO " + to + match[4], cmp.Or(fromErr, toErr)
	}
	value, err := t.bound(t.value)
	bounds := map[string]string{"": "[%[1]s TO %[1]s]", ">": "{%s TO *]", ">=": "[%s TO *]", "<": "[* TO %s}", "<=": "[* TO %s]"}
	return t.field + ":" + fmt.Sprintf(bounds[t.operator], value), err
}

func (t term) bound(text string) (string, error) {
	if text == "*" && t.operator == "" {
		return text, nil
	}
	value, err := strconv.ParseFloat(text, 64)
	isAllowed := math.Abs(value) < 1<<53 && (value == math.Trunc(value) || event.Lookup(t.field).Has(event.Fractional))
	if err != nil || !isAllowed {
		const reason = "%s takes a whole number, as in %[1]s>500; put the term in quotes to search for it as text"
		return "", &Error{t.column, fmt.Sprintf(reason, t.field)}
	}
	return strconv.FormatFloat(value, 'f', -1, 64), nil
}
