// Package console is the meta node's web page, and the API behind it and behind the CLI. It only reads the logs.
package console

import (
	"context"
	"net/http"
	"time"

	"helioscope/meta-node/saved"
	"helioscope/pipelines/store"
	"helioscope/platform/httpapi"
	"helioscope/platform/promapi"
	"helioscope/platform/service"
)

// Config is the content of console.json.
type Config struct {
	Listen string `json:"listen"`
	// Host is the name that the meta node's other services know it by.
	Host               string       `json:"host"`
	Store              store.Config `json:"store"`
	PrometheusURL      string       `json:"prometheus_url"`
	ClusterExporterURL string       `json:"cluster_exporter_url"`
	// SavedDir has the saved searches.
	SavedDir string `json:"saved_dir"`
	// URL is the console's own address in a browser.
	URL string `json:"url"`
	// Links are the other pages' addresses in a browser, by service. One that a browser cannot reach has "".
	Links map[string]string `json:"links"`
	// ScrapeInterval is Prometheus's, which sets the dashboards' finest step. Zero stands for 15 s.
	ScrapeInterval time.Duration `json:"scrape_interval"`
}

type server struct {
	config   Config
	store    *store.Store
	metrics  promapi.Client
	searches saved.Folder
	// tails has one element for each that is open.
	tails chan struct{}
}

// Run serves the console until the context ends.
func Run(ctx context.Context, config Config) error {
	if _, err := service.Built(built, "dist/index.html"); err != nil {
		return err
	}
	handler, err := NewHandler(config)
	if err != nil {
		return err
	}
	return httpapi.Serve(ctx, config.Listen, handler)
}

// NewHandler returns the console's routes.
func NewHandler(config Config) (http.Handler, error) {
	opened, err := store.OpenForPeople(config.Store)
	if err != nil {
		return nil, err
	}
	metrics, err := promapi.NewClient(config.PrometheusURL)
	if err != nil {
		return nil, err
	}
	page, err := pages()
	if err != nil {
		return nil, err
	}
	s := &server{config: config, store: opened, metrics: metrics, searches: saved.Folder{Dir: config.SavedDir}, tails: make(chan struct{}, mostTails)}
	mux := http.NewServeMux()
	mux.Handle("/", page)
	mux.HandleFunc("GET /logs", s.redirectToLogs)
	mux.HandleFunc("/api/", func(w http.ResponseWriter, _ *http.Request) { fail(w, errNoSuchRoute) })
	for pattern, handler := range s.api() {
		mux.Handle(pattern, tellingUnread(handler))
	}
	return httpapi.Guard(config.Host, policy, mux), nil
}

// api is what docs/api.md describes.
func (s *server) api() map[string]http.Handler {
	return map[string]http.Handler{
		"GET " + httpapi.HealthPath:         http.HandlerFunc(httpapi.Healthy),
		"GET /api/v1/links":                 route(s.links),
		"GET /api/v1/alerts":                route(s.alerts),
		"GET /api/v1/clusters":              route(s.clusters),
		"GET " + searchPath:                 searching(s.search),
		"GET " + countPath:                  searching(s.count),
		"GET /api/v1/logs/histogram":        searching(s.histogram),
		"GET /api/v1/logs/values":           searching(s.values),
		"GET /api/v1/logs/patterns":         searching(s.patterns),
		"GET /api/v1/logs/fields":           route(listFields),
		"GET /api/v1/logs/around":           route(s.around),
		"GET /api/v1/logs/export":           http.HandlerFunc(s.export),
		"GET " + tailPath:                   http.HandlerFunc(s.tail),
		"GET " + verifyPath:                 route(s.verify),
		"GET " + rejectedPath:               route(s.listRejects),
		"GET " + rejectedPath + "/{id}":     route(s.showReject),
		"GET /api/v1/digest":                searching(s.digest),
		"GET " + diagnosePath:               route(s.diagnose),
		"GET " + diagnosePath + "/report":   http.HandlerFunc(s.diagnosisReport),
		"GET /api/v1/trace":                 route(s.trace),
		"GET /api/v1/searches":              route(s.listSearches),
		"POST /api/v1/searches":             route(s.saveSearch),
		"DELETE /api/v1/searches":           route(s.deleteSearch),
		"GET " + boardsPath:                 route(listBoards),
		"GET " + boardsPath + "/{uid}":      route(showBoard),
		"GET " + boardsPath + "/{uid}/data": route(s.boardData),
	}
}
