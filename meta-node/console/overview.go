package console

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"helioscope/meta-node/clusterexporter"
	"helioscope/platform/httpapi"
	"helioscope/platform/promapi"
)

func (s *server) links(*http.Request) (any, error) {
	return s.config.Links, nil
}

func (s *server) alerts(r *http.Request) (any, error) {
	ctx, cancel := context.WithTimeout(r.Context(), 5*time.Second)
	defer cancel()
	firing, err := promapi.FiringAlerts(ctx, s.config.PrometheusURL)
	return map[string]any{"alerts": firing}, err
}

// clusters asks the exporter itself, so it needs neither Prometheus nor the store.
func (s *server) clusters(r *http.Request) (any, error) {
	ctx, cancel := context.WithTimeout(r.Context(), 15*time.Second)
	defer cancel()
	var overview clusterexporter.Overview
	if err := (httpapi.Client{Name: "the cluster exporter", URL: s.config.ClusterExporterURL}).Get(ctx, clusterexporter.OverviewPath, nil, &overview); err != nil {
		return nil, fmt.Errorf("%w: %w", errExporter, err)
	}
	return overview, nil
}
