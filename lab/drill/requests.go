package drill

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// The faults in this file come from what clients send.

const (
	// logsDuration is long enough for a fault that shows in the logs.
	logsDuration = 30 * time.Second
	// metricsDuration is long enough for a fault that shows only in a rate, for which Prometheus needs two scrapes.
	metricsDuration = 65 * time.Second
)

// costlyFunction is a function query that takes time for each document. Its value is between 0 and depth.
func costlyFunction(depth int) string {
	terms := make([]string, depth)
	for i := range terms {
		terms[i] = fmt.Sprintf("abs(sin(pow(price_f,1.%d)))", i+1)
	}
	return "sum(" + strings.Join(terms, ",") + ")"
}

// costlyQuery scores every document with a costlyFunction.
func costlyQuery(depth int) url.Values {
	return url.Values{"q": {"{!func cache=false}" + costlyFunction(depth)}}
}

func planFilterCacheThrash(random *rand.Rand) fault {
	const details = "%d queries a second, each with its own {!frange} filter, and a filterCache of %d that warms all its entries"
	rate, size, depth := between(random, 12, 20), 16*between(random, 2, 4), between(random, 4, 8)
	return fault{
		details:    fmt.Sprintf(details, rate, size),
		duration:   45 * time.Second,
		collection: collectionOptions{properties: map[string]int{"query.filterCache.size": size, "query.filterCache.autowarmCount": size}},
		action: searches(rate, func(random *rand.Rand) url.Values {
			params := ordinaryQuery(random)
			params.Add("fq", fmt.Sprintf("{!frange l=%.6f}%s", float64(depth)*random.Float64(), costlyFunction(depth)))
			return params
		}),
	}
}

func planUselessCache(random *rand.Rand) fault {
	rate, size := between(random, 20, 40), 16*between(random, 2, 6)
	return fault{
		details:    fmt.Sprintf("%d queries a second that never repeat, and a queryResultCache of %d", rate, size),
		duration:   metricsDuration + 10*time.Second,
		collection: collectionOptions{properties: map[string]int{"query.queryResultCache.size": size}},
		noTraffic:  true,
		action: searches(rate, func(random *rand.Rand) url.Values {
			return url.Values{"q": {fmt.Sprintf("title_t:%s OR tags_ss:%08x", pick(random, words), random.Uint32())}}
		}),
	}
}

func planCommitStorm(random *rand.Rand) fault {
	rate, param := between(random, 3, 6), pick(random, []string{"commit", "softCommit"})
	return fault{
		details:  fmt.Sprintf("%d updates a second, each with %s=true", rate, param),
		duration: logsDuration + 5*time.Second,
		action:   updates(rate, 6, url.Values{param: {"true"}}),
	}
}

func planExpensiveQuery(random *rand.Rand) fault {
	window := strconv.Itoa(1000 * between(random, 25, 38))
	params := pick(random, []url.Values{
		{"start": {window}, "sort": {"price_f asc, id asc"}},
		{"rows": {window}, "fl": {"id,price_f"}},
		{"facet": {"true"}, "facet.field": {"tags_ss"}, "facet.limit": {"-1"}},
	})
	params.Set("q", "*:*")
	return fault{
		details:    "two clients that keep sending " + params.Encode(),
		duration:   logsDuration,
		collection: collectionOptions{documents: 40_000},
		action:     repeatedSearch(2, params),
	}
}

func planSlowShard(random *rand.Rand) fault {
	documents, depth := 2000*between(random, 15, 20), between(random, 30, 45)
	return fault{
		details:    fmt.Sprintf("98%% of %d documents share a routing key, and queries score every document", documents),
		duration:   logsDuration,
		collection: collectionOptions{skewed: true, documents: documents},
		noTraffic:  true,
		action:     repeatedSearch(1, costlyQuery(depth)),
	}
}

func planClientErrors(random *rand.Rand) fault {
	rate := between(random, 5, 15)
	mistakes := []url.Values{
		{"q": {"author:tolkien"}},
		{"q": {"title_t:(atlas AND"}},
		{"q": {"price_f:cheap"}},
		{"q": {"*:*"}, "sort": {"rating desc"}},
	}
	random.Shuffle(len(mistakes), func(i, j int) { mistakes[i], mistakes[j] = mistakes[j], mistakes[i] })
	mistakes = mistakes[:between(random, 1, 3)]
	return fault{
		details:  fmt.Sprintf("%d bad queries a second, of %d kinds", rate, len(mistakes)),
		duration: logsDuration,
		action:   searches(rate, func(random *rand.Rand) url.Values { return pick(random, mistakes) }),
	}
}

func planTinyUpdateBatches(random *rand.Rand) fault {
	rate := between(random, 15, 40)
	return fault{
		details:  fmt.Sprintf("%d updates a second of one document each", rate),
		duration: logsDuration,
		action:   updates(rate, 1, nil),
	}
}

func planCPUSaturated(random *rand.Rand) fault {
	clients, depth := between(random, 8, 12)*runtime.NumCPU(), between(random, 10, 20)
	return fault{
		details:  fmt.Sprintf("%d clients that keep sending queries which score every document", clients),
		duration: metricsDuration,
		action:   repeatedSearch(clients, costlyQuery(depth)),
	}
}
