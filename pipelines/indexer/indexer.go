// Package indexer takes events from the broker or over HTTP, enriches them and writes them to the store.
// It holds no state, so several can run, and it acknowledges nothing before the store has it.
package indexer

import (
	"context"
	"net/http"
	"sync"
	"time"

	"helioscope/pipelines/rabbitmq"
	"helioscope/pipelines/store"
	"helioscope/pipelines/store/reading"
	"helioscope/pipelines/store/retention"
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
	ingesting chan struct{}
}

// Run runs an indexer until the context ends.
func Run(ctx context.Context, config Config) error {
	writer, err := writing.NewWriter(config.Store)
	if err != nil {
		return err
	}
	ix := &Indexer{
		config: config, writer: writer, reader: &reading.Reader{Store: writer.Store},
		metrics: newMetrics(), ingesting: make(chan struct{}, 2),
	}
	ix.health.problems = map[string]error{"store": errStarting}
	queues := []*queueReader{ix.newQueueReader(rabbitmq.LogsQueue), ix.newQueueReader(rabbitmq.MetricsQueue)}

	var jobs sync.WaitGroup
	defer jobs.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	jobs.Go(func() { ix.repeat(ctx, "store", prepareInterval, writer.Prepare) })
	for _, queue := range queues {
		jobs.Go(func() { ix.repeat(ctx, queue.name, retryInterval, queue.session) })
	}
	if config.Housekeeping {
		keeper := &housekeeper{writer: writer}
		ix.metrics.registry.MustRegister(keeper)
		jobs.Go(func() { ix.repeat(ctx, "retention", housekeepingInterval, ix.onceStoreIsReady(keeper.expire)) })
		jobs.Go(func() { ix.repeat(ctx, "ledger", housekeepingInterval, ix.onceStoreIsReady(keeper.checkLedger)) })
	}
	return httpapi.Serve(ctx, config.Listen, ix.routes())
}

func (ix *Indexer) onceStoreIsReady(job func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error {
		if err := ix.awaitStore(ctx); err != nil {
			return err
		}
		return job(ctx)
	}
}

func (ix *Indexer) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST "+IngestPath, ix.authorized(ix.serveIngest))
	mux.Handle("POST /api/v1/rejected/{id}/replay", ix.authorized(ix.serveReplay))
	mux.Handle("POST "+shippedPath, ix.authorized(ix.serveShipped))
	mux.HandleFunc("GET "+damagedPath, ix.listDamaged)
	quarantine := retention.Quarantine{Writer: ix.writer}
	mux.Handle("POST "+damagedPath+"/{part}/set-aside", ix.authorized(changingPart(quarantine.SetAside)))
	mux.Handle("POST "+damagedPath+"/{part}/put-back", ix.authorized(changingPart(quarantine.PutBack)))
	mux.Handle("POST "+damagedPath+"/{part}/delete", ix.authorized(changingPart(quarantine.Delete)))
	loadTests := &marks{leases: map[Mark]time.Time{}}
	ix.metrics.registry.MustRegister(loadTests)
	mux.Handle("POST "+marksPath, ix.authorized(loadTests.serve))
	mux.Handle("GET /metrics", ix.metrics.handler())
	mux.HandleFunc("GET "+httpapi.HealthPath, func(w http.ResponseWriter, r *http.Request) {
		if err := ix.health.all(); err != nil {
			httpapi.Fail(w, http.StatusServiceUnavailable, err)
			return
		}
		httpapi.Healthy(w, r)
	})
	return mux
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
