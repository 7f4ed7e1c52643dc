package query

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// term is one word, phrase, comparison or group.
type term struct {
	// text is the term as it was typed, less a leading "-".
	text            string
	column          int
	negated, quoted bool
	field, operator string
	value           string
	// group has the terms between the brackets, if isGroup is set.
	isGroup bool
	group   []term
}

var (
	fieldAndOperator = regexp.MustCompile(`^([\pL_@][\pL\pN_.@-]*)(:?[<>]=?|:)`)
	// A phrase ends at a quote that a space or the end follows. Curly quotes are what chat programs make of straight ones.
	phrase = regexp.MustCompile(`^["“]((?:\\.|[^\\])*?)["”](?:\s|$)`)
	// solrRange is the [100 TO *] that those who know Solr type.
	solrRange = regexp.MustCompile(`^([\[{]) *(\S+) +TO +([^\s\]}]+) *([\]}])(?:\s|$)`)
	escape    = regexp.MustCompile(`\\(["\\])`)
)

type scanner struct {
	text  string
	terms int
	// overflowAt is the column of the first term past the limit, or 0.
	overflowAt int
	// scanned is the terms that read has found. A pasted line has none.
	scanned []term
}

// scan reads the terms of text[from:to]. Those that name no field get the given one.
func (s *scanner) scan(from, to int, field string) []term {
	var terms []term
	for rest := s.text[from:to]; s.overflowAt == 0; {
		rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
		if rest == "" {
			break
		}
		t := term{column: utf8.RuneCountInString(s.text[:to-len(rest)]) + 1, field: field}
		s.terms++
		if s.terms > MaxTerms {
			s.overflowAt = t.column
		}
		after, found := strings.CutPrefix(rest, "-")
		if found && after != "" && strings.IndexFunc(after, unicode.IsSpace) != 0 {
			t.negated, rest = true, after
		}
		whole := rest
		match := fieldAndOperator.FindStringSubmatch(rest)
		if match != nil && field == "" {
			t.field, t.operator, rest = match[1], strings.TrimPrefix(match[2], ":"), rest[len(match[0]):]
		}
		rest = s.scanValue(&t, rest, to-len(rest))
		t.text = strings.TrimSpace(whole[:len(whole)-len(rest)])
		terms = append(terms, t)
	}
	return terms
}

// scanValue reads what follows a term's field: a group, a phrase, a range or a word. text starts at the given offset of
// the scanner's text. It returns what is left of it.
func (s *scanner) scanValue(t *term, text string, offset int) string {
	end := groupEnd(text)
	if end > 1 && t.takesGroup() {
		t.isGroup, t.group = true, s.scan(offset+1, offset+end, t.field)
		return text[end+1:]
	}
	quoted := phrase.FindStringSubmatch(text)
	if quoted != nil {
		t.quoted, t.value = true, escape.ReplaceAllString(quoted[1], "$1")
		return text[len(quoted[0]):]
	}
	t.value = solrRange.FindString(text)
	if t.value == "" || !isNumberField(t.field) || t.operator != "" {
		t.value = text[:strings.IndexFunc(text+" ", unicode.IsSpace)]
	}
	return text[len(t.value):]
}

// takesGroup is false after a name that is no field of ours, such as the name_t of a logged name_t:(red AND blue).
func (t term) takesGroup() bool {
	return t.operator == "" && (t.field == "" || isNumberField(t.field) || isTextField(t.field))
}

// hasLoneBracket is true of (level:ERROR, level:(ERROR and level:ERROR), which as text would silently find nothing.
// Beside any other word, such a bracket may well come from a log.
func (t term) hasLoneBracket() bool {
	if t.isGroup || t.quoted || strings.Count(t.text, "(") == strings.Count(t.text, ")") {
		return false
	}
	match := fieldAndOperator.FindStringSubmatch(strings.TrimLeft(t.text, "(-"))
	if match == nil || match[1] == "id" {
		return false
	}
	isAtEdge := strings.HasPrefix(t.value, "(") || strings.HasSuffix(t.value, ")")
	if t.field != "" && (t.field != match[1] || !isAtEdge) {
		return false
	}
	return isNumberField(match[1]) || isTextField(match[1])
}

// groupEnd returns the place of the bracket that closes the one at the start of text and also ends a term, or 0.
func groupEnd(text string) int {
	depth, quoted, escaped := 0, false, false
	for i, r := range text {
		switch {
		case escaped:
			escaped = false
		case quoted:
			escaped, quoted = r == '\\', r != '"' && r != '”'
		case r == '"' || r == '“':
			quoted = true
		case r == '(':
			depth++
		case r == ')':
			depth--
			if depth == 0 && strings.IndexFunc(text[i+1:]+" ", unicode.IsSpace) == 0 {
				return i
			}
		}
		if depth <= 0 {
			break
		}
	}
	return 0
}
