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
	// credit is the documents that may go now. It is below 0 after a large batch.
	credit float64
	at     time.Time
}

// NewPacer starts at a rate a second.
func NewPacer(rate float64) *Pacer { return &Pacer{rate: rate, at: time.Now()} }

// longestPause is how soon a waiting batch feels a new rate.
const longestPause = 100 * time.Millisecond

func (p *Pacer) wait(ctx context.Context, documents int64) {
	for {
		p.mu.Lock()
		now := time.Now()
		// Time that was not used makes no burst.
		p.credit, p.at = min(p.credit+now.Sub(p.at).Seconds()*p.rate, p.rate/4), now
		pause := time.Duration(-p.credit / p.rate * float64(time.Second))
		if pause <= 0 {
			p.credit -= float64(documents)
		}
		p.mu.Unlock()
		if pause <= 0 || !delay.For(ctx, min(pause, longestPause)) {
			return
		}
	}
}

// Governor sets a pacer to the highest rate under a share of the CPU.
type Governor struct {
	*Pacer
	limit, cpu, achieved float64
}

// NewGovernor starts low.
func NewGovernor(limit float64) *Governor { return &Governor{Pacer: NewPacer(200), limit: limit} }

// Holds tells whether it is the pacer, and not the cluster, that keeps the rate down.
func (g *Governor) Holds() bool {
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
	g.cpu, g.achieved = memory*g.cpu+(1-memory)*cpu, memory*g.achieved+(1-memory)*achieved
	factor := min(max(math.Pow(aim*g.limit/max(g.cpu, 0.01), gain), 0.5), 2)
	// A rate that is not reached must not climb, or it would take long to come down.
	if factor < 1 || g.rate < 2*g.achieved+100 {
		g.rate = max(g.rate*factor, 1)
	}
	return g.rate
}
