package loadtest

import (
	"cmp"
	"slices"

	"helioscope/lab/loadtest/drive"
	"helioscope/lab/loadtest/usage"
	"helioscope/platform/render"
)

// Step is the result of one query load: either a Rate a second, or a Concurrency of clients that each wait for their reply.
type Step struct {
	Rate        float64 `json:"rate,omitempty"`
	Concurrency int     `json:"concurrency,omitempty"`
	drive.Timing
	UpdatesPerSecond float64 `json:"updates_per_second,omitempty"`
	// WithinTarget means that the latency was under the target and stable, and that at most 1% of the queries failed.
	WithinTarget bool `json:"within_target"`
	// Partial means that Ctrl-C cut the step short.
	Partial    bool             `json:"partial,omitempty"`
	Usage      usage.Usage      `json:"usage"`
	Bottleneck usage.Bottleneck `json:"bottleneck"`
}

// load is the Rate or the Concurrency, whichever the step has.
func (step Step) load() float64 { return step.Rate + float64(step.Concurrency) }

func (step Step) loadInWords() string {
	if step.Rate > 0 {
		return render.Figure(step.Rate) + " a second"
	}
	return render.Counted(step.Concurrency, "client")
}

// throughput is the rate that was offered or, for a step with a Concurrency, the rate that was reached.
func (step Step) throughput() float64 { return cmp.Or(step.Rate, step.PerSecond) }

// judge decides whether the step met the target, and what limited it. ceiling is the rate that helio itself can send.
func (step *Step) judge(target Target, ceiling float64) {
	// A p99 of this many times the p50 is more than queueing explains.
	const unevenTail = 30
	share := func(count int64) float64 { return float64(count) / float64(step.Queries) }
	step.WithinTarget = !step.Unstable && share(step.Errors) <= usage.MaxErrorShare && target.latencyOf(step.Timing) < target.MS
	step.Bottleneck = step.Usage.Bottleneck(usage.Load{
		Failed: share(step.Errors - step.Timeouts), Reason: step.FirstError, OfCeiling: step.PerSecond / max(ceiling, 1),
		Slow: !step.WithinTarget, Uneven: step.P99MS > unevenTail*step.P50MS,
	})
}

// verdict says in one word how the step went.
func (step Step) verdict() string {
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

// firstMiss is the index of the first step that missed the target, or -1.
func firstMiss(steps []Step) int {
	return slices.IndexFunc(steps, func(step Step) bool { return !step.WithinTarget })
}

// Sweep is the steps of one setup, the lightest first.
type Sweep struct {
	Setup Setup  `json:"setup"`
	Steps []Step `json:"steps"`
	// Highest is the most queries a second of the steps before the first that missed the target, or 0 if there are none.
	Highest float64 `json:"highest_rate"`
	// Knee is the rate at which throughput divided by mean latency peaks: more load then adds more delay than work. It is 0
	// if no step went past that peak.
	Knee float64 `json:"knee_rate"`
	// Bottleneck is that of the first step that missed the target, or else of the last step.
	Bottleneck usage.Bottleneck `json:"bottleneck"`
}

// add records a step, and works out the sweep's figures again.
func (s *Sweep) add(step Step) {
	s.Steps = append(s.Steps, step)
	slices.SortStableFunc(s.Steps, func(a, b Step) int { return cmp.Compare(a.load(), b.load()) })
	steps := s.completeSteps()
	s.Knee = knee(steps)
	s.Highest = 0
	for _, step := range steps {
		s.Bottleneck = step.Bottleneck
		if !step.WithinTarget {
			break
		}
		s.Highest = max(s.Highest, step.throughput())
	}
}

func knee(steps []Step) float64 {
	peak, peakPower := -1, 0.0
	for i, step := range steps {
		power := step.PerSecond / max(step.MeanMS, 0.001)
		if !step.Unstable && power > peakPower {
			peak, peakPower = i, power
		}
	}
	if peak < 0 || peak == len(steps)-1 {
		return 0
	}
	return steps[peak].throughput()
}

// completeSteps leaves out a step that was cut short, as it proves nothing.
func (s *Sweep) completeSteps() []Step {
	return slices.DeleteFunc(slices.Clone(s.Steps), func(step Step) bool { return step.Partial })
}

// addStep records a result, with a warning for anything that makes it doubtful.
func (r *Run) addStep(sweep *Sweep, step Step) {
	sweep.add(step)
	if step.Bottleneck.Name == "generator" {
		r.warn("At %s: %s", step.loadInWords(), step.Bottleneck.Why)
	}
	if step.WithinTarget && step.SendLagMS > r.Target.MS/4 {
		r.warn("At %s the client itself sent 1%% of the queries %s ms late, which counts in their latency. Run it on a machine of its own.",
			step.loadInWords(), render.Figure(step.SendLagMS))
	}
	if step.Errors > step.Timeouts {
		r.warn("Some queries failed, such as with: %s", step.FirstError)
	}
	if step.Queries < 300 && !step.Partial {
		r.warn("Some steps had under 300 queries, so their p99 is rough. Give a longer --duration.")
	}
}
