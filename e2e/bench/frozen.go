package main

import (
	"fmt"
	"syscall"
	"time"

	"helioscope/platform/solrapi"
)

// runFrozenBroker compares a node's latency, and the time that it takes to stop, with the broker running and frozen.
func (b *bench) runFrozenBroker(solr *solrapi.Client) error {
	const rounds, queries = 3, 2000
	latency, stopping := map[bool][]float64{}, map[bool]float64{}
	for round := range 2 * rounds {
		frozen := round%2 == 1
		if err := b.withBroker(frozen, func() error {
			took, err := b.query(solr, "on", uint64(round/2), queries, 0)
			latency[frozen] = append(latency[frozen], took...)
			return err
		}); err != nil {
			return err
		}
	}
	for _, frozen := range []bool{true, false} {
		if _, err := b.home.Run("start", "fleet"); err != nil {
			return err
		}
		if err := b.withBroker(frozen, func() error {
			if _, err := b.query(solr, "on", 0, queries/4, 0); err != nil {
				return err
			}
			defer func(started time.Time) { stopping[frozen] = time.Since(started).Seconds() }(time.Now())
			return b.home.StopMember("fleet", "solr-1")
		}); err != nil {
			return err
		}
	}
	compare := func(measure, unit string, frozen, running float64) {
		b.report(measure+", broker frozen against running", fmt.Sprintf("%.2f %s", frozen, unit), fmt.Sprintf("%.2f %s", running, unit), fmt.Sprintf("%.3g×", frozen/running), "", true)
	}
	compare("query latency, p50", "ms", quantile(latency[true], 0.5), quantile(latency[false], 0.5))
	compare("query latency, p99", "ms", quantile(latency[true], 0.99), quantile(latency[false], 0.99))
	compare("stopping Solr", "s", stopping[true], stopping[false])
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
