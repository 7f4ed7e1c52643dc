package parse

import "time"

// maxDisorder is how much earlier than the line above a line can be, before that means that the clocks went back.
const maxDisorder = 5 * time.Minute

// clock turns one writer's stamps into times.
type clock struct {
	zone *time.Location
	last time.Time
}

// resolve sets last to the time of a stamp. A local time that occurs twice is the earlier one, unless the log has passed that.
func (c *clock) resolve(at stamp) {
	if at.kind == exact || c.zone == time.UTC {
		c.last = time.UnixMilli(at.millis).UTC()
		return
	}
	earlier, later := possibleTimes(at, c.zone)
	if earlier.Before(c.last.Add(-maxDisorder)) {
		earlier = later
	}
	c.last = earlier
}

// possibleTimes returns when a zone's clocks showed a stamp. The two differ only in the hour after the clocks go back.
func possibleTimes(at stamp, zone *time.Location) (earlier, later time.Time) {
	wall := time.UnixMilli(at.millis).UTC()
	offsetAt := func(moment time.Time) time.Duration {
		_, seconds := moment.In(zone).Zone()
		return time.Duration(seconds) * time.Second
	}
	before, after := offsetAt(wall.Add(-24*time.Hour)), offsetAt(wall.Add(24*time.Hour))
	earlier, later = wall.Add(-before), wall.Add(-after)
	switch {
	case before == after, offsetAt(later) != after:
		return earlier, earlier
	case offsetAt(earlier) != before:
		return later, later
	}
	return earlier, later
}
