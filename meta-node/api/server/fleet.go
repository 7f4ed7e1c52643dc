package server

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"helioscope/meta-node/api"
	"helioscope/meta-node/clusterexporter"
	"helioscope/platform/httpapi"
	"helioscope/platform/promapi"
)

func (s *server) links(*http.Request) (map[string]string, error) {
	return s.config.Links, nil
}

func (s *server) alerts(r *http.Request) (api.Alerts, error) {
	ctx, cancel := context.WithTimeout(r.Context(), 5*time.Second)
	defer cancel()
	firing, err := promapi.FiringAlerts(ctx, s.config.PrometheusURL)
	return api.Alerts{Alerts: firing}, err
}

// clusters asks the exporter directly, so that it works while Prometheus or the store is down.
func (s *server) clusters(r *http.Request) (overview clusterexporter.Overview, _ error) {
	ctx, cancel := context.WithTimeout(r.Context(), 15*time.Second)
	defer cancel()
	exporter := httpapi.Client{Name: "the cluster exporter", URL: s.config.ClusterExporterURL}
	if err := exporter.Get(ctx, clusterexporter.OverviewPath, nil, &overview); err != nil {
		return overview, fmt.Errorf("%w: %w", errExporterDown, err)
	}
	return overview, nil
}
