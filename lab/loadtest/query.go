package loadtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/dustin/go-humanize"

	"helioscope/lab/loadtest/drive"
	"helioscope/lab/loadtest/limits"
	"helioscope/lab/loadtest/workload"
	"helioscope/platform/render"
)

// Query runs a sweep for each setup of the plan. The run is nil if nothing was measured. For a plan that ChangesCluster, the
// caller must hold the home's lock.
func (b *Bench) Query(ctx context.Context, plan QueryPlan) (*Run, error) {
	plan.Count = cmp.Or(countToSend(plan.Documents, plan.Count), 100_000)
	if plan.ChangesCluster() {
		if err := b.prepareChange(ctx, plan); err != nil {
			return nil, err
		}
	}
	return b.perform(ctx, "query", func() error {
		b.run.Target = &plan.Target
		if len(plan.Heaps) == 0 {
			return b.sweepCollections(ctx, plan, Setup{})
		}
		// The heap is only overridden. The cluster's record keeps its own, so `helio start` would put it back too.
		overrides := maps.Clone(b.Manager.Overrides)
		err := b.sweepHeaps(ctx, plan)
		b.Manager.Overrides = overrides
		return errors.Join(err, b.restoreHeap(ctx))
	})
}

// prepareChange claims the cluster's hosts, and checks that they have enough cores.
func (b *Bench) prepareChange(ctx context.Context, plan QueryPlan) error {
	// Another command may have changed the record while this one waited for the lock.
	c, err := b.Manager.Home.Load(b.Name())
	if err != nil {
		return err
	}
	b.Cluster = c
	if err := b.Manager.Claim(ctx, c); err != nil {
		return err
	}
	// A host with too few cores should fail now, and not after the sweeps that fit it.
	largest := limits.Limits{Cores: slices.Max(orZero(plan.Cores))}
	return largest.During(ctx, b.Manager, c, func(context.Context) error { return nil })
}

// orZero turns an empty list into one with a single 0, which stands for leaving a resource as it is.
func orZero[T any](values []T) []T {
	if len(values) == 0 {
		return make([]T, 1)
	}
	return values
}

func (b *Bench) sweepHeaps(ctx context.Context, plan QueryPlan) error {
	for _, heap := range plan.Heaps {
		b.say("Restarting with a heap of %s ...", humanize.Bytes(heap))
		b.Manager.Overrides["solr.heap"] = fmt.Sprint(heap)
		if err := b.Manager.Start(ctx, b.Cluster); err != nil {
			return err
		}
		if err := b.sweepCollections(ctx, plan, Setup{Heap: heap}); err != nil {
			return err
		}
	}
	return nil
}

func (b *Bench) restoreHeap(ctx context.Context) error {
	b.say("Putting the heap back ...")
	err := b.Manager.Start(context.WithoutCancel(ctx), b.Cluster)
	if err != nil {
		b.run.warn("The heap is not back as it was. `helio start %s` finishes that: %v", b.Name(), err)
	}
	return err
}

// sweepCollections queries the user's collection, or else a scratch collection for each count of shards.
func (b *Bench) sweepCollections(ctx context.Context, plan QueryPlan, setup Setup) error {
	if plan.Collection != "" {
		return b.sweepLimits(ctx, plan, plan.Collection, setup)
	}
	for _, setup.Shards = range plan.Shards {
		err := b.withScratch(ctx, setup.Shards, plan.Replicas, func(collection string, router workload.Router) error {
			if err := b.fill(ctx, plan, collection, router); err != nil {
				return err
			}
			return b.sweepLimits(ctx, plan, collection, setup)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *Bench) fill(ctx context.Context, plan QueryPlan, collection string, router workload.Router) error {
	b.say("Loading %s documents into %s ...", render.Count(plan.Count), collection)
	load := drive.Indexing{Documents: plan.Documents, Router: router, Batch: 250, Threads: 2 * len(router), Count: plan.Count}
	sent, err := b.send(ctx, load, 0, nil)
	if err != nil {
		return err
	}
	if sent.Errors > 0 {
		return fmt.Errorf("%d batches failed, the first with: %s", sent.Errors, sent.FirstError)
	}
	return b.commit(ctx, collection, "commit")
}

// sweepLimits runs a sweep for each combination of cores and page cache.
func (b *Bench) sweepLimits(ctx context.Context, plan QueryPlan, collection string, setup Setup) error {
	s := sweeper{Bench: b, plan: plan, collection: collection}
	if err := s.prepare(ctx); err != nil {
		return err
	}
	sweep := func(ctx context.Context) error { return s.sweep(ctx, setup) }
	for _, setup.Cores = range orZero(plan.Cores) {
		b.probe.Cores = setup.Cores
		for _, setup.PageCache = range orZero(plan.PageCaches) {
			limit := limits.Limits{Cores: setup.Cores, PageCache: setup.PageCache}
			if err := limit.During(ctx, b.Manager, b.Cluster, sweep); err != nil {
				return err
			}
		}
	}
	return nil
}
