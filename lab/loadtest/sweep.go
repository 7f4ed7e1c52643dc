package loadtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"helioscope/lab/loadtest/drive"
	"helioscope/lab/loadtest/workload"
	"helioscope/platform/delay"
	"helioscope/platform/render"
	"helioscope/platform/solrapi"
)

// sweeper runs the steps of a plan on one collection.
type sweeper struct {
	*Bench
	plan       QueryPlan
	collection string
	load       drive.Querying
}

// prepare makes the queries, and measures how fast helio itself can send them.
func (s *sweeper) prepare(ctx context.Context) error {
	p := s.plan
	_, err := s.Solr.Count(ctx, s.collection, workload.Asking("*:*", 0))
	if solrapi.StatusOf(err) == http.StatusNotFound && p.Replay == nil {
		return fmt.Errorf("%s has no collection or alias %q with a /select handler; check --collection", s.Name(), s.collection)
	}
	s.load = drive.Querying{
		Addresses: s.addresses(ctx), Next: new(atomic.Int64), WarmUp: p.WarmUp, Duration: p.Duration, Timeout: p.Timeout, Seed: p.Seed,
	}
	var about string
	if p.Replay != nil {
		s.load.Queries, about, err = p.Replay.Queries(s.collection, workload.SearchHandlers(ctx, s.Solr, s.collection))
	} else {
		s.load.Queries, about, err = workload.Generate(ctx, s.Solr, s.collection, p.Seed)
	}
	if err != nil {
		return err
	}
	about += ", to " + cmp.Or(p.Collection, render.Count(p.Count)+" of "+p.Documents.String())
	if p.Updates > 0 {
		about += fmt.Sprintf(", with %g updates a second and a soft commit every %s", p.Updates, p.CommitEvery)
	}
	s.run.Workload = about
	s.say("Sending %s", render.Printable(about))
	s.run.Ceiling, err = s.load.Ceiling(ctx)
	return err
}

// addresses lists the collection's URL on each node that has an active replica, as the others would only pass a query on.
// It lists every node if the user gave their addresses, or if the replicas are unknown, as they are for an alias.
func (s *sweeper) addresses(ctx context.Context) (addresses []string) {
	var state solrapi.State
	if s.Cluster != nil {
		state, _ = s.Solr.State(ctx)
	}
	var nodes []string
	for _, shard := range state.Collections[s.collection].Shards {
		for _, replica := range shard.Replicas {
			if state.Active(replica) && slices.Contains(s.Nodes, replica.BaseURL) {
				nodes = append(nodes, replica.BaseURL)
			}
		}
	}
	if nodes == nil {
		nodes = s.Nodes
	}
	for _, node := range slices.Sorted(slices.Values(nodes)) {
		addresses = append(addresses, node+"/"+s.collection)
	}
	return slices.Compact(addresses)
}

func (s *sweeper) sweep(ctx context.Context, setup Setup) error {
	s.say("Warming up (%s) ...", setup)
	warmUp := s.load
	warmUp.Clients = 4
	warmUp.Duration = max(2*s.plan.WarmUp, 500*time.Millisecond)
	warm := warmUp.Run(ctx, s.sender)
	if err := ctx.Err(); err != nil {
		return err
	}
	if warm.Errors > 0 && warm.Errors-warm.Timeouts == warm.Queries {
		return fmt.Errorf("every query failed, the first with: %s\n"+
			"Check the collection's name, and that it has the fields of the queries", warm.FirstError)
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
		s.say("  %s a second, p50 %s ms, p99 %s ms, %s: %s", render.Figure(step.PerSecond),
			render.Figure(step.P50MS), render.Figure(step.P99MS), render.Counted(int(step.Errors), "error"), step.verdict())
		if step.Unstable {
			s.drain(ctx)
		}
		if err := cmp.Or(s.checkpoint(), ctx.Err()); err != nil {
			return err
		}
	}
}

// measure sends the step's load, and fills in its results.
func (s *sweeper) measure(ctx context.Context, step *Step) error {
	s.say("%s ...", step.loadInWords())
	load := s.load
	load.Rate = step.Rate
	load.Clients = cmp.Or(step.Concurrency, s.plan.Connections)
	total := load.WarmUp + load.Duration

	var updateErr error
	stopUpdates := background(ctx, func(ctx context.Context) { step.UpdatesPerSecond, updateErr = s.update(ctx) })
	stopProbe := background(ctx, func(ctx context.Context) {
		// A scrape costs Solr CPU, so the first one has to be over before latency counts.
		const scrapeTime = 3 * time.Second
		end := time.Now().Add(total)
		if delay.For(ctx, load.WarmUp-scrapeTime) {
			before := s.probe.Read(ctx)
			delay.For(ctx, time.Until(end))
			step.Usage = s.probe.Read(ctx).Since(before)
		}
	})
	stopProgress := s.showProgress(ctx, func(elapsed time.Duration) string { return fmt.Sprintf("%s of %s", elapsed, total) })
	step.Timing = load.Run(ctx, s.sender)
	stopProgress()
	stopUpdates()
	stopProbe()

	step.Partial = ctx.Err() != nil
	if step.Queries == 0 {
		return cmp.Or(ctx.Err(), fmt.Errorf("no query was due in %s at %s; give a longer --duration", load.Duration, step.loadInWords()))
	}
	if updateErr != nil {
		s.run.warn("Updates failed at %s: %v", step.loadInWords(), updateErr)
	}
	step.judge(s.plan.Target, s.run.Ceiling)
	return nil
}

// update sends the plan's updates and soft commits, if it has any, until ctx ends. It writes the collection's own documents
// again, so that the index keeps its size.
func (s *sweeper) update(ctx context.Context) (perSecond float64, _ error) {
	p := s.plan
	if p.Updates == 0 {
		return 0, nil
	}
	router, err := s.router(ctx, s.collection)
	if err != nil {
		return 0, err
	}
	var commitErr error
	stopCommits := background(ctx, func(ctx context.Context) {
		for delay.For(ctx, p.CommitEvery) {
			err := s.commit(ctx, s.collection, "softCommit")
			if ctx.Err() == nil {
				commitErr = cmp.Or(commitErr, err)
			}
		}
	})
	began := time.Now()
	sent := drive.Indexing{
		Documents: p.Documents, Router: router, Batch: int(min(max(p.Updates/20, 1), 500)), Threads: 2,
		Count: p.Count, Repeat: true, Pacer: drive.NewPacer(p.Updates),
	}.Run(ctx, s.sender)
	perSecond = float64(sent.Documents) / time.Since(began).Seconds()
	// A load that Solr keeps refusing ends early, but the commits go on for the whole step.
	<-ctx.Done()
	stopCommits()
	if sent.Errors > 0 {
		return perSecond, errors.New(sent.FirstError)
	}
	return perSecond, commitErr
}

// drain waits for Solr to finish the queries that were given up on, so that they do not slow the next step. Solr is taken
// to be done when it answers a single client within the target.
func (s *sweeper) drain(ctx context.Context) {
	const maxTries = 10
	single := s.load
	single.Clients, single.WarmUp, single.Duration = 1, 0, 500*time.Millisecond
	for range maxTries {
		timing := single.Run(ctx, s.sender)
		if ctx.Err() != nil || timing.Errors == 0 && timing.MeanMS < s.plan.Target.MS {
			return
		}
	}
}
