package reading

import (
	"slices"
	"time"

	"helioscope/pipelines/event"
)

// RecentIDs remembers the events that a tail has passed on, for as long as it could meet them again.
type RecentIDs struct {
	newer, older map[string]bool
	rotated      time.Time
}

// Sift returns the events that it has not had before. It keeps two sets of ids and drops at most the older one in a
// call, so even a long outage does not make it forget the latest.
func (r *RecentIDs) Sift(events []event.Event, now time.Time) []event.Event {
	if r.newer == nil || now.Sub(r.rotated) > 2*TailOverlap {
		r.newer, r.older, r.rotated = map[string]bool{}, r.newer, now
	}
	return slices.DeleteFunc(events, func(e event.Event) bool {
		seen := r.newer[e.ID] || r.older[e.ID]
		r.newer[e.ID] = true
		return seen
	})
}
