// Package clusterexporter exports what Solr does not: the true health of shards, leaders, live nodes and the
// ZooKeeper quorum, and the state of the meta node's own store, broker, disk and certificates.
package clusterexporter

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"helioscope/pipelines/rabbitmq"
	"helioscope/pipelines/store"
	"helioscope/platform/httpapi"
	"helioscope/platform/solrapi"
)

// ClusterPath serves the metrics of the cluster that the "name" parameter gives.
const ClusterPath = "/metrics/cluster"

// Config is the content of cluster_exporter.json.
type Config struct {
	Listen string `json:"listen"`
	// FleetFile has a Fleet. It is read for each scrape, so attaching a cluster needs no restart.
	FleetFile string       `json:"fleet_file"`
	Store     store.Config `json:"store"`
	// DataDir is a folder on the disk that holds the meta node's data.
	DataDir string `json:"data_dir"`
	// Certificates are PEM files, by the name of the setting that gave each.
	Certificates map[string]string `json:"certificates"`

	// Meta and Host are the names of the meta node and of its host.
	Meta string `json:"meta"`
	Host string `json:"host"`
	// Producer and Consumer are the accounts with which the broker is probed.
	Producer rabbitmq.Account `json:"producer"`
	Consumer rabbitmq.Account `json:"consumer"`
	// MinFreeDisk is the setting of that name.
	MinFreeDisk uint64 `json:"min_free_disk"`
	// AlertmanagerURL, if there is one, is paged for a full disk, with links to ConsoleURL.
	AlertmanagerURL string `json:"alertmanager_url,omitempty"`
	ConsoleURL      string `json:"console_url"`
}

// Run serves the metrics until the context ends.
func Run(ctx context.Context, config Config) error {
	handler, err := newHandler(config)
	if err != nil {
		return err
	}
	if config.AlertmanagerURL != "" {
		go watchDisk(ctx, config)
	}
	return httpapi.Serve(ctx, config.Listen, handler)
}

// exporter answers the requests of one running exporter.
type exporter struct {
	Config
	store  *solrapi.Client
	solr   solrWatcher
	broker brokerWatcher
}

func newHandler(config Config) (http.Handler, error) {
	client, err := store.NewClient(config.Store, store.Limits{})
	if err != nil {
		return nil, err
	}
	e := &exporter{Config: config, store: client.Solr, broker: newBrokerWatcher(config)}
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+httpapi.HealthPath, httpapi.Healthy)
	mux.Handle("GET /metrics", scrape(e.collectMetaNode))
	mux.Handle("GET "+ClusterPath, scrape(e.collectCluster))
	mux.HandleFunc("GET "+ProblemsPath, e.serveProblems)
	mux.HandleFunc("GET "+OverviewPath, e.serveOverview)
	mux.HandleFunc("GET "+RelayPath, func(w http.ResponseWriter, r *http.Request) {
		if err := relay(w, r, config.FleetFile); err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
		}
	})
	return mux, nil
}

func (e *exporter) collectCluster(r *http.Request, timeout time.Duration, out *samples) error {
	fleet, err := readFleet(e.FleetFile)
	if err != nil {
		return err
	}
	e.solr.forgetAllBut(fleet.Solr)
	name := r.FormValue("name")
	cluster, isSolr := fleet.Solr[name]
	if isSolr {
		collectSolr(cluster, e.solr.survey(r.Context(), name, cluster, timeout), out)
		return nil
	}
	_, isEnsemble := fleet.ZooKeeper[name]
	if !isEnsemble {
		return fmt.Errorf("no cluster named %.50q is attached to this meta node", name)
	}
	found, err := askEnsemble(r.Context(), fleet, name, timeout)
	if err != nil {
		return err
	}
	found.collect(out)
	return nil
}

// scrape collects its samples afresh for each request. It can wait for the timeout twice and still answer Prometheus in time.
type scrape func(r *http.Request, timeout time.Duration, out *samples) error

func (collect scrape) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	seconds, err := strconv.ParseFloat(r.Header.Get("X-Prometheus-Scrape-Timeout-Seconds"), 64)
	if err != nil || !(seconds > 0 && seconds <= 60) { // In this form NaN fails too.
		seconds = 10
	}
	var out samples
	if err := collect(r, time.Duration(0.4*seconds*float64(time.Second)), &out); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(out)
	promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP(w, r)
}
