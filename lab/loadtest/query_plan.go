package loadtest

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"

	"helioscope/lab/loadtest/workload"
	"helioscope/platform/render"
)

// MaxRate is the highest rate a second that a step can have.
const MaxRate = 100_000

// QueryPlan is a series of query loads, called a sweep, which is repeated for each setup of the cluster.
type QueryPlan struct {
	// Collection is only read. If it is "", Count of the Documents are loaded into a scratch collection.
	Collection string
	Documents  workload.Documents
	// A Count of 0 means all of a file's documents, or 100,000 generated ones.
	Count    int64
	Replicas int
	// Replay has the queries. If it is nil, they are generated.
	Replay *workload.Replay
	Seed   uint64

	// With neither Rates nor Concurrency, the sweep searches for the highest rate within the Target.
	Rates                     []float64
	Concurrency               []int
	Connections               int
	WarmUp, Duration, Timeout time.Duration
	Target                    Target
	// Updates is how many documents a second are written meanwhile. A soft commit after each CommitEvery makes them visible.
	Updates     float64
	CommitEvery time.Duration

	// Every combination of these is a setup. An empty list leaves that resource as it is.
	Heaps, PageCaches []uint64
	Shards, Cores     []int
}

// ChangesCluster reports whether the plan restarts the nodes or takes resources from them.
func (p QueryPlan) ChangesCluster() bool { return len(p.Heaps)+len(p.PageCaches)+len(p.Cores) > 0 }

// Setup is the resources that the cluster had during a sweep. A field of 0 means that the resource was left as it was.
type Setup struct {
	Heap      uint64 `json:"heap_bytes,omitempty"`
	Shards    int    `json:"shards,omitempty"`
	Cores     int    `json:"cores,omitempty"`
	PageCache uint64 `json:"page_cache_bytes,omitempty"`
}

func (s Setup) String() string {
	changed := joinNonZero("heap "+humanize.Bytes(s.Heap), render.Counted(s.Shards, "shard"), render.Counted(s.Cores, "core"),
		"page cache "+humanize.Bytes(s.PageCache))
	return cmp.Or(changed, "as it is")
}

// next chooses the step to run after those that are done, which are sorted by load. It returns false at the end of the sweep.
// capacity is a rough figure for the cluster's queries a second, from the warm-up.
func (p QueryPlan) next(done []Step, capacity float64) (Step, bool) {
	count := len(done)
	switch {
	case count < len(p.Concurrency):
		return Step{Concurrency: p.Concurrency[count]}, true
	case count < len(p.Rates) && !fellBehindAgain(done):
		return Step{Rate: p.Rates[count]}, true
	case len(p.Rates)+len(p.Concurrency) > 0:
		return Step{}, false
	}
	rate := searchRate(done, capacity)
	return Step{Rate: rate}, rate > 0
}

// fellBehindAgain reports whether the last step was unstable, and was not the first to be. More load would then tell nothing.
func fellBehindAgain(done []Step) bool {
	first := slices.IndexFunc(done, func(step Step) bool { return step.Unstable })
	last := len(done) - 1
	return first >= 0 && first < last && done[last].Unstable
}

// roundRates lists the rates that a search tries first. They are the same for every run, so that runs have steps in common.
func roundRates() (rates []float64) {
	for decade := 1.0; decade < MaxRate; decade *= 10 {
		for _, factor := range []float64{1, 1.5, 2, 3, 5, 7} {
			rates = append(rates, factor*decade)
		}
	}
	return append(rates, MaxRate)
}

// searchRate returns the next rate to try, or 0 if the search is over. It goes up through roundRates until a step misses the
// target, and then bisects until the best rate and the first that missed are within about a tenth of each other.
func searchRate(done []Step, capacity float64) float64 {
	const maxSteps, maxDescents, closeEnough = 20, 3, 1.13
	rates := roundRates()
	below := func(rate float64) float64 {
		at, _ := slices.BinarySearch(rates, rate)
		return rates[max(at-1, 0)]
	}
	switch len(done) {
	case 0:
		return below(capacity / 3)
	case maxSteps:
		return 0
	}
	lowest, highest := done[0].Rate, done[len(done)-1].Rate
	missed := firstMiss(done)
	switch {
	case missed < 0 && highest < MaxRate:
		return rates[slices.Index(rates, highest)+1]
	case missed == 0 && len(done) <= maxDescents && lowest != rates[0]:
		return below(lowest / 1.4)
	case missed <= 0:
		return 0
	}
	good, bad := done[missed-1].Rate, done[missed].Rate
	middle, _ := strconv.ParseFloat(strconv.FormatFloat((good+bad)/2, 'g', 2, 64), 64) // Rounded to two digits.
	if bad/good < closeEnough || middle <= good || middle >= bad {
		return 0
	}
	return middle
}
