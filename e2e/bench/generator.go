package main

import (
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"helioscope/lab/loadtest/drive"
	"helioscope/lab/loadtest/workload"
	"helioscope/platform/solrapi"
)

var oneQuery = []workload.Query{{Handler: "/select", Params: workload.Asking("body_t:(alpha beta)", 10).Encode()}}

func (b *bench) runGenerator() error {
	if err := b.generatorSpeed(); err != nil {
		return err
	}
	b.generatorAccuracy()
	return nil
}

// generatorSpeed counts the null sink against the generator: they share the one core.
func (b *bench) generatorSpeed() error {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	replicas := map[string]solrapi.Replica{"a": {Core: "a", State: "active", Leader: "true"}}
	router, err := workload.NewRouter(solrapi.Collection{Shards: map[string]solrapi.Shard{
		"shard1": {State: "active", Range: "80000000-7fffffff", Replicas: replicas},
	}})
	if err != nil {
		return err
	}
	documents, err := drive.Indexing{Documents: workload.Seeded(1), Router: router, Batch: 1000, Threads: 2}.Ceiling(b.ctx)
	if err != nil {
		return err
	}
	queries, err := drive.Querying{Queries: oneQuery}.Ceiling(b.ctx)
	b.report(row{
		measure: "generator on one core, documents a second",
		ours:    fmt.Sprintf("%.0f", documents),
		target:  "at least 50,000", met: documents >= 50_000,
	})
	b.report(row{
		measure: "generator on one core, queries a second",
		ours:    fmt.Sprintf("%.0f", queries),
		target:  "at least 5,000", met: queries >= 5000,
	})
	return err
}

// generatorAccuracy compares the mean that is reported with the one that a server timed itself.
func (b *bench) generatorAccuracy() {
	for _, c := range []struct {
		name    string
		service time.Duration
		rate    float64
		queued  bool
	}{{"20 ms, 500 a second", 20 * time.Millisecond, 500, false}, {"10 ms, one at a time, 70 a second", 10 * time.Millisecond, 70, true}} {
		var turn sync.Mutex
		var total, count atomic.Int64
		server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
			began := time.Now()
			if c.queued {
				turn.Lock()
				defer turn.Unlock()
			}
			time.Sleep(c.service)
			total.Add(int64(time.Since(began)))
			count.Add(1)
		}))
		sender := drive.NewSender(solrapi.New())
		timing := drive.Querying{
			Addresses: []string{server.URL}, Queries: oneQuery, Next: new(atomic.Int64),
			Rate: c.rate, Clients: 256, Duration: 20 * time.Second, Timeout: 10 * time.Second, Seed: 1,
		}.Run(b.ctx, sender)
		sender.Close()
		server.Close()
		known := float64(total.Load()) / float64(count.Load()) / 1e6
		b.report(row{
			measure: "mean latency of a server of " + c.name + ", against its own clock",
			ours:    fmt.Sprintf("%.2f ms", timing.MeanMS),
			theirs:  fmt.Sprintf("%.2f ms", known),
			result:  fmt.Sprintf("%.3f×", timing.MeanMS/known),
			target:  "within 5%", met: math.Abs(timing.MeanMS/known-1) <= 0.05,
		})
	}
}
