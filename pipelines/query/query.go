// Package query is the language of log searches. It never passes the user's text to Solr as syntax.
package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"helioscope/pipelines/event"
)

// The limits of a query. Each word becomes about a dozen of Solr's 1,024 clauses.
const (
	MaxBytes = 16 << 10
	MaxTerms = 64
)

// Error says where and why a query cannot be read.
type Error struct {
	// Column counts characters from 1.
	Column int
	Reason string
}

func (e *Error) Error() string {
	return fmt.Sprintf("the query cannot be read at character %d: %s", e.Column, e.Reason)
}

// Query is a query that has been read. The zero Query matches everything.
type Query struct {
	solr          string
	aboutRequests bool
}

// IsRequestField tells whether a field describes a request, rather than the line that was logged for it.
func IsRequestField(name string) bool { return event.Lookup(name).Has(event.OfRequest) }

// AboutRequests tells whether the query selects by a request's field. A term that only excludes does not.
func (q Query) AboutRequests() bool { return q.aboutRequests }

func selectsRequests(terms []term) bool {
	for i, t := range terms {
		if t.negated || i > 0 && terms[i-1].text == "NOT" {
			continue
		}
		if IsRequestField(t.field) || selectsRequests(t.group) {
			return true
		}
	}
	return false
}

// Solr is the query in the syntax of Solr's standard parser.
func (q Query) Solr() string { return cmp.Or(q.solr, matchAll) }

// separator stands between the queries of a Join. It is the ASCII record separator, which no keyboard has.
const separator = "\x1e"

// Join makes one query of several that must all match. Each is read by itself, so a bracket or a quote that one
// leaves open takes in nothing of the next.
func Join(queries ...string) string { return strings.Join(queries, separator) }

// split undoes Join.
func split(text string) []string { return strings.Split(strings.ToValidUTF8(text, " "), separator) }

// Parse reads a query. Terms must all match, OR joins the terms on either side of it, and brackets group.
func Parse(text string) (Query, error) {
	if len(text) > MaxBytes {
		return Query{}, &Error{MaxBytes, fmt.Sprintf("it is over %d KiB; search for a part of it", MaxBytes>>10)}
	}
	var required []string
	used, aboutRequests := 0, false
	for _, subquery := range split(text) {
		s := scanner{text: subquery, terms: used}
		solr, err := s.read()
		if err != nil {
			return Query{}, err
		}
		used = s.terms
		aboutRequests = aboutRequests || selectsRequests(s.scanned)
		if solr != "" {
			required = append(required, solr)
		}
	}
	return Query{solr: strings.Join(required, " "), aboutRequests: aboutRequests}, nil
}

// read returns the scanner's text as clauses that are each required.
func (s *scanner) read() (string, error) {
	before := s.terms
	// Text that is matched as it was logged costs about as much as one term.
	solr, isLine := pastedLine(s.text)
	if isLine && before < MaxTerms {
		s.terms++
		return solr, nil
	}
	terms := s.scan(0, len(s.text), "")
	s.scanned = terms
	solr, err := allOf(terms)
	switch {
	case s.overflowAt > 0:
		err = &Error{s.overflowAt, fmt.Sprintf(`it has over %d terms; put long text in "quotes", or search for a part of it`, MaxTerms)}
	case err == nil && solr == "" && len(terms) > 0:
		err = &Error{1, "it has only punctuation, which is not indexed; add a word, or use * for everything"}
	}
	logged := asLogged(s.text)
	if logged == "" || before >= MaxTerms {
		return solr, err
	}
	// The text may have been pasted from a log. It then also matches word for word, or only so if it is no valid query.
	switch {
	case err == nil && mayBePasted(terms):
		solr = "+((" + solr + ") " + logged + ")"
	case err != nil && (looksLogged(terms) || s.overflowAt > 0 && !slices.ContainsFunc(terms, term.isSyntax)):
		s.terms = before + 1
		return "+" + logged, nil
	}
	return solr, err
}

// allOf joins terms by the operators among them.
func allOf(terms []term) (string, error) {
	var alternatives [][]string
	joined, negated := false, false
	for i, t := range terms {
		// An operator with nothing to act on is a word, as in a pasted "name:(red AND".
		isOperator := i < len(terms)-1 && !t.negated
		if isOperator && t.text == "NOT" {
			negated = !negated
			continue
		}
		if isOperator && i > 0 && (t.text == "OR" || t.text == "AND") {
			joined = t.text == "OR"
			continue
		}
		clause, err := t.clause()
		if err != nil {
			return "", err
		}
		if clause != "" {
			if t.negated != negated {
				clause = fmt.Sprintf("(%s -%s)", matchAll, clause)
			}
			if !joined || alternatives == nil {
				alternatives = append(alternatives, nil)
			}
			alternatives[len(alternatives)-1] = append(alternatives[len(alternatives)-1], clause)
		}
		joined, negated = false, false
	}
	required := make([]string, len(alternatives))
	for i, clauses := range alternatives {
		required[i] = "+" + anyOf(clauses...)
	}
	return strings.Join(required, " "), nil
}
