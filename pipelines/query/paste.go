package query

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// linePrefix is what Solr's layout puts before a message, or any tail of that. The time is ignored, as
	// its zone is not known.
	linePrefix = regexp.MustCompile(`^\s*(?:(?:\d{4}-\d\d-\d\d[ T])?\d\d:\d\d:\d\d[.,]\d{3}Z?\s+)?` +
		`(?:(?P<level>TRACE|DEBUG|INFO|WARN|ERROR|FATAL)\s+)?(?:\([^\[\n]*(?:\[[^\]\n]*\][^\[\n]*)??\)\s+)?` +
		`(?:\[?(?P<context>(?: *[csrxt]:[^\s\]]*)* *)\](?:\s+(?:[a-z]\.)+[\w.$]+)?|(?:[a-z]\.){3,}[\w.$]+)(?:\s+|$)`)
	contextFields = map[string]string{"c": "collection", "s": "shard", "r": "replica", "x": "core", "t": "trace_id"}
	// jarOfFrame is left out, because a file's stack frames name their jars and the appender's do not.
	jarOfFrame = regexp.MustCompile(`\) ~?\[[^\]\n]*\]`)
	// lineJoints are where a file's line goes on from the message to the exception, and to each of its frames.
	lineJoints = regexp.MustCompile(`\s=>\s?|\s(?:at |Caused by: )|\n`)
)

// pastedLine reads a line that was copied from solr.log, whose prefix is fields here and not words.
func pastedLine(text string) (clause string, isLine bool) {
	match := linePrefix.FindStringSubmatch(text)
	if match == nil {
		return "", false
	}
	var required []string
	level := match[linePrefix.SubexpIndex("level")]
	if level != "" {
		required = append(required, "+level:"+Quote(level))
	}
	for _, pair := range strings.Fields(match[linePrefix.SubexpIndex("context")]) {
		name, value, _ := strings.Cut(pair, ":")
		if value != "" && len(required) <= len(contextFields) {
			required = append(required, "+"+contextFields[name]+":"+Quote(value))
		}
	}
	rest := asLogged(text[len(match[0]):])
	if rest != "" {
		required = append(required, "+"+rest)
	}
	return strings.Join(required, " "), required != nil
}

// asLogged matches text word for word, with no syntax.
func asLogged(text string) string {
	const maxPieces = 8
	var required []string
	for _, piece := range lineJoints.Split(jarOfFrame.ReplaceAllString(text, ")"), -1) {
		literal := term{quoted: true}
		clause := anyOf(literal.words("message", piece), literal.words("stack", piece))
		if clause != "" && len(required) < maxPieces {
			required = append(required, "+"+clause)
		}
	}
	if required == nil {
		return ""
	}
	return "(" + strings.Join(required, " ") + ")"
}

func (t term) isWord() bool { return t.field == "" && !t.isGroup && !t.quoted }

// isSyntax is true of a term that can mean something other than its words.
func (t term) isSyntax() bool {
	return !t.isWord() || t.negated || t.text == "NOT" || strings.ContainsAny(t.text, "*[") || t.text == "=>"
}

func (t term) excludes() bool { return t.negated || t.text == "NOT" }

// looksLogged tells whether terms have the punctuation of a log line, which nobody types into a query.
func looksLogged(terms []term) bool {
	hasPunctuation := func(t term) bool { return t.isWord() && !t.negated && strings.ContainsAny(t.text, "=[]{}&") }
	isComparison := func(t term) bool { return t.operator != "" && isNumberField(t.field) }
	return slices.ContainsFunc(terms, hasPunctuation) && !slices.ContainsFunc(terms, isComparison)
}

// mayBePasted tells whether terms should also match as the text that they are. It only ever adds matches, so it
// leaves alone an exclusion that someone may have typed.
func mayBePasted(terms []term) bool {
	words := 0
	for _, t := range terms {
		if t.isWord() && t.text != "OR" && t.text != "AND" {
			words++
		}
	}
	return slices.ContainsFunc(terms, term.isSyntax) && (looksLogged(terms) || words > 1 && !slices.ContainsFunc(terms, term.excludes))
}
