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

type sample struct {
	due, took time.Duration
	outcome   outcome
}

// Timing is of the queries that were due after the warm-up. One that timed out counts in the latencies with the time
// that it was given. One that failed does not, as a quick error would flatter them.
type Timing struct {
	Seconds float64 `json:"seconds"`
	Queries int64   `json:"queries"`
	// PerSecond counts the good replies that came in that time.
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
	// TrendMS has the median of each tenth of the time.
	TrendMS []float64 `json:"trend_ms"`
	// SendLagMS is the p99 of how late the generator itself was.
	SendLagMS float64 `json:"send_lag_ms"`
}

const trendWindows = 10

func millis(length time.Duration) float64 { return float64(length.Microseconds()) / 1000 }

// percentile is by nearest rank. It sorts the values.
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
			all, windows[window] = append(all, millis(s.took)), append(windows[window], millis(s.took))
		}
	}
	t.PerSecond /= t.Seconds
	if len(all) > 0 {
		t.MeanMS, t.P50MS, t.P95MS, t.P99MS, t.MaxMS = stat.Mean(all, nil), percentile(all, 50), percentile(all, 95), percentile(all, 99), percentile(all, 100)
	}
	for _, window := range windows {
		if len(window) > 0 {
			t.TrendMS = append(t.TrendMS, percentile(window, 50))
		}
	}
	t.Unstable = t.Timeouts*100 > t.Queries || rising(t.TrendMS)
	return t
}

// rising asks for a steady climb, which one pause does not make, and for one that is large enough to matter.
func rising(medians []float64) bool {
	const leastTau, leastFactor, leastMS = 0.6, 1.4, 20
	third := len(medians) / 3
	if third < 2 {
		return false
	}
	// Kendall's tau, in which a tie is no rise.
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
	return tau >= leastTau && last >= leastFactor*first && last >= first+leastMS
}
