package drive

import (
	"cmp"
	"context"
	"io"
	"net"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"helioscope/platform/solrapi"
)

// ceilingTime is about how long it takes to measure a ceiling.
const ceilingTime = 400 * time.Millisecond

// Ceiling is the documents a second that this process can send of this load, to a server that discards them.
func (load Indexing) Ceiling(ctx context.Context) (float64, error) {
	return measureOnSink(ctx, func(sender *Sender, address string) float64 {
		trial := Indexing{Documents: load.Documents, Router: slices.Clone(load.Router), Batch: load.Batch, Threads: load.Threads}
		for i := range trial.Router {
			trial.Router[i].Leader.BaseURL = address
		}
		// A time limit would leave batches half filled, so it sends a count, and doubles that until the run is long enough to time.
		for trial.Count = int64(load.Batch * load.Threads); ; trial.Count *= 2 {
			began := time.Now()
			sent := trial.Run(ctx, sender).Documents
			elapsed := time.Since(began)
			if elapsed > ceilingTime/2 || sent < trial.Count {
				return float64(sent) / elapsed.Seconds()
			}
		}
	})
}

// Ceiling is the queries a second that this process can send of this load, to a server that discards them.
func (load Querying) Ceiling(ctx context.Context) (float64, error) {
	return measureOnSink(ctx, func(sender *Sender, address string) float64 {
		return Querying{
			Addresses: []string{address}, Queries: load.Queries, Next: new(atomic.Int64),
			Clients: 16, Duration: ceilingTime, Timeout: cmp.Or(load.Timeout, time.Second),
		}.Run(ctx, sender).PerSecond
	})
}

// measureOnSink starts a server in this process that only reads its requests, and returns the rate that measure finds on it.
func measureOnSink(ctx context.Context, measure func(sender *Sender, address string) float64) (float64, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	discard := func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) }
	server := http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(discard)}
	go func() { _ = server.Serve(listener) }()
	sender := NewSender(solrapi.New())
	defer sender.Close()
	rate := measure(sender, "http://"+listener.Addr().String())
	return rate, server.Close()
}
