package loadtest

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"helioscope/lab/loadtest/drive"
	"helioscope/lab/loadtest/usage"
	"helioscope/platform/render"
)

// Target is a latency to stay under. It is a flag's value.
type Target struct {
	// Measure is mean, p50, p95 or p99.
	Measure string  `json:"measure"`
	MS      float64 `json:"ms"`
}

var targetForm = regexp.MustCompile(`^(?:(mean|p50|p95|p99)[<=:]=?)?([\d.]+[a-zµ]+)$`)

// Set reads p99<150ms, p99=150ms, which needs no quotes in a shell, or 150ms.
func (t *Target) Set(text string) error {
	parts := targetForm.FindStringSubmatch(strings.ToLower(strings.ReplaceAll(text, " ", "")))
	if parts != nil {
		length, err := time.ParseDuration(parts[2])
		if err == nil && length >= time.Microsecond {
			*t = (Target{parts[1], float64(length.Microseconds()) / 1000})
			if t.Measure == "" {
				t.Measure = "p99"
			}
			return nil
		}
	}
	return errors.New("write it as p99=150ms, with mean, p50, p95 or p99")
}

// Type is for the flag's help.
func (*Target) Type() string { return "TARGET" }

func (t Target) String() string { return fmt.Sprintf("%s<%gms", t.Measure, t.MS) }

func (t Target) words() string { return fmt.Sprintf("%s under %g ms", t.Measure, t.MS) }

func (t Target) of(timing drive.Timing) float64 {
	return map[string]float64{"mean": timing.MeanMS, "p50": timing.P50MS, "p95": timing.P95MS, "p99": timing.P99MS}[t.Measure]
}

// Step is the result at one Rate a second, or one Concurrency.
type Step struct {
	Rate        float64 `json:"rate,omitempty"`
	Concurrency int     `json:"concurrency,omitempty"`
	drive.Timing
	UpdatesPerSecond float64 `json:"updates_per_second,omitempty"`
	// WithinTarget also needs it to be stable, with at most 1% of errors.
	WithinTarget bool             `json:"within_target"`
	Partial      bool             `json:"partial,omitempty"`
	Usage        usage.Usage      `json:"usage"`
	Bottleneck   usage.Bottleneck `json:"bottleneck"`
}

func (step Step) size() float64 { return step.Rate + float64(step.Concurrency) }

// carried is the rate that a step stands for: the one that was offered, if one was.
func (step Step) carried() float64 {
	if step.Rate > 0 {
		return step.Rate
	}
	return step.PerSecond
}

func (step Step) load() string {
	if step.Rate > 0 {
		return render.Figure(step.Rate) + " a second"
	}
	return render.Counted(step.Concurrency, "client")
}

// Verdict is a word for how it went.
func (step Step) Verdict() string {
	switch {
	case step.Partial:
		return "partial"
	case step.Unstable:
		return "unstable"
	case step.WithinTarget:
		return "ok"
	case step.Bottleneck.Name == "errors":
		return "failing"
	}
	return "slow"
}

// Sweep is the steps of one setup, from the lightest.
type Sweep struct {
	Setup Setup  `json:"setup"`
	Steps []Step `json:"steps"`
	// Highest is the most queries a second within the target, below the first step that missed it. It is 0 for none.
	Highest float64 `json:"highest_rate"`
	// Knee is where throughput over mean latency peaks: beyond it, load buys more delay than work. It is 0 if not passed.
	Knee float64 `json:"knee_rate"`
	// Bottleneck is that of the first step that missed the target, or else of the last.
	Bottleneck usage.Bottleneck `json:"bottleneck"`
}

func (s *Sweep) add(step Step) {
	s.Steps = append(s.Steps, step)
	slices.SortStableFunc(s.Steps, func(a, b Step) int { return cmp.Compare(a.size(), b.size()) })
	s.Highest, s.Knee = 0, 0
	whole := s.whole()
	for _, step := range whole {
		s.Bottleneck = step.Bottleneck
		if !step.WithinTarget {
			break
		}
		s.Highest = max(s.Highest, step.carried())
	}
	peak, power := -1, 0.0
	for i, step := range whole {
		own := step.PerSecond / max(step.MeanMS, 0.001)
		if !step.Unstable && own > power {
			peak, power = i, own
		}
	}
	if peak >= 0 && peak < len(whole)-1 {
		s.Knee = whole[peak].carried()
	}
}

// whole leaves out a step that was cut short, which proves nothing.
func (s *Sweep) whole() []Step {
	return slices.DeleteFunc(slices.Clone(s.Steps), func(step Step) bool { return step.Partial })
}

// MostRate is the highest rate that a step can have.
const MostRate = 100_000

// ladder has the rates of a search, so that two runs have steps in common.
func ladder() (rates []float64) {
	for decade := 1.0; decade < MostRate; decade *= 10 {
		for _, rung := range []float64{1, 1.5, 2, 3, 5, 7} {
			rates = append(rates, rung*decade)
		}
	}
	return append(rates, MostRate)
}

// next chooses the step after those that are done, which are in order. capacity is a rough one, from the warm-up.
func (p QueryPlan) next(done []Step, capacity float64) (Step, bool) {
	unstable := 0
	for _, step := range done {
		if step.Unstable {
			unstable++
		}
	}
	switch {
	case len(p.Concurrency) > len(done):
		return Step{Concurrency: p.Concurrency[len(done)]}, true
	// More load on a cluster that has fallen behind twice would tell nothing.
	case len(p.Rates) > len(done) && (unstable < 2 || !done[len(done)-1].Unstable):
		return Step{Rate: p.Rates[len(done)]}, true
	case len(p.Rates)+len(p.Concurrency) > 0:
		return Step{}, false
	}
	rate := search(done, capacity)
	return Step{Rate: rate}, rate > 0
}

// search climbs the ladder until the target is missed, then halves the gap until that is within about a tenth.
func search(done []Step, capacity float64) float64 {
	const mostSteps, mostDescents, closeEnough = 20, 3, 1.13
	rates := ladder()
	below := func(rate float64) float64 {
		at, _ := slices.BinarySearch(rates, rate)
		return rates[max(at-1, 0)]
	}
	missed := slices.IndexFunc(done, func(step Step) bool { return !step.WithinTarget })
	switch {
	case len(done) == 0:
		return below(capacity / 3)
	case len(done) == mostSteps, missed == 0 && (len(done) > mostDescents || done[0].Rate == rates[0]), missed < 0 && done[len(done)-1].Rate == MostRate:
		return 0
	case missed == 0:
		return below(done[0].Rate / 1.4)
	case missed < 0:
		return rates[slices.Index(rates, done[len(done)-1].Rate)+1]
	}
	good, bad := done[missed-1].Rate, done[missed].Rate
	middle, _ := strconv.ParseFloat(strconv.FormatFloat((good+bad)/2, 'g', 2, 64), 64)
	if bad/good < closeEnough || middle <= good || middle >= bad {
		return 0
	}
	return middle
}
