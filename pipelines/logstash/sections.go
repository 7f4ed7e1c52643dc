package logstash

import (
	"fmt"
	"regexp"
	"strings"
)

// tokenPattern knows enough of the pipeline language to tell its braces from those in comments, strings and regular expressions.
var tokenPattern = regexp.MustCompile(strings.Join([]string{
	`#[^\n]*`,
	`"(?:\\"|[^"])*"`,
	`'(?:\\'|[^'])*'`,
	`/(?:\\/|[^/])*/`,
	`\[[^\[\],"'\n]+\]`, // A field reference.
	`[\w-]+`,
	`=>`,
	`\S`,
}, "|"))

type token struct {
	text   string
	offset int
}

// tokenize splits a pipeline into tokens, and leaves out the comments.
func tokenize(source string) []token {
	var tokens []token
	for _, span := range tokenPattern.FindAllStringIndex(source, -1) {
		if source[span[0]] != '#' {
			tokens = append(tokens, token{source[span[0]:span[1]], span[0]})
		}
	}
	return tokens
}

// errorAt returns an error that starts with the token's line number.
func (t token) errorAt(source, problem string) error {
	return fmt.Errorf("%d: %s", 1+strings.Count(source[:t.offset], "\n"), problem)
}

// section is an input, filter or output block.
type section struct {
	kind token
	// body and tokens are what stands between its braces.
	body   string
	tokens []token
}

func splitSections(source string) ([]section, error) {
	var sections []section
	for tokens := tokenize(source); len(tokens) > 0; {
		kind := tokens[0]
		if len(tokens) < 2 || tokens[1].text != "{" {
			return nil, kind.errorAt(source, fmt.Sprintf("found %.20q where a section such as filter { } should start", kind.text))
		}
		end := closingBrace(tokens)
		if end < 0 {
			return nil, kind.errorAt(source, "this section is never closed; look for a missing brace or quote")
		}
		sections = append(sections, section{kind, source[tokens[1].offset+1 : tokens[end].offset], tokens[2:end]})
		tokens = tokens[end+1:]
	}
	return sections, nil
}

// closingBrace returns the index of the brace that closes the first one. It returns -1 if there is none, or a quote is left open.
func closingBrace(tokens []token) int {
	depth := 0
	for i, t := range tokens {
		switch t.text {
		case "{":
			depth++
		case "}":
			depth--
			if depth == 0 {
				return i
			}
		case `"`, `'`:
			return -1
		}
	}
	return -1
}
