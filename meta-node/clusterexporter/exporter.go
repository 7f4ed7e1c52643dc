// Package clusterexporter exports what Solr does not: the true health of shards, leaders, live nodes and the
// ZooKeeper quorum, and the state of the meta node's own store, broker, disk and certificates.
package clusterexporter

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"helioscope/pipelines/rabbitmq"
	"helioscope/pipelines/store"
	"helioscope/platform/httpapi"
	"helioscope/platform/pki"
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

// Fleet is the clusters to watch, by name.
type Fleet struct {
	Solr      map[string]SolrCluster `json:"solr"`
	ZooKeeper map[string][]Server    `json:"zookeeper"`
	// ZooKeeperTLS has the ensembles that ask for a certificate.
	ZooKeeperTLS map[string]pki.Mutual `json:"zookeeper_tls,omitempty"`
}

// SolrCluster is one cluster's nodes.
type SolrCluster struct {
	Version string         `json:"version"`
	Nodes   []Server       `json:"nodes"`
	Access  solrapi.Access `json:"access,omitzero"`
}

// Server is a Solr node or a ZooKeeper server.
type Server struct {
	Name string `json:"name"`
	Host string `json:"host"`
	// Address is a Solr node's URL, or a ZooKeeper server's host and client port.
	Address string `json:"address"`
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

func newHandler(config Config) (http.Handler, error) {
	opened, err := store.Open(config.Store)
	if err != nil {
		return nil, err
	}
	own, solr := metaNode{config, opened.Solr()}, &solrWatcher{}
	broker := newBrokerWatcher(config)
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+httpapi.HealthPath, httpapi.Healthy)
	mux.Handle("GET /metrics", scrape(func(r *http.Request, patience time.Duration, out *samples) error {
		refusals := make(chan []error, 1)
		go func() { refusals <- broker.check(r.Context(), patience) }()
		if err := own.collect(r.Context(), patience, out); err != nil {
			return err
		}
		addQueues(<-refusals, out)
		space, err := readDiskSpace(config)
		out.add(diskFloor, float64(space.floor))
		return err
	}))
	mux.Handle("GET "+ProblemsPath, serveProblems(config, broker))
	mux.Handle("GET "+ClusterPath, scrape(func(r *http.Request, patience time.Duration, out *samples) error {
		fleet, err := readFleet(config.FleetFile)
		if err != nil {
			return err
		}
		solr.forgetAllBut(fleet.Solr)
		name := r.FormValue("name")
		cluster, known := fleet.Solr[name]
		if known {
			collectSolr(cluster, solr.survey(r.Context(), name, cluster, patience), out)
		} else if servers, known := fleet.ZooKeeper[name]; known {
			dial, err := ensembleDial(fleet.ZooKeeperTLS[name])
			if err != nil {
				return err
			}
			collectEnsemble(r.Context(), dial, servers, patience, out)
		} else {
			return fmt.Errorf("no cluster named %.50q is attached to this meta node", name)
		}
		return nil
	}))
	mux.HandleFunc("GET "+OverviewPath, func(w http.ResponseWriter, r *http.Request) {
		fleet, err := readFleet(config.FleetFile)
		if err != nil {
			httpapi.Fail(w, http.StatusInternalServerError, err)
		} else {
			httpapi.Reply(w, http.StatusOK, solr.overview(r.Context(), fleet))
		}
	})
	mux.HandleFunc("GET "+RelayPath, func(w http.ResponseWriter, r *http.Request) {
		if err := relay(w, r, config.FleetFile); err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
		}
	})
	return mux, nil
}

func readFleet(path string) (fleet Fleet, err error) {
	content, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(content, &fleet)
	}
	if err != nil {
		return fleet, fmt.Errorf("cannot read %s (%w); `helio start` writes it again", path, err)
	}
	return fleet, nil
}

// scrape asks its questions afresh for each request. It may wait out its patience twice and still answer in time.
type scrape func(r *http.Request, patience time.Duration, out *samples) error

func (collect scrape) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	timeout, err := strconv.ParseFloat(r.Header.Get("X-Prometheus-Scrape-Timeout-Seconds"), 64)
	if err != nil || !(timeout > 0 && timeout <= 60) { // In this form NaN fails too.
		timeout = 10
	}
	var out samples
	if err := collect(r, time.Duration(0.4*timeout*float64(time.Second)), &out); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(out)
	promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP(w, r)
}
