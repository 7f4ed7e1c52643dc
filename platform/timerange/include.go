package timerange

import "time"

// Include widens a range of observed times so that it holds one more. The zero Range has seen no time yet.
func (r *Range) Include(at time.Time) {
	if r.Since.IsZero() || at.Before(r.Since) {
		r.Since = at
	}
	if at.After(r.Until) {
		r.Until = at
	}
}
