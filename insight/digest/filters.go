package digest

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/axiomhq/hyperloglog"

	"helioscope/pipelines/enrich"
	"helioscope/pipelines/event"
	"helioscope/pipelines/shape"
)

// MaxFilters is how many shapes of filter are counted exactly.
const MaxFilters = 1000

// A filter is not worth caching if nearly every use has a new value, or if half do and its values overflow Solr's default cache.
const (
	minUses        = 20
	nearlyAll      = 0.9
	stockCacheSize = 512
)

// Filter is all the uses of one shape of fq.
type Filter struct {
	Fingerprint string `json:"fingerprint"`
	Count       int64  `json:"count"`
	// Distinct is how many entries it would have in an unlimited filter cache. Above a few thousand it is an estimate.
	Distinct int64 `json:"distinct"`
	// RepeatShare is the best hit ratio that it could have.
	RepeatShare float64 `json:"repeat_share"`
	// TotalMS is the time of the queries that had it.
	TotalMS int64 `json:"total_ms"`
	Cached  bool  `json:"cached"`
	// Advice is "" for a filter that is fine. Rewritten is Example with that advice applied.
	Advice    string `json:"advice"`
	Example   string `json:"example"`
	Rewritten string `json:"rewritten,omitempty"`
}

type filterTally struct {
	values  *hyperloglog.Sketch
	total   float64
	example string
	// withUnroundedNow counts the uses that match unroundedNow.
	withUnroundedNow int64
}

// unroundedNow matches date arithmetic with no "/" in it. Its text repeats, but its value changes every millisecond.
var unroundedNow = regexp.MustCompile(`\bNOW(?:[+ -]\d+[A-Z]+)*(?:$|[\s\]}),"])`)

// references matches the names of the parameters that a filter takes values from, as in $name or ${name}.
var references = regexp.MustCompile(`\$\{?([\w.]+)`)

const maxReferences = 16

func (w *workload) addFilters(e *event.Event, params string) {
	for name, encoded := range shape.Pairs(params) {
		if name != "fq" {
			continue
		}
		filter := strings.TrimSpace(shape.Decode(encoded))
		if filter != "" {
			w.filters.add(shape.Filter(filter), 1).add(filter, e, params)
		}
	}
}

// add counts one use of a filter, by a request with some parameters.
func (t *filterTally) add(filter string, e *event.Event, params string) {
	if t.values == nil {
		t.values = hyperloglog.New14()
	}
	if t.example == "" || len(t.example) > exampleBytes && len(filter) < len(t.example) {
		t.example = strings.Clone(event.Cut(filter, 4*exampleBytes))
	}
	// Solr's cache key is the filter with NOW and the other parameters filled in.
	cacheKey := []byte(filter)
	if strings.Contains(filter, "NOW") && unroundedNow.MatchString(filter) {
		t.withUnroundedNow++
		now := shape.Param(params, "NOW")
		if now != "" {
			cacheKey = append(cacheKey, now...)
		} else {
			cacheKey = strconv.AppendInt(cacheKey, enrich.StartOf(e).UnixMilli(), 10)
		}
	}
	if strings.Contains(filter, "$") {
		for _, reference := range references.FindAllStringSubmatch(filter, maxReferences) {
			cacheKey = append(cacheKey, shape.Param(params, reference[1])...)
		}
	}
	t.values.Insert(cacheKey)
	t.total += e.QTime.Value
}

func filterOf(r *row[filterTally]) Filter {
	t := &r.value
	f := Filter{Fingerprint: r.key, Count: int64(r.weight), TotalMS: int64(t.total), Example: t.example}
	f.Distinct = min(int64(t.values.Estimate()), f.Count)
	f.RepeatShare = 1 - ratio(f.Distinct, f.Count)
	rewritten, cached := shape.Uncached(t.example)
	seldomRepeats := f.Count >= minUses && 1-f.RepeatShare >= nearlyAll || f.Distinct > stockCacheSize && f.RepeatShare <= 0.5
	f.Cached = cached
	if !cached || !seldomRepeats {
		return f
	}
	f.Rewritten = rewritten
	f.Advice = fmt.Sprintf("It had %d values in %d uses, and each new one pushes another filter out of the filterCache. "+
		"Add cache=false: fq=%s", f.Distinct, f.Count, rewritten)
	if t.withUnroundedNow > f.Count/2 {
		f.Advice = "Its NOW is new each millisecond. Round that, as in NOW/HOUR, or add cache=false: fq=" + rewritten
	}
	return f
}

// waste is a sort key. The filters with advice come first, then the other cached ones, and then the uncached. Within each of
// those groups, the first is the one that fills the cache with the most entries that are never used again.
func (f Filter) waste() float64 {
	waste := float64(f.Distinct) * (1 - f.RepeatShare)
	switch {
	case f.Advice != "":
		return 1e15 + waste
	case !f.Cached:
		return -1 / (1 + waste)
	}
	return waste
}
