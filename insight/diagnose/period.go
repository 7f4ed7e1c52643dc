package diagnose

import (
	"slices"
	"time"
)

// period has both its ends.
type period struct{ from, to time.Time }

func instant(at time.Time) period { return period{at, at} }

func (p period) length() time.Duration { return p.to.Sub(p.from) }

func (p period) holds(at time.Time) bool { return !at.Before(p.from) && !at.After(p.to) }

func (p period) overlaps(other period) bool {
	return !p.to.Before(other.from) && !other.to.Before(p.from)
}

func (p period) widened(by time.Duration) period { return period{p.from.Add(-by), p.to.Add(by)} }

func (p period) joined(other period) period {
	return period{earlier(p.from, other.from), later(p.to, other.to)}
}

func (p period) shared(other period) time.Duration {
	return max(earlier(p.to, other.to).Sub(later(p.from, other.from)), 0)
}

func (p period) overlapsAny(others []period) bool { return slices.ContainsFunc(others, p.overlaps) }

// joinClose joins the periods, which are in order, that are at most gap apart.
func joinClose(periods []period, gap time.Duration) (joined []period) {
	for _, p := range periods {
		last := len(joined) - 1
		if last >= 0 && p.from.Sub(joined[last].to) <= gap {
			joined[last] = joined[last].joined(p)
		} else {
			joined = append(joined, p)
		}
	}
	return joined
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
