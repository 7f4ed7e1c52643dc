package trace

import (
	"cmp"
	"fmt"
	"slices"
)

// judge sets Slowest, OutsideMS and Verdict. A phase waits for all its shards, so it takes as long as its slowest step.
func (r *Request) judge() {
	if len(r.Steps) == 0 {
		r.Verdict = "No request to a shard was logged: it ran on one core, or the other nodes' logs are missing."
		return
	}
	longest := map[string]int64{}
	for _, step := range r.Steps {
		longest[step.Phase] = max(longest[step.Phase], step.QTime)
	}
	r.OutsideMS = r.QTime
	for phase, qtime := range longest {
		// A leader's time already includes that of its replicas.
		if phase != toReplica || longest[toLeader] == 0 {
			r.OutsideMS = max(r.OutsideMS-qtime, 0)
		}
	}
	r.Slowest = new(slices.MaxFunc(r.Steps, func(a, b Step) int { return cmp.Compare(a.QTime, b.QTime) }))
	slowest := fmt.Sprintf("The slowest was %s: %d", r.Slowest.place(), r.Slowest.QTime)
	failed := slices.IndexFunc(r.Steps, func(step Step) bool { return step.Status != 0 })
	switch {
	case failed >= 0:
		step := r.Steps[failed]
		r.Verdict = fmt.Sprintf("It failed with status %d at %s.", step.Status, step.place())
	case r.Partial:
		r.Verdict = fmt.Sprintf("The line of the node that took it is missing. %s ms.", slowest)
	case r.OutsideMS > r.QTime/2:
		r.Verdict = fmt.Sprintf("%d of %d ms went by outside the logged shard requests: on %s, on the network, "+
			"or on a node whose log is missing. %s ms.", r.OutsideMS, r.QTime, r.Node, slowest)
	default:
		r.Verdict = fmt.Sprintf("%s of %d ms.", slowest, r.QTime)
	}
}

func (s Step) place() string {
	return fmt.Sprintf("%s on %s, in the phase %q", cmp.Or(s.Shard, s.Core, "a shard"), s.Node, s.Phase)
}
