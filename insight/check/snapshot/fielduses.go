package snapshot

import (
	"iter"
	"regexp"
	"strings"
	"unicode"

	"helioscope/pipelines/shape"
)

const fieldName = `[\pL_][\pL\pN_.-]*`

var (
	plainField = regexp.MustCompile(`^` + fieldName + `$`)
	// sortedField is a whole clause of a sort, so that a function's last argument is not taken for one.
	sortedField = regexp.MustCompile(`(?i)(?:^|,)\s*(` + fieldName + `)\s+(?:asc|desc)\b`)
	// The rest are matched against a shape, in which no literal is left to look like a field.
	searchedField  = regexp.MustCompile(`(` + fieldName + `):`)
	parsedField    = regexp.MustCompile(`\{!(?:terms?|field|prefix) [^}]*\bf=(` + fieldName + `)`)
	collapsedField = regexp.MustCompile(`\{!collapse [^}]*\bfield=(` + fieldName + `)`)
	localParams    = regexp.MustCompile(`\{![^}]*\}`)
	// jsonFacet allows for Solr's JSON, which needs no quotes.
	jsonFacet = regexp.MustCompile(`(?:^|,)\s*["']?field["']?\s*:\s*["']?(` + fieldName + `)`)
	// jsonWithoutDocValues matches the kinds of JSON facet that work from the index.
	jsonWithoutDocValues = regexp.MustCompile(`(?:type|method)["']?\s*:\s*["']?(?:range|heatmap|enum|stream)\b`)
)

// fieldUses returns the fields that a request's parameters sort, facet or filter on. It leaves out what it is not sure of.
func fieldUses(params string) map[FieldUse]bool {
	uses := map[FieldUse]bool{}
	addMatches := func(purpose Purpose, pattern *regexp.Regexp, text string) {
		for _, match := range pattern.FindAllStringSubmatch(text, -1) {
			uses[FieldUse{purpose, match[1]}] = true
		}
	}
	for name, encoded := range shape.Pairs(params) {
		switch name {
		case "sort", "group.sort":
			addMatches(Sort, sortedField, shape.Decode(encoded))
		case "facet.field", "facet.pivot", "group.field", "stats.field":
			for field := range facetFields(params, name, shape.Decode(encoded)) {
				uses[FieldUse{Facet, field}] = true
			}
		case "json.facet", "json":
			for object := range strings.FieldsFuncSeq(shape.Decode(encoded), func(r rune) bool { return r == '{' || r == '}' }) {
				if !jsonWithoutDocValues.MatchString(object) {
					addMatches(Facet, jsonFacet, object)
				}
			}
		case "q", "fq":
			filter := shape.Filter(shape.Decode(encoded))
			addMatches(Facet, collapsedField, filter)
			if isOfOwnIndex(filter) && (name == "fq" || shape.Param(params, "defType") != "dismax") {
				addMatches(Filter, parsedField, filter)
				addMatches(Filter, searchedField, filter)
			}
		}
	}
	delete(uses, FieldUse{Sort, "score"})
	delete(uses, FieldUse{Sort, "_docid_"})
	return uses
}

// isOfOwnIndex is false for a filter that searches another collection, or that asks for docValues in place of the index.
func isOfOwnIndex(filter string) bool {
	return !strings.Contains(filter, "fromIndex=") && !strings.Contains(filter, "method=docValues")
}

func facetFields(params, name, value string) iter.Seq[string] {
	return func(yield func(string) bool) {
		feature, _, _ := strings.Cut(name, ".")
		if shape.Param(params, feature) == "false" {
			return
		}
		for field := range strings.SplitSeq(localParams.ReplaceAllString(value, ""), ",") {
			field = strings.TrimSpace(field)
			// The method enum walks the terms, and needs no docValues.
			methods := shape.Param(params, "facet.method") + shape.Param(params, "f."+field+".facet.method")
			byTerms := name == "facet.field" && strings.Contains(methods, "enum")
			if !byTerms && plainField.MatchString(field) && !yield(field) {
				return
			}
		}
	}
}

// words yields all that could be a field's name in a text. A name can have dots and hyphens, but so can "f.title.qf" and
// "-title", so such a word is yielded whole and in pieces.
func words(text string) iter.Seq[string] {
	isJoiner := func(r rune) bool { return r == '.' || r == '-' }
	isSeparator := func(r rune) bool { return r != '_' && !isJoiner(r) && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return func(yield func(string) bool) {
		for word := range strings.FieldsFuncSeq(text, isSeparator) {
			if !yield(strings.TrimFunc(word, isJoiner)) {
				return
			}
			if !strings.ContainsFunc(word, isJoiner) {
				continue
			}
			for piece := range strings.FieldsFuncSeq(word, isJoiner) {
				if !yield(piece) {
					return
				}
			}
		}
	}
}
