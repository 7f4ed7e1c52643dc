// Package indexer takes events from the broker or over HTTP, enriches them and writes them to the store.
// It holds no state, so several can run, and it acknowledges nothing before the store has it.
package indexer

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"helioscope/pipelines/rabbitmq"
	"helioscope/pipelines/store"
	"helioscope/pipelines/store/reading"
	"helioscope/pipelines/store/writing"
	"helioscope/platform/delay"
	"helioscope/platform/httpapi"
)

// Config is the content of indexer.json.
type Config struct {
	Listen string `json:"listen"`
	// Token guards the routes that write.
	Token  string           `json:"token"`
	Store  store.Config     `json:"store"`
	Broker rabbitmq.Account `json:"broker"`
	// Direct makes it read the queues itself. Otherwise Logstash does, and posts to the ingest route.
	Direct bool `json:"direct"`
	// Housekeeping makes it the one indexer that applies retention and checks the ledger.
	Housekeeping bool `json:"housekeeping"`
}

const (
	prepareInterval = 15 * time.Second
	retryInterval   = time.Second
)

// Indexer is one running indexer.
type Indexer struct {
	config  Config
	writer  *writing.Writer
	reader  *reading.Reader
	metrics *metrics
	health  health
	// ingesting has a slot for each request that is being read, which bounds memory.
	ingesting *semaphore.Weighted
}

// Run runs an indexer until the context ends.
func Run(ctx context.Context, config Config) error {
	writer, err := writing.NewWriter(config.Store)
	if err != nil {
		return err
	}
	ix := &Indexer{
		config: config, writer: writer, reader: &reading.Reader{Store: writer.Store},
		metrics: newMetrics(), ingesting: semaphore.NewWeighted(2),
	}
	ix.health.problems = map[string]error{"store": errStarting, rabbitmq.LogsQueue: errStarting, rabbitmq.MetricsQueue: errStarting}

	var jobs sync.WaitGroup
	defer jobs.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	jobs.Go(func() { ix.repeat(ctx, "store", prepareInterval, writer.Prepare) })
	for _, queue := range rabbitmq.Queues {
		reader := &queueReader{Indexer: ix, name: queue.Name}
		jobs.Go(func() { ix.repeat(ctx, queue.Name, retryInterval, reader.session) })
	}
	if config.Housekeeping {
		keeper := &housekeeper{writer: writer}
		ix.metrics.registry.MustRegister(keeper)
		jobs.Go(func() { ix.repeat(ctx, "retention", housekeepingInterval, ix.housekeeping(keeper.expire)) })
		jobs.Go(func() { ix.repeat(ctx, "ledger", housekeepingInterval, ix.housekeeping(keeper.checkLedger)) })
	}
	return httpapi.Serve(ctx, config.Listen, ix.routes())
}

// housekeeping makes a job wait for the store, and then gives it a time limit.
func (ix *Indexer) housekeeping(job func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error {
		if err := ix.awaitStore(ctx); err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(ctx, housekeepingTimeout)
		defer cancel()
		return job(ctx)
	}
}

// repeat runs a job until the context ends: after the interval when it went well, and sooner when it failed.
func (ix *Indexer) repeat(ctx context.Context, name string, interval time.Duration, job func(context.Context) error) {
	for {
		err := job(ctx)
		if ctx.Err() != nil {
			return
		}
		ix.health.report(name, err)
		pause := interval
		if err != nil {
			pause = retryInterval
		}
		if !delay.For(ctx, pause) {
			return
		}
	}
}

func (ix *Indexer) awaitStore(ctx context.Context) error {
	return delay.Poll(ctx, 100*time.Millisecond, delay.NoTimeout, func() error { return ix.health.of("store") })
}
