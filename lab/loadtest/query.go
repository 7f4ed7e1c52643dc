package loadtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"helioscope/lab/loadtest/drive"
	"helioscope/lab/loadtest/limits"
	"helioscope/lab/loadtest/workload"
	"helioscope/platform/render"
	"helioscope/platform/solrapi"
)

// QueryPlan is a sweep of loads, for each of some setups.
type QueryPlan struct {
	// Collection is only read. Without one, Count of the Documents are loaded into a scratch collection.
	Collection string
	Documents  workload.Documents
	Count      int64
	Replicas   int
	// Replay has the queries. Without it they are generated.
	Replay *workload.Replay
	Seed   uint64

	// With neither Rates nor Concurrency, the rates are searched.
	Rates                     []float64
	Concurrency               []int
	Connections               int
	WarmUp, Duration, Timeout time.Duration
	Target                    Target
	// Updates are documents a second, made visible at each CommitEvery.
	Updates     float64
	CommitEvery time.Duration

	// Every combination of these is a setup. An empty one is left as it is.
	Heaps, PageCaches []uint64
	Shards, Cores     []int
}

// Varies tells whether the plan changes the cluster.
func (p QueryPlan) Varies() bool { return len(p.Heaps)+len(p.PageCaches)+len(p.Cores) > 0 }

// Setup is what a sweep's cluster had. A zero is for what was left as it was.
type Setup struct {
	Heap      uint64 `json:"heap_bytes,omitempty"`
	Shards    int    `json:"shards,omitempty"`
	Cores     int    `json:"cores,omitempty"`
	PageCache uint64 `json:"page_cache_bytes,omitempty"`
}

func (s Setup) String() string {
	var parts []string
	for _, part := range []struct {
		given bool
		text  string
	}{
		{s.Heap > 0, "heap " + humanize.Bytes(s.Heap)}, {s.Shards > 0, render.Counted(s.Shards, "shard")},
		{s.Cores > 0, render.Counted(s.Cores, "core")}, {s.PageCache > 0, "page cache " + humanize.Bytes(s.PageCache)},
	} {
		if part.given {
			parts = append(parts, part.text)
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "as it is")
}

func orAsItIs[T any](values []T) []T {
	if len(values) == 0 {
		return make([]T, 1)
	}
	return values
}

// Query runs the sweeps. A plan that Varies needs the home's lock. The run is nil if nothing was measured.
func (b *Bench) Query(ctx context.Context, plan QueryPlan) (*Run, error) {
	// A host with too few cores says so now, and not after the sweeps that fit it.
	most := limits.Limits{Cores: slices.Max(orAsItIs(plan.Cores))}
	if err := most.During(ctx, b.Manager, b.Cluster, func(context.Context) error { return nil }); err != nil {
		return nil, err
	}
	return b.perform(ctx, "query", func(ctx context.Context) (err error) {
		b.run.Target = &plan.Target
		if len(plan.Heaps) > 0 {
			given, wasGiven := b.Manager.Overrides[heapSetting]
			defer func() {
				b.Manager.Overrides[heapSetting] = given
				if !wasGiven {
					delete(b.Manager.Overrides, heapSetting)
				}
				b.say("Putting the heap back ...")
				if left := b.Manager.Start(context.WithoutCancel(ctx), b.Cluster); left != nil {
					b.run.warn("The heap is not back as it was. `helio start %s` finishes that: %v", b.Name(), left)
					err = errors.Join(err, left)
				}
			}()
		}
		for _, heap := range orAsItIs(plan.Heaps) {
			if err := b.withHeap(ctx, plan, heap); err != nil {
				return err
			}
		}
		return nil
	})
}

const heapSetting = "solr.heap"

// withHeap changes the heap for this command only. The cluster's record keeps its own, so `helio start` would undo it too.
func (b *Bench) withHeap(ctx context.Context, plan QueryPlan, heap uint64) error {
	if heap > 0 {
		b.say("Restarting with a heap of %s ...", humanize.Bytes(heap))
		b.Manager.Overrides[heapSetting] = fmt.Sprint(heap)
		if err := b.Manager.Start(ctx, b.Cluster); err != nil {
			return err
		}
	}
	if plan.Collection != "" {
		return b.sweepSetups(ctx, plan, plan.Collection, Setup{Heap: heap})
	}
	for _, shards := range plan.Shards {
		if err := b.inScratch(ctx, shards, plan.Replicas, func(collection string) error {
			if err := b.fill(ctx, plan, collection); err != nil {
				return err
			}
			return b.sweepSetups(ctx, plan, collection, Setup{Heap: heap, Shards: shards})
		}); err != nil {
			return err
		}
	}
	return nil
}

func (b *Bench) fill(ctx context.Context, plan QueryPlan, collection string) error {
	b.say("Loading %s documents into %s ...", render.Count(plan.Count), collection)
	router, err := b.router(ctx, collection)
	if err != nil {
		return err
	}
	sent, err := b.send(ctx, drive.Indexing{Documents: plan.Documents, Router: router, Batch: 250, Threads: 2 * len(router), Count: plan.Count}, 0, nil)
	if err == nil && sent.Errors > 0 {
		err = fmt.Errorf("%d batches failed, the first with: %s", sent.Errors, sent.FirstError)
	}
	if err != nil {
		return err
	}
	return b.commit(ctx, collection, "commit")
}

func (b *Bench) sweepSetups(ctx context.Context, plan QueryPlan, collection string, setup Setup) error {
	s := &sweeper{Bench: b, plan: plan, collection: collection}
	if err := s.prepare(ctx); err != nil {
		return err
	}
	for _, setup.Cores = range orAsItIs(plan.Cores) {
		for _, setup.PageCache = range orAsItIs(plan.PageCaches) {
			b.probe.Cores = setup.Cores
			held := limits.Limits{Cores: setup.Cores, PageCache: setup.PageCache}
			if err := held.During(ctx, b.Manager, b.Cluster, func(ctx context.Context) error { return s.sweep(ctx, setup) }); err != nil {
				return err
			}
		}
	}
	return nil
}

// addresses leaves out the nodes that would only pass a query on. Addresses that the user gave are kept.
func (b *Bench) addresses(ctx context.Context, collection string) (addresses []string) {
	var state solrapi.State
	if b.Cluster != nil {
		state, _ = b.Solr.State(ctx) // Without it every node is used, as for an alias.
	}
	for _, shard := range state.Collections[collection].Shards {
		for _, replica := range shard.Replicas {
			if state.Active(replica) && slices.Contains(b.Nodes, replica.BaseURL) {
				addresses = append(addresses, replica.BaseURL)
			}
		}
	}
	if addresses == nil {
		addresses = slices.Clone(b.Nodes)
	}
	slices.Sort(addresses)
	addresses = slices.Compact(addresses)
	for i := range addresses {
		addresses[i] += "/" + collection
	}
	return addresses
}
