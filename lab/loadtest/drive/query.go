package drive

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"helioscope/lab/loadtest/workload"
	"helioscope/platform/delay"
)

// maxGetBytes keeps a GET well under the 8 KB of headers that Jetty takes. A longer query is sent as a POST.
const maxGetBytes = 4000

// Querying is a load of queries. With a Rate it is an open loop: queries are due at that many a second, whether or not earlier
// ones were answered. Without one it is a closed loop, in which each client waits for its reply.
type Querying struct {
	// Addresses has the collection's URL on each node. They take turns.
	Addresses []string
	// Queries are sent in order, over and over. Next counts those sent, so that one load goes on where the last one stopped.
	Queries []workload.Query
	Next    *atomic.Int64

	Rate float64
	// Clients is the number of clients, which in an open loop is the most queries that can be under way.
	Clients                   int
	WarmUp, Duration, Timeout time.Duration
	Seed                      uint64
}

type queryRun struct {
	Querying
	sender *Sender
	began  time.Time

	mu       sync.Mutex
	samples  []sample
	failures Failures
}

func (r *queryRun) elapsed() time.Duration { return time.Since(r.began) }

// Run returns when the last reply is in. If ctx ends first, the result covers the time until then.
func (load Querying) Run(ctx context.Context, sender *Sender) Timing {
	run := &queryRun{Querying: load, sender: sender, began: time.Now()}
	end := load.WarmUp + load.Duration
	var clients sync.WaitGroup
	var lags []float64
	if load.Rate > 0 {
		// The queue has room for all the queries that can be waiting before they time out.
		due := make(chan time.Duration, int(2*load.Rate*min(load.Timeout, end).Seconds())+1000)
		for range load.Clients {
			clients.Go(func() {
				for at := range due {
					run.send(ctx, at)
				}
			})
		}
		lags = run.dispatch(ctx, due)
		delay.For(ctx, end-run.elapsed())
	} else {
		for range load.Clients {
			clients.Go(func() {
				for run.elapsed() < end && ctx.Err() == nil {
					run.send(ctx, run.elapsed())
				}
			})
		}
	}
	clients.Wait()
	timing := summarize(run.samples, load.WarmUp, min(end, run.elapsed()))
	timing.Failures = run.failures
	timing.SendLagMS = percentile(lags, 99)
	return timing
}

// dispatch queues the times of Poisson arrivals as they come due. It returns how late it was with each, in milliseconds.
func (r *queryRun) dispatch(ctx context.Context, due chan<- time.Duration) (lags []float64) {
	defer close(due)
	random := rand.New(rand.NewPCG(r.Seed, 2))
	seconds := 0.0
	for {
		seconds += random.ExpFloat64() / r.Rate
		if seconds >= (r.WarmUp + r.Duration).Seconds() {
			return lags
		}
		at := time.Duration(seconds * float64(time.Second))
		if !delay.For(ctx, at-r.elapsed()) {
			return lags
		}
		if at >= r.WarmUp {
			lags = append(lags, millis(r.elapsed()-at))
		}
		due <- at
	}
}

// send sends the next query. Its latency counts from when it was due, and so includes the wait for a free client.
func (r *queryRun) send(ctx context.Context, due time.Duration) {
	number := int(r.Next.Add(1) - 1)
	round, index := number/len(r.Queries), number%len(r.Queries)
	query := r.Queries[index]
	// Each round of the queries starts on another node, so that a query does not always meet the same caches.
	address := r.Addresses[(index+round)%len(r.Addresses)] + query.Handler
	limited, cancel := context.WithDeadline(ctx, r.began.Add(due+r.Timeout))
	defer cancel()
	var body []byte
	if len(query.Params) > maxGetBytes {
		body = []byte(query.Params)
	} else {
		address += "?" + query.Params
	}
	err := limited.Err()
	if err == nil {
		err = r.sender.send(limited, address, "application/x-www-form-urlencoded; charset=UTF-8", body)
	}
	s := sample{due: due, took: r.elapsed() - due}
	switch {
	case err == nil:
	case ctx.Err() != nil:
		return
	case errors.Is(limited.Err(), context.DeadlineExceeded):
		s.outcome = timedOut
		err = fmt.Errorf("no reply within %s", r.Timeout)
	default:
		s.outcome = failed
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.samples = append(r.samples, s)
	if err != nil && due >= r.WarmUp {
		r.failures.add(err)
	}
}
