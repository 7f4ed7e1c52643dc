package digest

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/axiomhq/hyperloglog"

	"helioscope/pipelines/event"
	"helioscope/pipelines/shape"
)

// MaxFilters is how many shapes of filter are counted exactly.
const MaxFilters = 1000

// A filter is not worth caching if nearly each use is new, or if half are and its values overflow the stock cache.
const (
	leastUses      = 20
	nearlyAll      = 0.9
	stockCacheSize = 512
)

// Filter is all the uses of one shape of fq.
type Filter struct {
	Fingerprint string `json:"fingerprint"`
	Count       int64  `json:"count"`
	// Distinct is how many entries it has put into the filter cache, were that large enough. Past thousands it is an estimate.
	Distinct int64 `json:"distinct"`
	// RepeatShare is the best hit ratio that it could have.
	RepeatShare float64 `json:"repeat_share"`
	// TotalMS is the time of the queries that had it.
	TotalMS int64 `json:"total_ms"`
	Cached  bool  `json:"cached"`
	// Advice is "" for a filter that is fine. Rewritten is Example as it should be.
	Advice    string `json:"advice"`
	Example   string `json:"example"`
	Rewritten string `json:"rewritten,omitempty"`
}

type filterTally struct {
	values  *hyperloglog.Sketch
	total   float64
	example string
	// moving counts the uses with a NOW that is not rounded.
	moving int64
}

// unroundedNow is date arithmetic with no "/" in it. Its text repeats, and its value changes each millisecond.
var unroundedNow = regexp.MustCompile(`\bNOW(?:[+ -]\d+[A-Z]+)*(?:$|[\s\]}),"])`)

var references = regexp.MustCompile(`\$\{?([\w.]+)`)

const mostReferences = 16

func hasUnroundedNow(filter string) bool {
	return strings.Contains(filter, "NOW") && unroundedNow.MatchString(filter)
}

func (w *workload) addFilters(e *event.Event, params string) {
	if e.Status.Value != 0 {
		return
	}
	for name, value := range shape.Pairs(params) {
		if name != "fq" {
			continue
		}
		value = strings.TrimSpace(shape.Decode(value))
		if value == "" {
			continue
		}
		t := w.filters.add(shape.Filter(value), 1)
		if t.values == nil {
			t.values = hyperloglog.New14()
		}
		if t.example == "" || len(t.example) > exampleBytes && len(value) < len(t.example) {
			t.example = strings.Clone(event.Cut(value, 4*exampleBytes))
		}
		identity := []byte(value)
		if hasUnroundedNow(value) {
			t.moving++
			now := shape.Param(params, "NOW")
			if now != "" {
				identity = append(identity, now...)
			} else {
				identity = strconv.AppendInt(identity, e.Time.UnixMilli()-int64(e.QTime.Value), 10)
			}
		}
		// A filter that takes its values from other parameters is as new as those are.
		if strings.Contains(value, "$") {
			for _, reference := range references.FindAllStringSubmatch(value, mostReferences) {
				identity = append(identity, shape.Param(params, reference[1])...)
			}
		}
		t.values.Insert(identity)
		t.total += e.QTime.Value
	}
}

func filterOf(r *row[filterTally]) Filter {
	t := &r.value
	f := Filter{Fingerprint: r.key, Count: int64(r.weight), TotalMS: int64(t.total), Example: t.example}
	f.Distinct = min(int64(t.values.Estimate()), f.Count)
	f.RepeatShare = 1 - ratio(f.Distinct, f.Count)
	rewritten, cached := shape.Uncached(t.example)
	seldom := f.Count >= leastUses && 1-f.RepeatShare >= nearlyAll || f.Distinct > stockCacheSize && f.RepeatShare <= 0.5
	f.Cached = cached
	if !cached || !seldom {
		return f
	}
	f.Rewritten = rewritten
	f.Advice = fmt.Sprintf("It had %d values in %d uses, and each new one pushes another filter out of the filterCache. Add cache=false: fq=%s", f.Distinct, f.Count, rewritten)
	if t.moving > f.Count/2 {
		f.Advice = "Its NOW is new each millisecond. Round that, as in NOW/HOUR, or add cache=false: fq=" + rewritten
	}
	return f
}

// waste ranks first the filters that need a change, and then those that put the most into the cache for nothing.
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
