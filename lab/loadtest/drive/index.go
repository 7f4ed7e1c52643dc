package drive

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"helioscope/lab/loadtest/workload"
)

const (
	batchTimeout = 2 * time.Minute
	// maxBatchBytes is the size at which a batch is sent, even if it is not full.
	maxBatchBytes = 64 << 20
	// maxFailuresInARow ends a load that Solr keeps refusing.
	maxFailuresInARow = 20
)

// Indexing is a load of documents, each sent to its shard's leader.
type Indexing struct {
	Documents      workload.Documents
	Router         workload.Router
	Batch, Threads int
	// Count is how many documents to send, or 0 for no end. With Repeat, those documents are sent over and over.
	Count  int64
	Repeat bool
	// Pacer, if set, holds the rate down.
	Pacer *Pacer
	// Accepted, if set, counts the documents that Solr has accepted so far.
	Accepted *atomic.Int64
}

// Indexed is the result of a load. Documents and Bytes count what Solr accepted, and Batches counts every request.
type Indexed struct {
	Documents, Bytes, Batches int64
	// ByShard has the accepted documents and their children for each shard, in the router's order.
	ByShard []int64
	Failures
}

type batch struct {
	// body has a comma before each document. flush turns the first into the array's opening bracket.
	body                    []byte
	documents, withChildren int64
}

type indexRun struct {
	Indexing
	sender *Sender
	stop   context.CancelFunc
	next   atomic.Int64

	mu             sync.Mutex
	result         Indexed
	failuresInARow int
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

// thread takes documents by number, and fills a batch of its own for each shard.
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
		b.documents++
		b.withChildren += int64(count)
		if b.documents >= int64(r.Batch) || len(b.body) > maxBatchBytes {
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
		// After an early refusal the transport may still be reading the body, so it cannot be reused.
		b.body = nil
		r.result.add(err)
		r.failuresInARow++
		if r.failuresInARow >= maxFailuresInARow {
			r.stop()
		}
		return
	}
	r.failuresInARow = 0
	r.result.Documents += b.documents
	r.result.Bytes += int64(len(b.body))
	r.result.ByShard[shard] += b.withChildren
	if r.Accepted != nil {
		r.Accepted.Add(b.documents)
	}
}
