package workload

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"helioscope/platform/solrapi"
)

const (
	// benchParam is in each query of a load test, so that none is replayed later as a real one.
	benchParam = "helio.bench"

	sampleSize, generatedQueries, maxFields = 1000, 50_000, 40
	// maxFacetValues is the most distinct values that the sample may have in a field to facet on. A facet on a field such
	// as a key could fill the heap.
	maxFacetValues = 100
)

// Query is a search. Handler is such as "/select", and Params are encoded.
type Query struct{ Handler, Params string }

func newQuery(handler string, params url.Values) Query {
	params.Set(benchParam, "true")
	return Query{handler, params.Encode()}
}

// Asking returns the parameters of a search whose reply helio reads itself. They override the handler's defaults.
func Asking(q string, rows int) url.Values {
	return url.Values{"q": {q}, "defType": {"lucene"}, "fl": {"*"}, "rows": {fmt.Sprint(rows)}, "wt": {"json"}, benchParam: {"true"}}
}

var (
	plainField = regexp.MustCompile(`^[A-Za-z][\w.]*$`)
	quoting    = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `${`, `$\{`)
)

// field has the values that a sample of documents has in it.
type field struct {
	name    string
	strings []string
	numbers []float64
	// words is the strings, split at white space.
	words []string
}

func (f field) match(text string) string { return f.name + `:"` + quoting.Replace(text) + `"` }

func (f field) between(a, b float64) string {
	return fmt.Sprintf("%s:[%.0f TO %.0f]", f.name, min(a, b)-1, max(a, b)+1)
}

// searchable has the fields that can be searched: those with prose, those with a few distinct values, and those with numbers.
type searchable struct{ texts, labels, numbers []field }

// Generate makes queries of the words and values in a collection's first documents. about describes them.
func Generate(ctx context.Context, solr *solrapi.Client, collection string, seed uint64) (queries []Query, about string, _ error) {
	var reply struct {
		Response struct{ Docs []map[string]any }
	}
	if err := solr.Select(ctx, collection, Asking("*:*", sampleSize), &reply); err != nil {
		return nil, "", fmt.Errorf("read documents of %s: %w", collection, err)
	}
	if len(reply.Response.Docs) == 0 {
		return nil, "", fmt.Errorf("%s has no documents to make queries of; load some, or leave out --collection", collection)
	}
	s := classifyFields(fieldsOf(reply.Response.Docs), func(clause string) bool {
		found, err := solr.Count(ctx, collection, Asking(clause, 0))
		return err == nil && found > 0
	})
	random := rand.New(rand.NewPCG(seed, 1))
	for range generatedQueries {
		queries = append(queries, newQuery("/select", s.draw(random)))
	}
	about = fmt.Sprintf("generated queries (seed %d) on %d text, %d label and %d number fields",
		seed, len(s.texts), len(s.labels), len(s.numbers))
	return queries, about, ctx.Err()
}

func fieldsOf(documents []map[string]any) (fields []field) {
	byName := map[string]field{}
	for _, doc := range documents {
		for name, stored := range doc {
			values, multiValued := stored.([]any)
			if !multiValued {
				values = []any{stored}
			}
			f := byName[name]
			for _, value := range values {
				switch value := value.(type) {
				case string:
					f.strings = append(f.strings, value)
					f.words = append(f.words, strings.Fields(value)...)
				case float64:
					f.numbers = append(f.numbers, value)
				}
			}
			f.name = name
			byName[name] = f
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		if plainField.MatchString(name) && len(fields) < maxFields {
			fields = append(fields, byName[name])
		}
	}
	return fields
}

// classifyFields keeps only the fields in which a trial query finds something, as a stored field may not be indexed.
func classifyFields(fields []field, finds func(clause string) bool) (s searchable) {
	for _, f := range fields {
		findsValue := func(value string) bool { return finds(f.match(value)) }
		isProse := len(f.words) >= 2*len(f.strings)
		distinct := len(slices.Compact(slices.Sorted(slices.Values(f.strings))))
		switch {
		case len(f.numbers) > 0 && finds(f.between(f.numbers[0], f.numbers[0])):
			s.numbers = append(s.numbers, f)
		case len(f.words) == 0:
		case isProse && slices.ContainsFunc(f.words[:min(5, len(f.words))], findsValue):
			s.texts = append(s.texts, f)
		case distinct <= min(maxFacetValues, len(f.strings)/2) && findsValue(f.strings[0]):
			s.labels = append(s.labels, f)
		}
	}
	return s
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

// draw makes one query. Words come up as often as the documents have them.
func (s searchable) draw(random *rand.Rand) url.Values {
	params := url.Values{"q": {"*:*"}, "defType": {"lucene"}, "rows": {"10"}}
	if len(s.texts) > 0 {
		t := pick(random, s.texts)
		at := random.IntN(len(t.words) - 1)
		kind := random.Float64()
		switch {
		case kind < 0.55:
			params.Set("q", t.match(t.words[at]))
		case kind < 0.9:
			params.Set("q", t.match(t.words[at])+" OR "+t.match(pick(random, t.words)))
		default:
			params.Set("q", t.match(t.words[at]+" "+t.words[at+1]))
		}
	}
	if len(s.labels) > 0 && random.Float64() < 0.3 {
		f := pick(random, s.labels)
		params.Add("fq", f.match(pick(random, f.strings)))
	}
	if len(s.labels) > 0 && random.Float64() < 0.15 {
		params.Set("facet", "true")
		params.Set("facet.field", pick(random, s.labels).name)
		params.Set("facet.limit", "10")
	}
	if len(s.numbers) > 0 && random.Float64() < 0.1 {
		f := pick(random, s.numbers)
		// Each range is new, and would push the others out of a real collection's filter cache.
		params.Add("fq", "{!cache=false}"+f.between(pick(random, f.numbers), pick(random, f.numbers)))
	}
	return params
}
