package loadtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"helioscope/lab/loadtest/drive"
	"helioscope/lab/loadtest/usage"
	"helioscope/lab/loadtest/workload"
	"helioscope/platform/delay"
	"helioscope/platform/render"
	"helioscope/platform/solrapi"
)

// sweeper steps through loads on one collection.
type sweeper struct {
	*Bench
	plan       QueryPlan
	collection string
	load       drive.Querying
}

func (s *sweeper) prepare(ctx context.Context) (err error) {
	p := s.plan
	refusal, ok := errors.AsType[*solrapi.Error](s.Solr.Select(ctx, s.collection, workload.Asking("*:*", 0), &struct{}{}))
	if ok && refusal.Status == http.StatusNotFound && p.Replay == nil {
		return fmt.Errorf("%s has no collection or alias %q with a /select handler; check --collection", s.Name(), s.collection)
	}
	s.load = drive.Querying{Addresses: s.addresses(ctx, s.collection), Next: new(atomic.Int64), WarmUp: p.WarmUp, Duration: p.Duration, Timeout: p.Timeout, Seed: p.Seed}
	if p.Replay != nil {
		s.load.Queries, s.run.Workload, err = p.Replay.Queries(s.collection, workload.SearchHandlers(ctx, s.Solr, s.collection))
	} else {
		s.load.Queries, s.run.Workload, err = workload.Generate(ctx, s.Solr, s.collection, p.Seed)
	}
	if err != nil {
		return err
	}
	s.run.Workload += ", to " + cmp.Or(p.Collection, render.Count(p.Count)+" of "+p.Documents.String())
	if p.Updates > 0 {
		s.run.Workload += fmt.Sprintf(", with %g updates a second and a soft commit every %s", p.Updates, p.CommitEvery)
	}
	s.say("Sending %s", render.Printable(s.run.Workload))
	s.run.Ceiling, err = s.load.Ceiling(ctx)
	return err
}

func (s *sweeper) sweep(ctx context.Context, setup Setup) error {
	s.say("Warming up (%s) ...", setup)
	warming := s.load
	warming.Clients, warming.WarmUp, warming.Duration = 4, s.plan.WarmUp, max(2*s.plan.WarmUp, 500*time.Millisecond)
	warm := warming.Run(ctx, s.sender)
	if err := ctx.Err(); err != nil {
		return err
	}
	if warm.Errors-warm.Timeouts == warm.Queries && warm.Errors > 0 {
		return fmt.Errorf("every query failed, the first with: %s\nCheck the collection's name, and that it has the fields of the queries", warm.FirstError)
	}
	s.run.Sweeps = append(s.run.Sweeps, Sweep{Setup: setup, Steps: []Step{}})
	sweep := &s.run.Sweeps[len(s.run.Sweeps)-1]
	for {
		step, more := s.plan.next(sweep.Steps, warm.PerSecond)
		if !more {
			return nil
		}
		if err := s.measure(ctx, &step); err != nil {
			return err
		}
		s.run.addStep(sweep, step)
		s.say("  %s a second, p50 %s ms, p99 %s ms, %s: %s", render.Figure(step.PerSecond), render.Figure(step.P50MS), render.Figure(step.P99MS), render.Counted(int(step.Errors), "error"), step.Verdict())
		if step.Unstable {
			s.drain(ctx)
		}
		if err := cmp.Or(s.keep(), ctx.Err()); err != nil {
			return err
		}
	}
}

func (s *sweeper) measure(ctx context.Context, step *Step) error {
	s.say("%s ...", step.load())
	load := s.load
	load.Rate, load.Clients = step.Rate, cmp.Or(step.Concurrency, s.plan.Connections)
	beside, stop := context.WithCancel(ctx)
	var helpers sync.WaitGroup
	var updates error
	if s.plan.Updates > 0 {
		helpers.Go(func() { step.UpdatesPerSecond, updates = s.update(beside) })
	}
	helpers.Go(func() {
		// A scrape costs Solr CPU, so the first has to be over before latency counts.
		const scrapeTime = 3 * time.Second
		began := time.Now()
		if delay.For(beside, load.WarmUp-scrapeTime) {
			before := s.probe.Read(ctx)
			delay.For(beside, load.WarmUp+load.Duration-time.Since(began))
			step.Usage = s.probe.Read(ctx).Since(before)
		}
	})
	shown := s.showing(ctx, func(elapsed time.Duration) string { return fmt.Sprintf("%s of %s", elapsed, load.WarmUp+load.Duration) })
	step.Timing = load.Run(ctx, s.sender)
	shown()
	stop()
	helpers.Wait()
	step.Partial = ctx.Err() != nil
	if step.Queries == 0 {
		return cmp.Or(ctx.Err(), fmt.Errorf("no query was due in %s at %s; give a longer --duration", load.Duration, step.load()))
	}
	if updates != nil {
		s.run.warn("Updates failed at %s: %v", step.load(), updates)
	}
	step.judge(s.plan.Target, s.run.Ceiling)
	return nil
}

func (step *Step) judge(target Target, ceiling float64) {
	const unevenTail = 30
	failed := float64(step.Errors-step.Timeouts) / float64(step.Queries)
	step.WithinTarget = !step.Unstable && float64(step.Errors)/float64(step.Queries) <= usage.ManyErrors && target.of(step.Timing) < target.MS
	step.Bottleneck = step.Usage.Bottleneck(usage.Load{
		Failed: failed, Reason: step.FirstError, OfCeiling: step.PerSecond / max(ceiling, 1),
		Slow: !step.WithinTarget, Uneven: step.P99MS > unevenTail*step.P50MS,
	})
}

// update writes the documents again, so that the index keeps its size, and commits, until ctx ends.
func (s *sweeper) update(ctx context.Context) (perSecond float64, failure error) {
	router, err := s.router(ctx, s.collection)
	if err != nil {
		return 0, err
	}
	var committing sync.WaitGroup
	committing.Go(func() {
		for delay.For(ctx, s.plan.CommitEvery) {
			if err := s.commit(ctx, s.collection, "softCommit"); ctx.Err() == nil {
				failure = cmp.Or(failure, err)
			}
		}
	})
	began := time.Now()
	sent := drive.Indexing{
		Documents: s.plan.Documents, Router: router, Batch: int(min(max(s.plan.Updates/20, 1), 500)), Threads: 2,
		Count: s.plan.Count, Repeat: true, Pacer: drive.NewPacer(s.plan.Updates),
	}.Run(ctx, s.sender)
	perSecond = float64(sent.Documents) / time.Since(began).Seconds()
	committing.Wait()
	if sent.Errors > 0 {
		failure = errors.New(sent.FirstError)
	}
	return perSecond, failure
}

// drain waits for Solr to finish the queries that were given up on, so that they do not count against the next step.
func (s *sweeper) drain(ctx context.Context) {
	const mostTries = 10
	lone := s.load
	lone.Clients, lone.WarmUp, lone.Duration = 1, 0, 500*time.Millisecond
	for try := 0; try < mostTries && ctx.Err() == nil; try++ {
		timing := lone.Run(ctx, s.sender)
		if timing.Errors == 0 && timing.MeanMS < s.plan.Target.MS {
			return
		}
	}
}

func (r *Run) addStep(sweep *Sweep, step Step) {
	sweep.add(step)
	if step.Bottleneck.Name == "generator" {
		r.warn("At %s: %s", step.load(), step.Bottleneck.Why)
	}
	if step.WithinTarget && step.SendLagMS > r.Target.MS/4 {
		r.warn("At %s the client itself sent 1%% of the queries %s ms late, which counts in their latency. Run it on a machine of its own.", step.load(), render.Figure(step.SendLagMS))
	}
	if step.Errors > step.Timeouts {
		r.warn("Some queries failed, such as with: %s", step.FirstError)
	}
	if step.Queries < 300 && !step.Partial {
		r.warn("Some steps had under 300 queries, so their p99 is rough. Give a longer --duration.")
	}
}
