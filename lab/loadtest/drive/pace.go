package drive

import (
	"context"
	"math"
	"sync"
	"time"

	"helioscope/platform/delay"
)

// Pacer holds documents to a rate that can change.
type Pacer struct {
	mu   sync.Mutex
	rate float64
	// credit is how many documents may be sent, as of the time in updated. A large batch leaves it below 0.
	credit  float64
	updated time.Time
}

// NewPacer starts at a rate of documents a second.
func NewPacer(rate float64) *Pacer { return &Pacer{rate: rate, updated: time.Now()} }

// maxPause is how long a batch waits before it looks at the rate again, which may have changed.
const maxPause = 100 * time.Millisecond

// wait returns when a batch of documents may be sent, or when ctx ends.
func (p *Pacer) wait(ctx context.Context, documents int64) {
	for {
		p.mu.Lock()
		now := time.Now()
		// The credit is capped at a quarter of a second's worth, so that no burst follows an idle time.
		p.credit = min(p.credit+now.Sub(p.updated).Seconds()*p.rate, p.rate/4)
		p.updated = now
		pause := time.Duration(-p.credit / p.rate * float64(time.Second))
		if pause <= 0 {
			p.credit -= float64(documents)
		}
		p.mu.Unlock()
		if pause <= 0 || !delay.For(ctx, min(pause, maxPause)) {
			return
		}
	}
}

// Governor sets its pacer to the highest rate that keeps the CPU under a limit.
type Governor struct {
	*Pacer
	limit float64
	// cpu and achieved are moving averages of what Adjust is told.
	cpu, achieved float64
}

// NewGovernor starts at a low rate. The limit is a share of the CPU.
func NewGovernor(limit float64) *Governor { return &Governor{Pacer: NewPacer(200), limit: limit} }

// IsLimiting reports whether it is the pacer, and not the cluster, that keeps the rate down.
func (g *Governor) IsLimiting() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.rate < 1.5*g.achieved
}

// Adjust takes the CPU and the documents a second since the last call, about a second ago. It returns the new rate.
func (g *Governor) Adjust(cpu, achieved float64) float64 {
	// Merges come in bursts, so it aims a little under the limit and follows an average.
	const aim, memory, gain = 0.94, 0.4, 0.6
	g.mu.Lock()
	defer g.mu.Unlock()
	g.cpu = memory*g.cpu + (1-memory)*cpu
	g.achieved = memory*g.achieved + (1-memory)*achieved
	factor := min(max(math.Pow(aim*g.limit/max(g.cpu, 0.01), gain), 0.5), 2)
	// A rate that is not reached must not climb, or it would take long to come down.
	if factor < 1 || g.rate < 2*g.achieved+100 {
		g.rate = max(g.rate*factor, 1)
	}
	return g.rate
}
