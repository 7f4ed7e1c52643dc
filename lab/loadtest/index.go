package loadtest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"helioscope/lab/loadtest/drive"
	"helioscope/lab/loadtest/usage"
	"helioscope/lab/loadtest/workload"
	"helioscope/platform/delay"
	"helioscope/platform/render"
)

// Index runs each cell of the plan in a collection of its own. The run is nil if nothing was measured.
func (b *Bench) Index(ctx context.Context, plan IndexPlan) (*Run, error) {
	return b.perform(ctx, "index", func() error {
		b.run.Workload = plan.Documents.String()
		b.run.MaxCPU = plan.MaxCPU
		if plan.MaxCPU > 0 && !b.canReadCPU(ctx) {
			return fmt.Errorf("--max-cpu needs the hosts' CPU, and no exporter of %s answers; "+
				"`helio attach` or `helio adopt` installs them", b.Name())
		}
		shapes := plan.Shapes()
		for i, shape := range shapes {
			b.say("%d of %d: %s ...", i+1, len(shapes), shape)
			if err := b.indexCell(ctx, plan, shape); err != nil {
				return err
			}
		}
		return nil
	})
}

func (b *Bench) canReadCPU(ctx context.Context) bool {
	before := b.probe.Hosts().Read(ctx)
	delay.For(ctx, time.Second)
	return b.probe.Hosts().Read(ctx).Since(before).Measured
}

// cellTest measures one cell of the matrix.
type cellTest struct {
	*Bench
	plan IndexPlan
	cell Cell
	load drive.Indexing
	// governor is nil unless the plan has a MaxCPU.
	governor *drive.Governor
}

func (b *Bench) indexCell(ctx context.Context, plan IndexPlan, shape Shape) error {
	t := cellTest{Bench: b, plan: plan, cell: Cell{Shape: shape}}
	t.load = drive.Indexing{Documents: plan.Documents, Batch: shape.Batch, Threads: shape.Threads}
	if plan.MaxCPU > 0 {
		t.governor = drive.NewGovernor(plan.MaxCPU)
	}
	// The JVMs need warming only once, but a governor has to find its rate for each cell.
	if plan.WarmUp > 0 && (len(b.run.Cells) == 0 || t.governor != nil) {
		err := b.withScratch(ctx, shape.Shards, shape.Replicas, func(_ string, router workload.Router) error {
			return t.warmUp(ctx, router)
		})
		if err != nil {
			return err
		}
	}
	return b.withScratch(ctx, shape.Shards, shape.Replicas, func(collection string, router workload.Router) error {
		t.load.Router = router
		t.load.Count = countToSend(plan.Documents, plan.Count)
		if err := t.measure(ctx, collection); err != nil {
			return err
		}
		b.run.addCell(t.cell)
		b.say("  %s documents a second, limited by: %s", render.Figure(t.cell.PerSecond), t.cell.Bottleneck.Name)
		return cmp.Or(b.checkpoint(), ctx.Err())
	})
}

// countToSend is the wanted count of documents, or all of a file's if that has fewer or none is wanted. 0 means no limit.
func countToSend(documents workload.Documents, wanted int64) int64 {
	all := documents.Len()
	return min(cmp.Or(wanted, all), cmp.Or(all, wanted))
}

func (t *cellTest) warmUp(ctx context.Context, router workload.Router) error {
	t.say("  warming up for %s", t.plan.WarmUp)
	load := t.load
	load.Router = router
	if t.governor == nil {
		load.Batch = max(load.Batch, 20)
	}
	_, err := t.send(ctx, load, t.plan.WarmUp, t.governor)
	return err
}

func (t *cellTest) measure(ctx context.Context, collection string) error {
	ceiling, err := t.load.Ceiling(ctx)
	if err != nil {
		return err
	}
	before, began := t.probe.Read(ctx), time.Now()
	sent, err := t.send(ctx, t.load, t.plan.Duration, t.governor)
	if err != nil {
		return err
	}
	cell := &t.cell
	cell.Partial = ctx.Err() != nil
	ctx, cancel := cleanupContext(ctx)
	defer cancel()
	commitBegan := time.Now()
	if err := t.commit(ctx, collection, "commit"); err != nil {
		return fmt.Errorf("commit: %w", err)
	}
	cell.Seconds = time.Since(began).Seconds()
	cell.CommitSeconds = time.Since(commitBegan).Seconds()
	cell.Usage = t.probe.Read(ctx).Since(before)
	cell.Documents, cell.Bytes, cell.Failures = sent.Documents, sent.Bytes, sent.Failures
	cell.PerSecond = float64(sent.Documents) / cell.Seconds
	cell.Ceiling = ceiling
	cell.Bottleneck = t.bottleneck(sent)
	return t.checkCounts(ctx, sent.ByShard)
}

func (t *cellTest) bottleneck(sent drive.Indexed) usage.Bottleneck {
	used := t.cell.Usage
	found := used.Bottleneck(usage.Load{
		Failed: float64(sent.Errors) / float64(sent.Batches), Reason: sent.FirstError, OfCeiling: t.cell.PerSecond / max(t.cell.Ceiling, 1),
	})
	throttled := t.governor != nil && t.governor.IsLimiting()
	if throttled && (found.Name == "none" || found.Name == "cpu") {
		why := fmt.Sprintf("--max-cpu held the CPU of %s at %s.", used.CPUHost, render.Percent(used.CPU))
		return usage.Bottleneck{Name: "throttle", Why: why}
	}
	if found.Name == "none" {
		found.Why += " Try more threads, or larger batches."
	}
	return found
}

// checkCounts compares what each shard was sent with what it has. It asks every replica, because a query of the collection
// would reach only one of each shard.
func (t *cellTest) checkCounts(ctx context.Context, sentByShard []int64) error {
	query := workload.Asking("*:*", 0)
	query.Set("distrib", "false")
	cell := &t.cell
	replicasAgree := true
	for i, shard := range t.load.Router {
		var counts []int64
		for _, replica := range shard.Replicas {
			count, err := t.Solr.With(replica.BaseURL).Count(ctx, replica.Core, query)
			if err != nil {
				return fmt.Errorf("count the documents of %s: %w", replica.Core, err)
			}
			counts = append(counts, int64(count))
		}
		replicasAgree = replicasAgree && slices.Min(counts) == slices.Max(counts)
		onLeader := counts[slices.Index(shard.Replicas, shard.Leader)]
		cell.Expected += sentByShard[i]
		cell.Found += onLeader
		cell.Forwarded += max(onLeader-sentByShard[i], 0)
	}
	cell.CountOK = replicasAgree && cell.Found == cell.Expected
	return nil
}
