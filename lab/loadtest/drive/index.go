package drive

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"helioscope/lab/loadtest/workload"
)

const (
	batchTimeout = 2 * time.Minute
	ceilingTime  = 400 * time.Millisecond
	// A batch goes early at mostBatchBytes, and a load ends after hopelessAfter failures in a row.
	mostBatchBytes = 64 << 20
	hopelessAfter  = 20
)

// Indexing is a load of documents, each sent to its shard's leader.
type Indexing struct {
	Documents      workload.Documents
	Router         workload.Router
	Batch, Threads int
	// Count is how many documents to send, or 0 for no end. With Repeat they are then sent again.
	Count  int64
	Repeat bool
	// Pacer, if set, holds the rate down.
	Pacer *Pacer
	// Taken counts the documents that Solr has taken so far, if it is set.
	Taken *atomic.Int64
}

// Indexed is what Solr has taken. ByShard counts children too, in the router's order.
type Indexed struct {
	Documents, Bytes, Batches int64
	ByShard                   []int64
	Failures
}

type batch struct {
	body               []byte
	documents, counted int64
}

type indexRun struct {
	Indexing
	sender *Sender
	stop   context.CancelFunc
	next   atomic.Int64

	mu      sync.Mutex
	result  Indexed
	failing int
}

// Run sends until the documents or ctx end. A request that is under way is waited for, so that the count is known.
func (load Indexing) Run(ctx context.Context, sender *Sender) Indexed {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	run := &indexRun{Indexing: load, sender: sender, stop: stop, result: Indexed{ByShard: make([]int64, len(load.Router))}}
	var threads sync.WaitGroup
	for range load.Threads {
		threads.Go(func() { run.thread(ctx) })
	}
	threads.Wait()
	return run.result
}

func (r *indexRun) thread(ctx context.Context) {
	batches := make([]batch, len(r.Router))
	for ctx.Err() == nil {
		number := r.next.Add(1) - 1
		if r.Count > 0 && number >= r.Count {
			if !r.Repeat {
				break
			}
			number %= r.Count
		}
		id, count := r.Documents.ID(number)
		shard := r.Router.Place(id)
		b := &batches[shard]
		b.body = r.Documents.Append(append(b.body, ','), number)
		b.documents, b.counted = b.documents+1, b.counted+int64(count)
		if b.documents >= int64(r.Batch) || len(b.body) > mostBatchBytes {
			r.flush(ctx, shard, b)
		}
	}
	for shard := range batches {
		if batches[shard].documents > 0 {
			r.flush(ctx, shard, &batches[shard])
		}
	}
}

func (r *indexRun) flush(ctx context.Context, shard int, b *batch) {
	defer func() { *b = batch{body: b.body[:0]} }()
	if r.Pacer != nil {
		r.Pacer.wait(ctx, b.documents)
	}
	if ctx.Err() != nil {
		return
	}
	sending, cancel := context.WithTimeout(context.WithoutCancel(ctx), batchTimeout)
	defer cancel()
	b.body = append(b.body, ']')
	b.body[0] = '['
	leader := r.Router[shard].Leader
	err := r.sender.send(sending, leader.BaseURL+"/"+leader.Core+"/update", "application/json", b.body)

	r.mu.Lock()
	defer r.mu.Unlock()
	r.result.Batches++
	if err != nil {
		// After an early refusal the transport may still be reading the body.
		b.body = nil
		r.result.add(err)
		r.failing++
		if r.failing >= hopelessAfter {
			r.stop()
		}
		return
	}
	r.failing = 0
	r.result.Documents += b.documents
	r.result.Bytes += int64(len(b.body))
	r.result.ByShard[shard] += b.counted
	if r.Taken != nil {
		r.Taken.Add(b.documents)
	}
}

// Ceiling is the documents a second that this load reaches when nothing is done with them.
func (load Indexing) Ceiling(ctx context.Context) (rate float64, err error) {
	err = withSink(ctx, func(sender *Sender, address string) {
		load.Router, load.Pacer, load.Taken = slices.Clone(load.Router), nil, nil
		for i := range load.Router {
			load.Router[i].Leader.BaseURL = address
		}
		// A count, not a time, so that no batch is left half filled. It grows until the run is long enough to time.
		load.Documents, load.Repeat = endless{load.Documents}, false
		for load.Count = int64(load.Batch * load.Threads); ctx.Err() == nil; load.Count *= 2 {
			began := time.Now()
			sent := load.Run(ctx, sender).Documents
			rate = float64(sent) / time.Since(began).Seconds()
			if time.Since(began) > ceilingTime/2 || sent < load.Count {
				return
			}
		}
	})
	return rate, err
}

// endless starts a file again at its end.
type endless struct{ workload.Documents }

func (e endless) wrap(number int64) int64 {
	if e.Len() > 0 {
		return number % e.Len()
	}
	return number
}

func (e endless) ID(number int64) (string, int) { return e.Documents.ID(e.wrap(number)) }

func (e endless) Append(out []byte, number int64) []byte {
	return e.Documents.Append(out, e.wrap(number))
}
