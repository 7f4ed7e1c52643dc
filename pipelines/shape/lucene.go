package shape

import (
	"cmp"
	"slices"
	"strings"
)

// clauseReader reads the syntax of Solr's standard parser and of edismax. It refuses nothing, as logs have wrong queries too.
type clauseReader struct{ rest string }

// group returns the shape of the clauses up to the closing bracket or the end. A list has one shape, whatever its length and order.
func (r *clauseReader) group(depth int, bracketed bool) string {
	// operators has the operator before each clause, or "".
	clauses, operators := make([]string, 0, 4), make([]string, 0, 4)
	operator := ""
	for {
		r.rest = strings.TrimLeft(r.rest, " \t\r\n,")
		if r.rest == "" {
			break
		}
		switch {
		case r.rest[0] == ')':
			r.rest = r.rest[1:]
			if bracketed {
				return joinClauses(clauses, operators)
			}
		case r.takeWord("AND") || r.takeWord("&&"):
			operator = " AND "
		case r.takeWord("OR") || r.takeWord("||"):
			operator = " OR "
		default:
			clauses = append(clauses, r.clause(depth))
			operators = append(operators, operator)
			operator = ""
		}
	}
	return joinClauses(clauses, operators)
}

// joinClauses sorts the clauses and drops repeats if all operators are the same. Otherwise their order matters, and it drops only
// a clause that repeats its neighbour. Two clauses with AND between them always stay two, as that costs more than one.
func joinClauses(clauses, operators []string) string {
	if len(clauses) < 2 {
		return strings.Join(clauses, "")
	}
	between := operators[1]
	if !slices.ContainsFunc(operators[1:], func(other string) bool { return other != between }) {
		slices.Sort(clauses)
		clauses = slices.Compact(clauses)
		if len(clauses) == 1 && between == " AND " {
			clauses = append(clauses, clauses[0])
		}
		return strings.Join(clauses, cmp.Or(between, " "))
	}
	var shape strings.Builder
	for i, clause := range clauses {
		if i > 0 {
			if clause == clauses[i-1] && (operators[i] != " AND " || operators[i-1] == " AND ") {
				continue
			}
			shape.WriteString(cmp.Or(operators[i], " "))
		}
		shape.WriteString(clause)
	}
	return shape.String()
}

func (r *clauseReader) takeWord(word string) bool {
	rest, found := strings.CutPrefix(r.rest, word)
	found = found && (rest == "" || isSpace(rest[0]) || rest[0] == '(' || rest[0] == '"')
	if found {
		r.rest = rest
	}
	return found
}

func (r *clauseReader) clause(depth int) string {
	mark := ""
	if r.takeWord("NOT") || r.rest[0] == '-' || r.rest[0] == '!' {
		mark = "-"
	} else if r.rest[0] == '+' {
		mark = "+"
	}
	if mark != "" {
		// The sign of a number is part of the literal.
		if len(r.rest) > 1 && r.rest[0] == '-' && isDigit(r.rest[1]) {
			mark = ""
		}
		r.rest = strings.TrimLeft(r.rest, "+-! \t\r\n")
	}
	if r.rest == "*:*" || strings.HasPrefix(r.rest, "*:*") && strings.IndexByte(" )^", r.rest[3]) >= 0 {
		r.rest = r.rest[3:]
		return mark + "*:*" + r.suffixes()
	}
	field := r.field()
	return mark + field + r.value(field, depth) + r.suffixes()
}

func (r *clauseReader) field() string {
	length := nameLength(r.rest)
	if length == 0 || !strings.HasPrefix(r.rest[length:], ":") || strings.HasPrefix(r.rest[length:], "://") {
		return ""
	}
	field := r.rest[:length+1]
	r.rest = strings.TrimLeft(r.rest[length+1:], spaces)
	return field
}

func (r *clauseReader) value(field string, depth int) string {
	text := r.rest
	switch {
	case text == "" || text[0] == ')':
		return "?"
	case depth > maxDepth:
		r.rest = ""
		return "?"
	case text[0] == '(':
		r.rest = text[1:]
		return "(" + r.group(depth+1, true) + ")"
	case strings.HasPrefix(text, "filter("):
		r.rest = text[len("filter("):]
		return "filter(" + r.group(depth+1, true) + ")"
	case strings.HasPrefix(text, "{!"):
		local, rest := cutLocalParams(text, depth)
		r.rest = rest
		if rest == "" || isSpace(rest[0]) || rest[0] == ')' {
			return local.shape
		}
		return local.shape + r.value("", depth+1)
	case text[0] == '"':
		return r.phrase(field, depth)
	case text[0] == '[' || text[0] == '{':
		return r.rangeQuery()
	case text[0] == '/':
		end := quotedLength(text)
		if end > 1 && text[end-1] == '/' && endsTerm(text[end:]) {
			r.rest = text[end:]
			return "/?/"
		}
	}
	return r.term()
}

func endsTerm(rest string) bool {
	return rest == "" || isSpace(rest[0]) || strings.IndexByte("()^~", rest[0]) >= 0
}

func (r *clauseReader) phrase(field string, depth int) string {
	quoted := r.rest[:quotedLength(r.rest)]
	r.rest = r.rest[len(quoted):]
	switch field {
	case "_query_:":
		return `"` + shapeQuery(unquote(quoted), "", depth+1) + `"`
	case "_val_:":
		return `"` + shapeFunction(unquote(quoted)) + `"`
	}
	return `"?"`
}

// rangeQuery keeps an open end in the shape, because that changes the cost.
func (r *clauseReader) rangeQuery() string {
	text := r.rest
	end := strings.IndexAny(text, "]}")
	if end < 0 {
		r.rest = ""
		return "?"
	}
	r.rest = text[end+1:]
	from, to, isRange := strings.Cut(text[1:end], " TO ")
	if !isRange {
		return "?"
	}
	bound := func(value string) string {
		if strings.TrimSpace(value) == "*" {
			return "*"
		}
		return "?"
	}
	return text[:1] + bound(from) + " TO " + bound(to) + text[end:end+1]
}

// term keeps the place of a word's wildcards in the shape, because one at the start makes Solr read every term of the field.
func (r *clauseReader) term() string {
	text := r.rest
	length, laterStar := 0, false
	for length < len(text) && (length == 0 || !endsTerm(text[length:])) {
		laterStar = laterStar || length > 0 && text[length] == '*'
		if text[length] == '\\' {
			length++
		}
		length++
	}
	word := text[:min(length, len(text))]
	r.rest = text[len(word):]
	switch {
	case word == "*":
		return "*"
	case strings.Trim(word, "*") == "":
		return "?"
	case word[0] == '*' && laterStar:
		return "*?*"
	case word[0] == '*':
		return "*?"
	case laterStar:
		return "?*"
	}
	return "?"
}

// suffixes reads boosts and distances.
func (r *clauseReader) suffixes() string {
	boosted, fuzzy := "", ""
	for r.rest != "" && (r.rest[0] == '^' || r.rest[0] == '~') {
		if r.rest[0] == '^' {
			boosted = "^?"
		} else {
			fuzzy = "~?"
		}
		r.rest = strings.TrimLeft(r.rest[1:], "=0123456789.")
	}
	return fuzzy + boosted
}
