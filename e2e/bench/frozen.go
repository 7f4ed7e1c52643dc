package main

import (
	"fmt"
	"syscall"
	"time"

	"helioscope/platform/solrapi"
)

// brokerTrial is what is measured of a node with the broker in one state.
type brokerTrial struct {
	frozen      bool
	latency     []float64
	stopSeconds float64
}

// runFrozenBroker compares a node's latency, and the time that it takes to stop, with the broker running and frozen.
func (b *bench) runFrozenBroker(solr *solrapi.Client) error {
	const rounds, queries = 3, 2000
	running, frozen := &brokerTrial{}, &brokerTrial{frozen: true}
	for round := range 2 * rounds {
		trial := []*brokerTrial{running, frozen}[round%2]
		if err := b.withBroker(trial.frozen, func() error {
			took, err := b.query(solr, "on", uint64(round/2), queries, 0)
			trial.latency = append(trial.latency, took...)
			return err
		}); err != nil {
			return err
		}
	}
	for _, trial := range []*brokerTrial{frozen, running} {
		if _, err := b.home.Run("start", "fleet"); err != nil {
			return err
		}
		if err := b.withBroker(trial.frozen, func() error {
			if _, err := b.query(solr, "on", 0, queries/4, 0); err != nil {
				return err
			}
			defer func(started time.Time) { trial.stopSeconds = time.Since(started).Seconds() }(time.Now())
			return b.home.StopMember("fleet", "solr-1")
		}); err != nil {
			return err
		}
	}
	compare := func(measure, unit string, frozen, running float64) {
		b.report(row{
			measure: measure + ", broker frozen against running",
			ours:    fmt.Sprintf("%.2f %s", frozen, unit),
			theirs:  fmt.Sprintf("%.2f %s", running, unit),
			result:  fmt.Sprintf("%.3g×", frozen/running),
		})
	}
	compare("query latency, p50", "ms", quantile(frozen.latency, 0.5), quantile(running.latency, 0.5))
	compare("query latency, p99", "ms", quantile(frozen.latency, 0.99), quantile(running.latency, 0.99))
	compare("stopping Solr", "s", frozen.stopSeconds, running.stopSeconds)
	return nil
}

func (b *bench) withBroker(frozen bool, work func() error) error {
	pid := b.home.PID("meta", "rabbitmq")
	if frozen && pid != 0 {
		if err := syscall.Kill(pid, syscall.SIGSTOP); err != nil {
			return err
		}
		defer func() { _ = syscall.Kill(pid, syscall.SIGCONT) }()
	}
	return work()
}
