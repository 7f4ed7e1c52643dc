package grafana

import "time"

// MaxPoints is the most points that a window gives a series.
const MaxPoints = 301

// Window is the times at which a board's queries are run: every Step from Start to End.
type Window struct {
	Start, End time.Time
	Step       time.Duration
	// RateInterval is long enough to hold four scrapes, and to leave out none between two steps.
	// It is at least a minute, below which rates and percentiles only jitter.
	RateInterval time.Duration
	// RateLag is how long after an event a rate can still show it: RateInterval, a scrape, and a run of the recording rules.
	RateLag time.Duration
}

// NewWindow covers a time range in steps that are a multiple of the scrape interval.
func NewWindow(from, to time.Time, scrapeInterval time.Duration) Window {
	scrape := max(scrapeInterval, time.Second).Round(time.Second)
	end := to.Truncate(scrape)
	scrapes := max(1, int64(end.Sub(from)/scrape))
	perStep := (scrapes-1)/(MaxPoints-1) + 1
	step := time.Duration(perStep) * scrape
	rateInterval := max(step+scrape, 4*scrape, time.Minute)
	return Window{
		Start: end.Add(-time.Duration(scrapes/perStep) * step), End: end, Step: step,
		RateInterval: rateInterval, RateLag: rateInterval + 2*scrape,
	}
}

// Points is the number of times at which the queries are run.
func (w Window) Points() int { return int(w.End.Sub(w.Start)/w.Step) + 1 }
