// Package indexer takes events from the broker or over HTTP, enriches them and writes them to the store.
// It holds no state, so several can run, and it acknowledges nothing before the store has it.
package indexer

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"helioscope/pipelines/rabbitmq"
	"helioscope/pipelines/store"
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
	store   *store.Store
	metrics *metrics
	health  health
	// ingesting has a slot for each request that is being read, which bounds memory.
	ingesting chan struct{}
}

// Run runs an indexer until the context ends.
func Run(ctx context.Context, config Config) error {
	opened, err := store.Open(config.Store)
	if err != nil {
		return err
	}
	ix := &Indexer{config: config, store: opened, metrics: newMetrics(), ingesting: make(chan struct{}, 2)}
	ix.health.problems = map[string]error{"store": errStarting}
	queues := []*queueReader{ix.newQueueReader(rabbitmq.LogsQueue), ix.newQueueReader(rabbitmq.MetricsQueue)}

	var jobs sync.WaitGroup
	defer jobs.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	jobs.Go(func() { ix.repeat(ctx, "store", prepareInterval, ix.store.Prepare) })
	for _, queue := range queues {
		jobs.Go(func() { ix.repeat(ctx, queue.name, retryInterval, queue.session) })
	}
	if config.Housekeeping {
		keeper := &housekeeper{store: opened, maxSize: config.Store.MaxSize}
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
	mux.Handle("POST "+damagedPath+"/{part}/set-aside", ix.authorized(changingPart(ix.store.SetAside)))
	mux.Handle("POST "+damagedPath+"/{part}/put-back", ix.authorized(changingPart(ix.store.PutBack)))
	mux.Handle("POST "+damagedPath+"/{part}/delete", ix.authorized(changingPart(ix.store.DeleteSetAside)))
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
	for ix.health.of("store") != nil {
		if !delay.For(ctx, 100*time.Millisecond) {
			return ctx.Err()
		}
	}
	return nil
}

var errStarting = errors.New("not connected yet")

// health is the current problem of each job. It logs a problem when it changes, not each time it is met.
type health struct {
	mu       sync.Mutex
	problems map[string]error
}

func (h *health) report(job string, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	before := h.problems[job]
	switch {
	case err == nil && before != nil:
		slog.Info("working", "job", job)
	case err != nil && (before == nil || before.Error() != err.Error()):
		slog.Warn("failing, and trying again", "job", job, "error", err)
	}
	h.problems[job] = err
}

func (h *health) of(job string) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.problems[job]
}

func (h *health) all() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	var problems []error
	for _, job := range slices.Backward(slices.Sorted(maps.Keys(h.problems))) {
		if err := h.problems[job]; err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", job, err))
		}
	}
	return errors.Join(problems...)
}
