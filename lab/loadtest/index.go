package loadtest

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"helioscope/lab/loadtest/drive"
	"helioscope/lab/loadtest/usage"
	"helioscope/lab/loadtest/workload"
	"helioscope/platform/delay"
	"helioscope/platform/render"
)

var dimensions = []dimension{
	{"batch size", func(s *Shape) *int { return &s.Batch }}, {"threads", func(s *Shape) *int { return &s.Threads }},
	{"shards", func(s *Shape) *int { return &s.Shards }}, {"replicas", func(s *Shape) *int { return &s.Replicas }},
}

// Cell is the result of one shape.
type Cell struct {
	Shape
	Documents int64 `json:"documents"`
	Bytes     int64 `json:"bytes"`
	// Seconds include the commit at the end.
	Seconds       float64 `json:"seconds"`
	CommitSeconds float64 `json:"commit_seconds"`
	PerSecond     float64 `json:"docs_per_second"`
	Ceiling       float64 `json:"ceiling_per_second"`
	drive.Failures
	// Expected and Found count child documents too. CountOK says that they are equal, and each shard's replicas agree.
	Expected int64 `json:"expected"`
	Found    int64 `json:"found"`
	CountOK  bool  `json:"count_ok"`
	// Forwarded is at least how many were sent to another shard's leader.
	Forwarded  int64            `json:"forwarded"`
	Partial    bool             `json:"partial,omitempty"`
	Usage      usage.Usage      `json:"usage"`
	Bottleneck usage.Bottleneck `json:"bottleneck"`
}

// Index runs each cell in a collection of its own. The run is nil if nothing was measured.
func (b *Bench) Index(ctx context.Context, plan IndexPlan) (*Run, error) {
	return b.perform(ctx, "index", func(ctx context.Context) error {
		b.run.Workload, b.run.MaxCPU = plan.Documents.String(), plan.MaxCPU
		if plan.MaxCPU > 0 {
			before := b.probe.Hosts().Read(ctx)
			delay.For(ctx, time.Second)
			if !b.probe.Hosts().Read(ctx).Since(before).Measured {
				return fmt.Errorf("--max-cpu needs the hosts' CPU, and no exporter of %s answers; `helio attach` or `helio adopt` installs them", b.Name())
			}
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

func (b *Bench) indexCell(ctx context.Context, plan IndexPlan, shape Shape) error {
	load := drive.Indexing{Documents: plan.Documents, Batch: shape.Batch, Threads: shape.Threads, Count: plan.Documents.Len()}
	var governor *drive.Governor
	if plan.MaxCPU > 0 {
		governor = drive.NewGovernor(plan.MaxCPU)
	}
	// The JVMs need warming once, and a throttle has to find its rate for each cell.
	if plan.WarmUp > 0 && (len(b.run.Cells) == 0 || governor != nil) {
		if err := b.inScratch(ctx, shape.Shards, shape.Replicas, func(collection string) (err error) {
			b.say("  warming up for %s", plan.WarmUp)
			warming := load
			warming.Repeat = true
			if governor == nil {
				warming.Batch = max(shape.Batch, 20)
			}
			warming.Router, err = b.router(ctx, collection)
			if err == nil {
				_, err = b.send(ctx, warming, plan.WarmUp, governor)
			}
			return err
		}); err != nil {
			return err
		}
	}
	if plan.Count > 0 {
		load.Count = min(plan.Count, cmp.Or(load.Count, plan.Count))
	}
	return b.inScratch(ctx, shape.Shards, shape.Replicas, func(collection string) (err error) {
		cell := Cell{Shape: shape}
		load.Router, err = b.router(ctx, collection)
		if err != nil {
			return err
		}
		cell.Ceiling, err = load.Ceiling(ctx)
		if err != nil {
			return err
		}
		if err := b.measureCell(ctx, &cell, collection, load, plan.Duration, governor); err != nil {
			return err
		}
		b.run.addCell(cell)
		b.say("  %s documents a second, limited by: %s", render.Figure(cell.PerSecond), cell.Bottleneck.Name)
		return cmp.Or(b.keep(), ctx.Err())
	})
}

// send runs a load for at most a length of time, or without one to its end. It fails if Solr takes nothing.
func (b *Bench) send(ctx context.Context, load drive.Indexing, length time.Duration, governor *drive.Governor) (drive.Indexed, error) {
	sending, stop := context.WithCancel(ctx)
	var governing sync.WaitGroup
	defer governing.Wait()
	defer stop()
	if length > 0 {
		defer time.AfterFunc(length, stop).Stop()
	}
	load.Taken = new(atomic.Int64)
	if governor != nil {
		load.Pacer = governor.Pacer
		governing.Go(func() { b.govern(sending, governor, load.Taken) })
	}
	defer b.showing(ctx, func(elapsed time.Duration) string {
		return fmt.Sprintf("%s documents in %s", render.Count(load.Taken.Load()), elapsed)
	})()
	switch sent := load.Run(sending, b.sender); {
	case sent.Documents > 0:
		return sent, nil
	case sent.Errors > 0:
		return sent, fmt.Errorf("no batch was taken: %s\nThe shard leaders must be reachable from here, and documents of your own may need --config", sent.FirstError)
	default:
		return sent, cmp.Or(ctx.Err(), fmt.Errorf("no batch was filled in %s; give a longer time", length))
	}
}

func (b *Bench) govern(ctx context.Context, governor *drive.Governor, taken *atomic.Int64) {
	hosts := b.probe.Hosts()
	for before, since, counted := hosts.Read(ctx), time.Now(), int64(0); delay.For(ctx, time.Second); {
		now, total := hosts.Read(ctx), taken.Load()
		used := now.Since(before)
		if used.Measured {
			governor.Adjust(used.CPU, float64(total-counted)/time.Since(since).Seconds())
		}
		before, since, counted = now, time.Now(), total
	}
}

func (b *Bench) measureCell(ctx context.Context, cell *Cell, collection string, load drive.Indexing, length time.Duration, governor *drive.Governor) error {
	before, began := b.probe.Read(ctx), time.Now()
	sent, err := b.send(ctx, load, length, governor)
	if err != nil {
		return err
	}
	cell.Partial = ctx.Err() != nil
	ctx, cancel := tidy(ctx)
	defer cancel()
	committing := time.Now()
	if err := b.commit(ctx, collection, "commit"); err != nil {
		return fmt.Errorf("commit: %w", err)
	}
	cell.Seconds, cell.CommitSeconds = time.Since(began).Seconds(), time.Since(committing).Seconds()
	cell.Usage = b.probe.Read(ctx).Since(before)
	cell.Documents, cell.Bytes, cell.Failures, cell.PerSecond = sent.Documents, sent.Bytes, sent.Failures, float64(sent.Documents)/cell.Seconds
	cell.Bottleneck = cell.Usage.Bottleneck(usage.Load{
		Failed: float64(sent.Errors) / float64(sent.Batches), Reason: sent.FirstError, OfCeiling: cell.PerSecond / max(cell.Ceiling, 1),
	})
	switch name := cell.Bottleneck.Name; {
	case (name == "none" || name == "cpu") && governor != nil && governor.Holds():
		cell.Bottleneck = usage.Bottleneck{Name: "throttle", Why: fmt.Sprintf("--max-cpu held the CPU of %s at %s.", cell.Usage.CPUHost, render.Percent(cell.Usage.CPU))}
	case name == "none":
		cell.Bottleneck.Why += " Try more threads, or larger batches."
	}
	return b.count(ctx, cell, load.Router, sent.ByShard)
}

// count asks every replica, as a query of the collection would hear only one of each shard.
func (b *Bench) count(ctx context.Context, cell *Cell, router workload.Router, sent []int64) error {
	agree, alone := true, workload.Asking("*:*", 0)
	alone.Set("distrib", "false")
	for i, shard := range router {
		counts := map[string]int64{}
		for _, replica := range shard.Replicas {
			count, err := b.Solr.With(replica.BaseURL).Count(ctx, replica.Core, alone)
			if err != nil {
				return fmt.Errorf("count the documents of %s: %w", replica.Core, err)
			}
			counts[replica.Core] = int64(count)
		}
		found := counts[shard.Leader.Core]
		for _, count := range counts {
			agree = agree && count == found
		}
		cell.Expected, cell.Found, cell.Forwarded = cell.Expected+sent[i], cell.Found+found, cell.Forwarded+max(found-sent[i], 0)
	}
	cell.CountOK = agree && cell.Found == cell.Expected
	return nil
}

func (r *Run) addCell(cell Cell) {
	r.Cells = append(r.Cells, cell)
	switch {
	case !cell.CountOK && cell.Found == cell.Expected:
		r.warn("%s: a shard's replicas have different counts. Look for a recovery in the logs.", cell.Shape)
	case !cell.CountOK:
		r.warn("%s: Solr took %s documents, and has %s.", cell.Shape, render.Count(cell.Expected), render.Count(cell.Found))
	case cell.Forwarded > 0:
		r.warn("Solr had to forward documents to other shards, which costs time. Is --id-field the unique key?")
	}
	if cell.Errors > 0 {
		r.warn("%s: %d batches failed, the first with: %s", cell.Shape, cell.Errors, cell.FirstError)
	}
	if cell.Bottleneck.Name == "generator" {
		r.warn("%s: %s", cell.Shape, cell.Bottleneck.Why)
	}
	if r.MaxCPU > 0 && cell.Usage.CPU > r.MaxCPU {
		r.warn("%s: the CPU was at %s, over --max-cpu. Give a longer --warm-up and --duration, or stop the host's other work.", cell.Shape, render.Percent(cell.Usage.CPU))
	}
	if cell.Seconds < 5 {
		r.warn("Some cells lasted under 5 s, so their figures are rough. Send more documents.")
	}
}
