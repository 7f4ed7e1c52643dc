package drive

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"
)

type outcome uint8

const (
	answered outcome = iota
	timedOut
	failed
)

// sample is one query. due is the time since the load began.
type sample struct {
	due, took time.Duration
	outcome   outcome
}

// Timing describes the queries that were due after the warm-up. A query that timed out counts in the latencies, with the time
// that it was given. A query that failed does not, because quick errors would make the latencies look better.
type Timing struct {
	Seconds float64 `json:"seconds"`
	Queries int64   `json:"queries"`
	// PerSecond is the rate of the successful replies that arrived during those Seconds.
	PerSecond float64 `json:"queries_per_second"`
	MeanMS    float64 `json:"mean_ms"`
	P50MS     float64 `json:"p50_ms"`
	P95MS     float64 `json:"p95_ms"`
	P99MS     float64 `json:"p99_ms"`
	MaxMS     float64 `json:"max_ms"`
	Failures
	Timeouts int64 `json:"timeouts"`
	// Unstable says that latency kept rising, or that over 1% timed out. A longer run would give worse figures.
	Unstable bool `json:"unstable"`
	// TrendMS has the median latency in each tenth of the time.
	TrendMS []float64 `json:"trend_ms"`
	// SendLagMS is the p99 of how late helio itself was in sending a query.
	SendLagMS float64 `json:"send_lag_ms"`
}

const trendWindows = 10

func millis(length time.Duration) float64 { return float64(length.Microseconds()) / 1000 }

// percentile uses the nearest rank, and is 0 of no values. It sorts the values.
func percentile(values []float64, percent float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[max(int(math.Ceil(percent*float64(len(values))/100))-1, 0)]
}

func summarize(samples []sample, from, to time.Duration) Timing {
	t := Timing{Seconds: max(to-from, 0).Seconds(), TrendMS: []float64{}}
	if to <= from {
		return t
	}
	var all []float64
	var windows [trendWindows][]float64
	for _, s := range samples {
		done := s.due + s.took
		if s.outcome == answered && done >= from && done <= to {
			t.PerSecond++
		}
		if s.due < from || s.due >= to {
			continue
		}
		t.Queries++
		if s.outcome == timedOut {
			t.Timeouts++
		}
		if s.outcome != failed {
			window := (s.due - from) * trendWindows / (to - from)
			windows[window] = append(windows[window], millis(s.took))
			all = append(all, millis(s.took))
		}
	}
	t.PerSecond /= t.Seconds
	if len(all) > 0 {
		t.MeanMS = stat.Mean(all, nil)
	}
	t.P50MS = percentile(all, 50)
	t.P95MS = percentile(all, 95)
	t.P99MS = percentile(all, 99)
	t.MaxMS = percentile(all, 100)
	for _, window := range windows {
		if len(window) > 0 {
			t.TrendMS = append(t.TrendMS, percentile(window, 50))
		}
	}
	t.Unstable = t.Timeouts*100 > t.Queries || rising(t.TrendMS)
	return t
}

// rising reports whether latency climbs steadily, which a single pause does not cause, and by enough to matter.
func rising(medians []float64) bool {
	const minTau, minFactor, minRiseMS = 0.6, 1.4, 20
	third := len(medians) / 3
	if third < 2 {
		return false
	}
	// Kendall's tau measures how steady the climb is. gonum's would count a tie as a rise.
	rises := 0
	for i, earlier := range medians {
		for _, later := range medians[i+1:] {
			if later > earlier {
				rises++
			}
		}
	}
	tau := 4*float64(rises)/float64(len(medians)*(len(medians)-1)) - 1
	first, last := stat.Mean(medians[:third], nil), stat.Mean(medians[len(medians)-third:], nil)
	return tau >= minTau && last >= minFactor*first && last >= first+minRiseMS
}
