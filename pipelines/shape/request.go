package shape

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
)

// The marks at the end of a fingerprint that is not the whole shape.
const (
	// NotLogged is for a request with no query in its line, as when that came in a JSON body.
	NotLogged = "(query not logged)"
	// Cut is for a line that its layout has cut short.
	Cut = "(cut)"
)

const (
	maxFingerprintBytes = 1000
	// maxDepth bounds the work on nested text. What lies deeper is a literal.
	maxDepth = 12
)

// role says how a parameter's value is shaped.
type role int

const (
	literal role = iota
	// ignored parameters say how to answer or who asks, and are left out.
	ignored
	// name parameters name a field, a handler or the like, which stays in the shape.
	name
	query
	function
	object
)

var roles = func() map[string]role {
	all := map[string]role{}
	for r, names := range map[role]string{
		ignored: "wt version indent _ NOW TZ rid omitHeader echoParams json.nl json.wrf callback isShard distrib fsv shard.url " +
			"shards.purpose _stateVer_ _forwardedCount collection shards.info useParams.default " +
			"traceId trace_id requestId request_id reqId",
		name: "defType qt df q.op qf pf pf2 pf3 uf facet.field facet.pivot facet.range facet.interval facet.date " +
			"facet.method facet.sort facet.heatmap group.field stats.field hl.fl hl.method mlt.fl terms.fl " +
			"sfield expand.field suggest.dictionary spellcheck.dictionary useParams debug",
		query:    "q fq bq q.alt facet.query group.query hl.q expand.q expand.fq rq",
		function: "sort fl bf boost group.sort group.func expand.sort expr",
		object:   "json json.facet json.filter json.query",
	} {
		for _, param := range strings.Fields(names) {
			all[param] = r
		}
	}
	return all
}()

// carriesQuery is true of the parameters with which a client says what it wants.
func carriesQuery(param string) bool {
	switch param {
	case "q", "q.alt", "json", "json.query", "id", "ids", "expr", "stmt", "terms.fl", "suggest.q", "spellcheck.q":
		return true
	}
	return false
}

// Request is the fingerprint of a request that a client sent: its path, and its parameters in order of name.
func Request(path, params string) string {
	shapes, hasQuery := shapeParams(params, func(string) bool { return true })
	if !hasQuery {
		shapes = append(shapes, NotLogged)
	}
	return join(path, shapes)
}

// ShardRequest is the fingerprint of a request to a shard. It has only the parameters that the client must have sent, because
// Solr adds its defaults and changes the paging and the fields.
func ShardRequest(path, params string) string {
	shapes, _ := shapeParams(params, isFromClient)
	return join(path, shapes)
}

func isFromClient(param string) bool {
	switch param {
	case "q", "fq", "sort", "defType", "group.field", "facet.field", "json.facet":
		return true
	}
	return false
}

func shapeParams(params string, wanted func(string) bool) (shapes []string, hasQuery bool) {
	shapes = make([]string, 0, 8)
	var main, parser string
	for param, value := range Pairs(params) {
		if value == "" || !wanted(param) {
			continue
		}
		r := roles[param]
		if r == ignored {
			continue
		}
		hasQuery = hasQuery || carriesQuery(param)
		value = strings.TrimSpace(Decode(value))
		switch {
		case param == "q":
			main = cmp.Or(main, value)
		case value != "":
			shapes = append(shapes, Decode(param)+"="+shapeValue(r, value))
			if param == "defType" {
				parser = value
			}
		}
	}
	if main != "" {
		shapes = append(shapes, "q="+shapeQuery(main, parser, 0))
	}
	// The query and its filters come first, because people look for them first.
	rank := func(shape string) int {
		switch {
		case strings.HasPrefix(shape, "q="):
			return 0
		case strings.HasPrefix(shape, "fq="):
			return 1
		}
		return 2
	}
	slices.SortFunc(shapes, func(a, b string) int { return cmp.Or(rank(a)-rank(b), strings.Compare(a, b)) })
	return slices.Compact(shapes), hasQuery
}

func shapeValue(r role, value string) string {
	switch {
	case r == query, r == literal && strings.HasPrefix(value, "{!"):
		return shapeQuery(value, "", 0)
	case r == name, r == function:
		local, rest := cutLocalParams(value, 0)
		return local.shape + shapeFunction(rest)
	case r == object:
		return shapeJSON(value)
	case value == "true", value == "on":
		return "true"
	case value == "false", value == "off":
		return "false"
	}
	return "?"
}

func join(path string, shapes []string) string {
	return bound(strings.Join(slices.Insert(shapes, 0, path), " "))
}

// Filter is the fingerprint of an fq.
func Filter(value string) string { return bound(shapeQuery(strings.TrimSpace(value), "", 0)) }

// bound shortens a long fingerprint, with a checksum that keeps it apart from others that start and end alike.
func bound(fingerprint string) string {
	if len(fingerprint) <= maxFingerprintBytes {
		return fingerprint
	}
	head, tail := fingerprint[:maxFingerprintBytes-100], fingerprint[len(fingerprint)-60:]
	return strings.ToValidUTF8(fmt.Sprintf("%s …%08x… %s", head, crc32.ChecksumIEEE([]byte(fingerprint)), tail), "")
}
