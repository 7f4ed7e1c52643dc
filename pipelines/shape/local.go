package shape

import (
	"slices"
	"strings"
)

// localParams is a "{!type key=value}".
type localParams struct {
	parser, shape string
	uncached      bool
}

// cutLocalParams takes the local parameters from the start of text, if it has any.
func cutLocalParams(text string, depth int) (local localParams, rest string) {
	rest, found := strings.CutPrefix(text, "{!")
	if !found {
		return local, text
	}
	var pairs [][2]string
	for rest = strings.TrimLeft(rest, spaces); rest != "" && rest[0] != '}'; rest = strings.TrimLeft(rest, spaces) {
		var key, value string
		key, value, rest = cutLocalParam(rest)
		if key == "type" || key == "" {
			local.parser = value
		} else {
			pairs = append(pairs, [2]string{key, value})
		}
	}
	var shapes []string
	for _, pair := range pairs {
		local.uncached = local.uncached || pair == [2]string{"cache", "false"}
		shapes = append(shapes, pair[0]+"="+shapeLocalValue(pair[0], pair[1], local.parser, depth))
	}
	slices.Sort(shapes)
	local.shape = "{!" + strings.TrimSpace(local.parser+" "+strings.Join(shapes, " ")) + "}"
	return local, strings.TrimPrefix(rest, "}")
}

// cutLocalParam takes "key=value", or a parser's name as a value with no key.
func cutLocalParam(text string) (key, value, rest string) {
	end := strings.IndexAny(text, "= \t\r\n}")
	if end < 0 {
		return "", text, ""
	}
	if text[end] != '=' {
		return "", text[:end], text[end:]
	}
	value, rest = cutWord(text[end+1:], spaces+"}")
	return text[:end], value, rest
}

func shapeLocalValue(key, value, parser string, depth int) string {
	if strings.HasPrefix(value, "$") {
		return value
	}
	switch key {
	case "f", "field", "df", "qf", "pf", "sfield", "from", "to", "fromIndex", "method", "score",
		"tag", "ex", "excludeTags", "cache", "q.op", "defType", "nullPolicy", "incl", "incu":
		return value
	case "b", "sort", "min", "max":
		if depth < maxDepth {
			return shapeFunction(value)
		}
	case "v":
		return shapeQuery(value, parser, depth+1)
	case "which", "of", "filter", "filters", "must", "should", "must_not", "preFilter", "query", "reRankQuery":
		return shapeQuery(value, "", depth+1)
	}
	return "?"
}

// shapeQuery returns the shape of a query for a parser. The query's own local parameters can name another parser.
func shapeQuery(text, parser string, depth int) string {
	if depth > maxDepth {
		return "?"
	}
	local, rest := cutLocalParams(text, depth)
	if local.parser != "" {
		parser = local.parser
	}
	rest = strings.TrimSpace(rest)
	if rest == "" {
		return local.shape
	}
	switch parser {
	case "func", "frange":
		return local.shape + shapeFunction(rest)
	case "dismax", "term", "terms", "prefix", "field", "raw", "knn", "mlt", "simple", "xmlparser", "surround", "min_hash", "payload_check":
		return local.shape + "?"
	}
	reader := clauseReader{rest: rest}
	return local.shape + reader.group(depth, false)
}

// Uncached rewrites an fq so that Solr keeps it out of the filter cache. cached is false if Solr does that already.
func Uncached(filter string) (rewritten string, cached bool) {
	filter = strings.TrimSpace(filter)
	local, rest := cutLocalParams(filter, 0)
	switch {
	case local.uncached || local.parser == "collapse":
		return filter, false
	case local.shape == "":
		return "{!cache=false}" + filter, true
	}
	head := strings.TrimSuffix(filter[:len(filter)-len(rest)], "}")
	if strings.Contains(head, "cache=true") {
		return strings.Replace(head, "cache=true", "cache=false", 1) + "}" + rest, true
	}
	after, named := strings.CutPrefix(head, "{!"+local.parser)
	if named && local.parser != "" {
		return "{!" + local.parser + " cache=false" + after + "}" + rest, true
	}
	return head + " cache=false}" + rest, true
}
