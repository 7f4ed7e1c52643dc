package loadtest

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"helioscope/lab/loadtest/drive"
	"helioscope/platform/timerange"
)

// Target is a latency to stay under. It can be the value of a flag.
type Target struct {
	// Measure is mean, p50, p95 or p99.
	Measure string  `json:"measure"`
	MS      float64 `json:"ms"`
}

var (
	targetForm   = regexp.MustCompile(`^(?:(mean|p50|p95|p99)[<=:]=?)?([\d.]+[a-zµ]+)$`)
	errBadTarget = errors.New("write it as p99=150ms, with mean, p50, p95 or p99")
)

// Set reads "p99<150ms", "150ms" or "p99=150ms", which needs no quotes in a shell.
func (t *Target) Set(text string) error {
	match := targetForm.FindStringSubmatch(strings.ToLower(strings.ReplaceAll(text, " ", "")))
	if match == nil {
		return errBadTarget
	}
	latency, err := timerange.ParseDuration(match[2])
	if err != nil || latency < time.Microsecond {
		return errBadTarget
	}
	*t = Target{cmp.Or(match[1], "p99"), float64(latency.Microseconds()) / 1000}
	return nil
}

// Type names the value in the flag's help.
func (*Target) Type() string { return "TARGET" }

func (t Target) String() string { return fmt.Sprintf("%s<%gms", t.Measure, t.MS) }

func (t Target) inWords() string { return fmt.Sprintf("%s under %g ms", t.Measure, t.MS) }

// latencyOf picks the figure that the target is about.
func (t Target) latencyOf(timing drive.Timing) float64 {
	return map[string]float64{"mean": timing.MeanMS, "p50": timing.P50MS, "p95": timing.P95MS, "p99": timing.P99MS}[t.Measure]
}
