//go:build e2e

package faults

import (
	"context"
	"slices"
	"testing"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"

	"helioscope/e2e/stack"
	metanode "helioscope/meta-node"
	"helioscope/pipelines/ledger"
	"helioscope/pipelines/rabbitmq"
	"helioscope/platform/delay"
	"helioscope/platform/httpapi"
	"helioscope/platform/service"
)

func indexerIsReady(ctx context.Context) error {
	return service.Check{URL: metanode.Indexer(demo.Meta).URL + httpapi.HealthPath}.Run(ctx)
}

func TestKilledIndexerLosesNothing(t *testing.T) {
	restoreAfter(t)
	demoPipeline().survives(t, "killedindexer", func() { demo.Kill(t, "meta", "indexer-1") })
}

func TestThirtyIndexerRestartsOnOneBacklogLoseNothing(t *testing.T) {
	restoreAfter(t)
	const count, restarts = 100_000, 30
	check(t, demo.StopMember("meta", "indexer-1"))
	for batch := range slices.Chunk(stack.Numbered("backlog", 1, count, time.Now().Add(-2*time.Minute)), 500) {
		demo.Publish(t, stack.Gzip(stack.Message(batch...)))
	}
	// By default the broker drops a message that has been delivered 21 times. These consumers acknowledge nothing.
	for range restarts {
		connection, err := amqp.Dial(metanode.ConsumerAccount(demo.Meta).URL())
		check(t, err)
		channel, err := connection.Channel()
		check(t, err, channel.Qos(8, 0, false))
		deliveries, err := channel.Consume(rabbitmq.LogsQueue, "", false, false, false, false, nil)
		check(t, err)
		<-deliveries
		check(t, connection.Close())
	}
	// The test runs the indexer itself, because supervisord would pause longer after each death.
	for i := range restarts {
		indexer := demo.Command(t.Context(), "serve", "indexer", demo.MemberPath("meta", "indexer-1", "indexer.json"))
		check(t, indexer.Start())
		check(t, delay.Poll(t.Context(), 5*time.Millisecond, stack.Timeout, func() error { return indexerIsReady(t.Context()) }))
		// Each dies at another point of its work.
		time.Sleep(time.Duration(i*4) * time.Millisecond)
		check(t, indexer.Process.Kill())
		_ = indexer.Wait()
	}
	stored, err := stack.SolrCount(demo.Store(), "logs", "cluster:backlog")
	check(t, err, stack.Equal("the backlog outlasted the restarts", stored < count, true))
	demo.Helio(t, "start", "meta")
	await(t, func() error { return eachOnce(demo.Store(), "backlog", count) })
	demo.AwaitLedger(t, "backlog", ledger.Counts{Produced: count, Indexed: count})
}
