package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"helioscope/e2e/corpus"
	"helioscope/e2e/stack"
	"helioscope/insight/diagnose"
	"helioscope/pipelines/event"
)

const (
	diagnosedNodes  = 10
	diagnosedEvents = 1_000_000
	diagnoseTries   = 5
)

// runDiagnose times the diagnosis of one hour of a busy cluster.
func (b *bench) runDiagnose() error {
	publisher, err := stack.NewPublisher(b.meta)
	if err != nil {
		return err
	}
	defer publisher.Close()
	since, random := time.Now().Add(-time.Hour), rand.New(rand.NewPCG(1, 0))
	bodies := encode(corpus.New("ten", since, time.Hour/diagnosedEvents), diagnosedEvents, batchSize, func(events []event.Event) []byte {
		// The corpus has fewer nodes, so their batches are dealt out again.
		node := 1 + random.IntN(diagnosedNodes)
		for i := range events {
			e := &events[i]
			e.Host, e.Node = fmt.Sprint("solr-", node), fmt.Sprintf("solr-%d:8983_solr", node)
			e.Core = fmt.Sprint(strings.TrimRight(e.Core, "0123456789"), node)
		}
		return appenderMessage(events)
	})
	if err := publisher.Publish(b.ctx, bodies...); err != nil {
		return err
	}
	if err := stack.Poll(stepTimeout, func() error {
		time.Sleep(time.Second)
		result, _ := b.home.Run("logs", "search", "cluster:ten", "--since", "2h", "--count")
		return stack.Equal("the events in the store", strings.TrimSpace(result.Stdout), fmt.Sprint(diagnosedEvents))
	}); err != nil {
		return err
	}
	// This waits for the merges to end.
	if _, err := cpuOf(b.ctx, []int{b.home.PID("meta", "store")}, func() error { return nil }); err != nil {
		return err
	}
	var took []float64
	for range diagnoseTries {
		started := time.Now()
		var report diagnose.Report
		from, to := since.Format(time.RFC3339), since.Add(time.Hour).Format(time.RFC3339)
		if err := b.home.JSON(&report, "diagnose", "--cluster", "ten", "--since", from, "--until", to); err != nil {
			return err
		}
		took = append(took, time.Since(started).Seconds())
	}
	first, median := took[0], quantile(took, 0.5)
	b.report(row{
		measure: "diagnosis of an hour of ten nodes, 1 million events",
		ours:    fmt.Sprintf("first %.1f s, median %.1f s", first, median),
		target:  "under 5 s", met: max(first, median) < 5,
	})
	return nil
}
