package loadtest

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"helioscope/lab/loadtest/drive"
	"helioscope/lab/loadtest/workload"
	"helioscope/platform/delay"
	"helioscope/platform/render"
	"helioscope/provisioning/fleet"
)

// withScratch creates a collection, calls use with its name and router, and removes it.
func (b *Bench) withScratch(ctx context.Context, shards, replicas int, use func(string, workload.Router) error) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	name := "helio_bench_" + strings.ToLower(rand.Text()[:6])
	defer func() {
		ctx, cancel := cleanupContext(ctx)
		defer cancel()
		if removeErr := b.scratch.Remove(ctx); removeErr != nil {
			b.run.warn("The collection %s is left, and the next load test removes it: %v", name, removeErr)
			err = errors.Join(err, removeErr)
		}
	}()
	// Ctrl-C must not cancel the creation: Solr would go on with it, and the collection would appear after its removal.
	creating, cancel := cleanupContext(ctx)
	defer cancel()
	wanted := fleet.NewCollection{Name: name, Shards: shards, Replicas: replicas, ConfigDir: b.ConfigDir}
	if err := cmp.Or(b.scratch.Create(creating, b.Manager, b.Cluster, wanted), ctx.Err()); err != nil {
		return err
	}
	router, err := b.router(ctx, name)
	if err != nil {
		return err
	}
	return use(name, router)
}

func (b *Bench) router(ctx context.Context, collection string) (workload.Router, error) {
	state, err := b.Solr.State(ctx)
	if err != nil {
		return nil, err
	}
	return workload.NewRouter(state.Collections[collection])
}

// commit makes a commit of a kind: "commit" or "softCommit".
func (b *Bench) commit(ctx context.Context, collection, kind string) error {
	return b.Solr.Update(ctx, collection, url.Values{kind: {"true"}}, []any{})
}

// send runs a load to its end, or for at most limit if that is not 0. The governor may be nil. It fails if Solr takes nothing.
func (b *Bench) send(ctx context.Context, load drive.Indexing, limit time.Duration, governor *drive.Governor) (drive.Indexed, error) {
	sending, stop := context.WithCancel(ctx)
	defer stop()
	if limit > 0 {
		defer time.AfterFunc(limit, stop).Stop()
	}
	accepted := new(atomic.Int64)
	load.Accepted = accepted
	if governor != nil {
		load.Pacer = governor.Pacer
		stopGoverning := background(sending, func(ctx context.Context) { b.govern(ctx, governor, accepted) })
		defer stopGoverning()
	}
	stopProgress := b.showProgress(ctx, func(elapsed time.Duration) string {
		return fmt.Sprintf("%s documents in %s", render.Count(accepted.Load()), elapsed)
	})
	defer stopProgress()

	sent := load.Run(sending, b.sender)
	switch {
	case sent.Documents > 0:
		return sent, nil
	case sent.Errors > 0:
		return sent, fmt.Errorf("no batch was taken: %s\n"+
			"The shard leaders must be reachable from here, and documents of your own may need --config", sent.FirstError)
	}
	return sent, cmp.Or(ctx.Err(), fmt.Errorf("no batch was filled in %s; give a longer time", limit))
}

// govern tells the governor the hosts' CPU and the rate of documents once a second, until ctx ends.
func (b *Bench) govern(ctx context.Context, governor *drive.Governor, accepted *atomic.Int64) {
	hosts := b.probe.Hosts()
	before, since, counted := hosts.Read(ctx), time.Now(), int64(0)
	for delay.For(ctx, time.Second) {
		now, total := hosts.Read(ctx), accepted.Load()
		used := now.Since(before)
		if used.Measured {
			governor.Adjust(used.CPU, float64(total-counted)/time.Since(since).Seconds())
		}
		before, since, counted = now, time.Now(), total
	}
}
