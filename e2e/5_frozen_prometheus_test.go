//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"syscall"
	"testing"
	"time"

	"helioscope/insight/evidence"
	"helioscope/platform/promapi"
	"helioscope/platform/timerange"
)

// Each page must answer within the browser tests' usual wait, which is half of the console's own limit on a request.
func TestPagesAnswerWhilePrometheusIsFrozen(t *testing.T) {
	pid := home.PID("meta", "prometheus")
	check(t, syscall.Kill(pid, syscall.SIGSTOP))
	defer func() { check(t, syscall.Kill(pid, syscall.SIGCONT)) }()
	runBrowserTests(t, "--grep", "@without-prometheus")
}

// The real Prometheus cannot be made to fail between two queries, so this one is a fake. The store is real.
func TestADiagnosisGoesOnWhenTheMetricsFailHalfWay(t *testing.T) {
	failing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.FormValue("query"), "helio_node_up") {
			http.Error(w, `{"status":"error","errorType":"execution","error":"too many samples"}`, http.StatusUnprocessableEntity)
			return
		}
		fmt.Fprint(w, `{"status":"success","data":{"resultType":"matrix","result":[{"metric":{"cluster":"demo"},"values":[[1,"1"]]}]}}`)
	}))
	defer failing.Close()
	metrics, err := promapi.NewClient(failing.URL)
	check(t, err)
	source := evidence.Meta{Logs: openStore(t), Metrics: metrics, Queries: map[string]string{"answered": "up"}}
	found, err := source.Gather(t.Context(), "demo", timerange.Range{Since: time.Now().Add(-time.Minute), Until: time.Now()})
	check(t, err)
	check(t, contains(strings.Join(found[0].Lacks, " "), "The metrics are lacking, so only logs were read", "too many samples"))
	check(t, equal("the metrics that are kept", len(found[0].Metrics), 0))
	check(t, equal("whether lines were read", len(found[0].Lines) > 0, true))
}
