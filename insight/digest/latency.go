package digest

import (
	"math"

	"github.com/DataDog/sketches-go/ddsketch"
)

// accuracy is the relative error of the sketch. It leaves room for rounding to whole milliseconds within the promised 2%.
const accuracy = 0.005

// latencies collects the QTimes of some requests.
type latencies struct {
	sketch     *ddsketch.DDSketch
	total, max float64
	decades    [len(Decades)]int64
}

// Decades name the buckets of a Latency's Spread.
var Decades = [...]string{"under 1 ms", "1 ms", "10 ms", "100 ms", "1 s", "10 s and more"}

// Latency sums up the QTimes of some requests. Percentiles use the nearest-rank method.
type Latency struct {
	TotalMS int64   `json:"total_ms"`
	P50MS   int64   `json:"p50_ms"`
	P95MS   int64   `json:"p95_ms"`
	P99MS   int64   `json:"p99_ms"`
	MaxMS   int64   `json:"max_ms"`
	Spread  []int64 `json:"spread"`
}

func (l *latencies) add(millis float64) {
	if l.sketch == nil {
		l.sketch, _ = ddsketch.NewDefaultDDSketch(accuracy) // It refuses only an accuracy outside 0 to 1.
	}
	_ = l.sketch.Add(millis) // A QTime is finite.
	l.total += millis
	l.max = max(l.max, millis)
	decade := 0
	for bound := 1.0; millis >= bound && decade < len(Decades)-1; bound *= 10 {
		decade++
	}
	l.decades[decade]++
}

func (l *latencies) percentile(percent float64) int64 {
	if l.sketch == nil {
		return 0
	}
	count := l.sketch.GetCount()
	rank := math.Ceil(percent*count/100) - 1
	if rank >= count-1 {
		return int64(l.max)
	}
	// The sketch rounds its rank down, so aim a little above the one that is wanted.
	value, _ := l.sketch.GetValueAtQuantile((rank + 0.25) / (count - 1))
	return int64(min(math.Round(value), l.max))
}

func (l *latencies) summary() Latency {
	return Latency{int64(l.total), l.percentile(50), l.percentile(95), l.percentile(99), int64(l.max), l.decades[:]}
}
