package drive

import (
	"cmp"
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

// longestGet is under the 8 KB of headers that Jetty takes.
const longestGet = 4000

// Querying is a load of queries: at a Rate a second whatever the replies do, or else from clients that each wait for theirs.
type Querying struct {
	// Addresses are the collection's on each node, and take turns.
	Addresses []string
	// Queries are sent in order, from where Next stands, and then again.
	Queries []workload.Query
	Next    *atomic.Int64

	Rate float64
	// Clients is the connections that a Rate can use.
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

// Run returns when the last reply is in. If ctx ends first, the result is of the time until then.
func (load Querying) Run(ctx context.Context, sender *Sender) Timing {
	run := &queryRun{Querying: load, sender: sender, began: time.Now()}
	end := load.WarmUp + load.Duration
	var clients sync.WaitGroup
	var due chan time.Duration
	if load.Rate > 0 {
		// Room for all that can wait before they time out.
		due = make(chan time.Duration, int(2*load.Rate*min(load.Timeout, end).Seconds())+1000)
	}
	for range load.Clients {
		clients.Go(func() {
			for due == nil && time.Since(run.began) < end && ctx.Err() == nil {
				run.ask(ctx, time.Since(run.began))
			}
			for due != nil {
				at, open := <-due
				if !open {
					return
				}
				run.ask(ctx, at)
			}
		})
	}
	var lags []float64
	if due != nil {
		lags = run.dispatch(ctx, due)
		delay.For(ctx, end-time.Since(run.began))
	}
	clients.Wait()
	timing := summarize(run.samples, load.WarmUp, min(end, time.Since(run.began)))
	timing.Failures, timing.SendLagMS = run.failures, percentile(lags, 99)
	return timing
}

// dispatch draws Poisson arrivals. It returns how late each was handed over, in milliseconds.
func (r *queryRun) dispatch(ctx context.Context, due chan<- time.Duration) (lags []float64) {
	defer close(due)
	random := rand.New(rand.NewPCG(r.Seed, 2))
	for seconds := 0.0; ; {
		seconds += random.ExpFloat64() / r.Rate
		if seconds >= (r.WarmUp + r.Duration).Seconds() {
			return lags
		}
		at := time.Duration(seconds * float64(time.Second))
		if !delay.For(ctx, at-time.Since(r.began)) {
			return lags
		}
		if at >= r.WarmUp {
			lags = append(lags, millis(time.Since(r.began)-at))
		}
		due <- at
	}
}

// ask counts from when the query was due, so the wait for a free connection is part of its latency.
func (r *queryRun) ask(ctx context.Context, due time.Duration) {
	number := r.Next.Add(1) - 1
	query := r.Queries[number%int64(len(r.Queries))]
	// Each round of the queries starts on another node.
	address := r.Addresses[(number%int64(len(r.Queries))+number/int64(len(r.Queries)))%int64(len(r.Addresses))] + query.Handler
	limited, cancel := context.WithDeadline(ctx, r.began.Add(due+r.Timeout))
	defer cancel()
	var body []byte
	if len(query.Params) > longestGet {
		body = []byte(query.Params)
	} else {
		address += "?" + query.Params
	}
	err := limited.Err()
	if err == nil {
		err = r.sender.send(limited, address, "application/x-www-form-urlencoded; charset=UTF-8", body)
	}
	s := sample{due: due, took: time.Since(r.began) - due}
	switch {
	case err == nil:
	case ctx.Err() != nil:
		return
	case errors.Is(limited.Err(), context.DeadlineExceeded):
		s.outcome, err = timedOut, fmt.Errorf("no reply within %s", r.Timeout)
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

// Ceiling is the queries a second that can be sent when nothing is done with them.
func (load Querying) Ceiling(ctx context.Context) (rate float64, err error) {
	err = withSink(ctx, func(sender *Sender, address string) {
		idle := Querying{Addresses: []string{address}, Queries: load.Queries, Next: new(atomic.Int64), Clients: 16, Duration: ceilingTime, Timeout: cmp.Or(load.Timeout, time.Second)}
		rate = idle.Run(ctx, sender).PerSecond
	})
	return rate, err
}
