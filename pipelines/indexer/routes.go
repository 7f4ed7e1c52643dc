package indexer

import (
	"crypto/subtle"
	"errors"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"helioscope/pipelines/store/reading"
	"helioscope/pipelines/store/retention"
	"helioscope/platform/httpapi"
)

func (ix *Indexer) routes() http.Handler {
	mux := http.NewServeMux()
	post := func(path string, handler http.HandlerFunc) { mux.Handle("POST "+path, ix.authorized(handler)) }
	post(IngestPath, ix.serveIngest)
	post("/api/v1/rejected/{id}/replay", ix.serveReplay)
	post(shippedPath, ix.serveShipped)
	quarantine := retention.Quarantine{Writer: ix.writer}
	mux.HandleFunc("GET "+damagedPath, func(w http.ResponseWriter, r *http.Request) {
		parts, err := quarantine.List(r.Context())
		respond(w, DamagedParts{parts}, err)
	})
	post(damagedPath+"/{part}/set-aside", changingPart(quarantine.SetAside))
	post(damagedPath+"/{part}/put-back", changingPart(quarantine.PutBack))
	post(damagedPath+"/{part}/delete", changingPart(quarantine.Delete))
	loadTests := &marks{leases: map[Mark]time.Time{}}
	ix.metrics.registry.MustRegister(loadTests)
	post(marksPath, loadTests.serve)
	mux.Handle("GET /metrics", promhttp.HandlerFor(ix.metrics.registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET "+httpapi.HealthPath, func(w http.ResponseWriter, r *http.Request) {
		if err := ix.health.all(); err != nil {
			respond(w, nil, err)
			return
		}
		httpapi.Healthy(w, r)
	})
	return mux
}

var errUnauthorized = errors.New(`send "Authorization: Bearer TOKEN", with the ingest_token in the meta node's secrets.json`)

// authorized lets through the requests that have the token, a few at a time.
func (ix *Indexer) authorized(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		given, wanted := r.Header.Get("Authorization"), "Bearer "+ix.config.Token
		if ix.config.Token == "" || subtle.ConstantTimeCompare([]byte(given), []byte(wanted)) != 1 {
			httpapi.Fail(w, http.StatusUnauthorized, errUnauthorized)
			return
		}
		if ix.ingesting.Acquire(r.Context(), 1) != nil {
			return
		}
		defer ix.ingesting.Release(1)
		// A client that stalls must not keep its slot.
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(ingestTimeout))
		next(w, r)
	}
}

// respond answers with the reply or, if there is an error, with the status that fits it.
func respond(w http.ResponseWriter, reply any, err error) {
	switch {
	case err == nil:
		httpapi.Reply(w, http.StatusOK, reply)
	case errors.Is(err, reading.ErrNoSuchReject), errors.Is(err, retention.ErrNotDamaged):
		httpapi.Fail(w, http.StatusNotFound, err)
	default:
		httpapi.Fail(w, http.StatusServiceUnavailable, err)
	}
}
