package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"golang.org/x/sync/errgroup"

	"helioscope/e2e/corpus"
	"helioscope/e2e/stack"
)

const (
	loadPerSecond   = 5000
	probesPerSecond = 50
	latencyWarmUp   = 10 * time.Second
	latencyDuration = 40 * time.Second
)

// runLatency times events from the real appender to a search, while the corpus flows at 5,000 events a second.
func (b *bench) runLatency() error {
	return b.measureLatency("probe", "logged to searchable at 5,000 events a second")
}

// measureLatency sends a steady load, and among it probes of a cluster whose name it has not had before.
func (b *bench) measureLatency(probes, measure string) error {
	publisher, err := stack.NewPublisher(b.meta)
	if err != nil {
		return err
	}
	defer publisher.Close()
	messagesPerSecond := loadPerSecond / batchSize
	load := corpus.New(probes+"_load", time.Now(), time.Second/loadPerSecond)
	bodies := encode(load, loadPerSecond*int((latencyWarmUp+latencyDuration).Seconds()), batchSize, appenderMessage)
	app, err := b.home.StartApp(b.ctx, b.meta, probes, probesPerSecond, "16 MB")
	if err != nil {
		return err
	}
	defer app.Kill()

	var delays []float64
	started := time.Now()
	group, ctx := errgroup.WithContext(b.ctx)
	group.Go(func() error {
		for i, body := range bodies {
			time.Sleep(time.Until(started.Add(time.Duration(i) * time.Second / time.Duration(messagesPerSecond))))
			if err := publisher.Publish(ctx, body); err != nil {
				return err
			}
		}
		return nil
	})
	group.Go(func() (err error) {
		delays, err = b.watchProbes(ctx, probes, started.Add(latencyWarmUp), started.Add(latencyWarmUp+latencyDuration))
		return err
	})
	if err := group.Wait(); err != nil {
		return err
	}
	p99 := quantile(delays, 0.99)
	b.report(row{
		measure: measure,
		ours:    fmt.Sprintf("p50 %.2f s, p99 %.2f s", quantile(delays, 0.5), p99),
		target:  "p99 under 3 s", met: p99 < 3,
	})
	return nil
}

// watchProbes returns how long each probe that was logged between two times took to be found.
func (b *bench) watchProbes(ctx context.Context, probes string, from, to time.Time) ([]float64, error) {
	var delays []float64
	store := b.store()
	for seen := int64(0); time.Since(to) < time.Minute; time.Sleep(100 * time.Millisecond) {
		var reply struct {
			Response struct {
				Docs []struct {
					Seq    int64
					Logged time.Time `json:"event_timestamp"`
				}
			}
		}
		if err := store.Select(ctx, "logs", url.Values{
			"q":  {fmt.Sprintf("+cluster:%s +seq:{%d TO *]", probes, seen)},
			"fl": {"seq,event_timestamp"}, "sort": {"seq asc"}, "rows": {"10000"},
		}, &reply); err != nil {
			return nil, err
		}
		for _, probe := range reply.Response.Docs {
			seen = probe.Seq
			if probe.Logged.After(to) {
				return delays, nil
			} else if probe.Logged.After(from) {
				delays = append(delays, time.Since(probe.Logged).Seconds())
			}
		}
	}
	return nil, errors.New("the probes stopped arriving")
}
