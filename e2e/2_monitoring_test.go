//go:build e2e

package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/prometheus/common/model"

	"helioscope/dashboards/grafana"
	"helioscope/platform/cluster"
	"helioscope/provisioning/fleet"
)

func promQL(t *testing.T, query string) (model.Vector, error) {
	status, body := request(t, http.MethodPost, meta.Member("prometheus").URL()+"/api/v1/query",
		strings.NewReader(url.Values{"query": {query}}.Encode()), "Content-Type", "application/x-www-form-urlencoded")
	var reply struct{ Data struct{ Result model.Vector } }
	if err := json.Unmarshal([]byte(body), &reply); err != nil || status != http.StatusOK {
		return nil, fmt.Errorf("%s gives %d: %.300s", query, status, body)
	}
	return reply.Data.Result, nil
}

func hasNumber(t *testing.T, query string) error {
	result, err := promQL(t, query)
	if err == nil && !slices.ContainsFunc(result, func(sample *model.Sample) bool { return !math.IsNaN(float64(sample.Value)) }) {
		return fmt.Errorf("no number from %s", query)
	}
	return err
}

func post(t *testing.T, address, body string) {
	t.Helper()
	status, reply := request(t, http.MethodPost, address, strings.NewReader(body), "Content-Type", "application/json")
	if status != http.StatusOK {
		t.Errorf("%s gives %d: %s", address, status, reply)
	}
}

// checkMetricsCountWhatHappened does a known amount of everything to a new collection, and looks for it under the
// names that both versions share. A name that is wrong for one version would otherwise pass as a quiet 0.
func checkMetricsCountWhatHappened(t *testing.T, c *cluster.Cluster) {
	const name = "counted.v2"
	helio(t, "collection", "create", c.Name, name, "--shards", "2")
	defer helio(t, "collection", "delete", c.Name, name, "--yes")
	base, of := fleet.NodeURLs(c)[0]+"/"+name, fmt.Sprintf(`cluster=%q, collection=%q`, c.Name, name)
	post(t, base+"/config", `{"set-property": {"query.filterCache.autowarmCount": 200, "query.filterCache.size": 200}}`)
	awaitPrometheus(t, `sum(helio_solr_request_errors_total{`+of+`})`, "0")

	for id := range 30 {
		post(t, base+"/update?commit=true", fmt.Sprintf(`[{"id": "same-shard!%d"}]`, id))
	}
	post(t, base+"/update?commit=true", `{"delete": "same-shard!0"}`)
	// There are more filters than the cache holds, and warming them takes long enough to keep the next commit waiting.
	for round := range 6 {
		params := url.Values{"q": {fmt.Sprint("*:* -id:", round)}, "fq": {"*:* -id:repeated"}}
		for filter := range 50 {
			params.Add("fq", fmt.Sprintf("*:* -id:nearly-the-same-%d-%d~2", round, filter))
		}
		get(t, base+"/select", params)
	}
	for _, query := range []string{"nosuch:1", "nosuch:2"} {
		get(t, base+"/select", url.Values{"q": {query}})
	}
	status, _ := get(t, base+"/select", url.Values{"q": {"*:*"}, "facet": {"true"}, "facet.field": {"id"}, "facet.matches": {"["}})
	check(t, equal("a broken pattern", status, http.StatusInternalServerError))
	// This is slow, so it is logged twice.
	get(t, base+"/select", url.Values{"q": {"{!func}sleep(1100,1)"}, "rows": {"0"}})
	var commits sync.WaitGroup
	for id := range 3 {
		commits.Go(func() { post(t, base+"/update?commit=true", fmt.Sprintf(`[{"id": "same-shard!late-%d"}]`, id)) })
	}
	commits.Wait()

	for _, claim := range []string{
		`sum(helio_solr_requests_total{OF, kind="query"}) == 10`,
		`sum(helio_solr_request_errors_total{OF, kind="query", source="client"}) == 2`,
		`sum(helio_solr_request_errors_total{OF, kind="query", source="server"}) == 1`,
		`sum(helio_solr_requests_total{OF, kind="update"}) == 34`,
		`sum(helio_solr_request_duration_seconds_count{OF, kind="query"}) == 10`,
		`sum(helio_solr_request_duration_seconds_count{OF, kind="update"}) == 34`,
		`sum(helio_solr_request_duration_seconds_bucket{OF, kind="query", le="1"}) > 0 < 10`,
		`sum(helio_solr_request_duration_seconds_sum{OF, kind="query"}) > 1`,
		`sum(helio_solr_docs_added_total{OF}) == 33`, `sum(helio_solr_docs_deleted_total{OF}) == 1`, `sum(helio_solr_index_docs{OF}) == 32`,
		`max(helio_solr_commits_total{OF}) >= 34`, `max(helio_solr_searchers_opened_total{OF}) > 30`, `sum(helio_solr_searcher_limit_reached_total{OF}) > 0`,
		`sum(helio_solr_flushes_total{OF}) >= 31`, `sum(helio_solr_merges_total{OF}) > 0`, `sum(helio_solr_index_segments{OF}) > 0 < 30`,
		`sum(helio_solr_cache_hits_total{OF, cache="filterCache"}) > 0 < sum(helio_solr_cache_lookups_total{OF, cache="filterCache"})`,
		`sum(helio_solr_cache_evictions_total{OF, cache="filterCache"}) > 0 < sum(helio_solr_cache_inserts_total{OF, cache="filterCache"})`,
		`max(helio_solr_cache_warmup_seconds{OF, cache="filterCache"}) > 0 < 30`,
		`count(helio_solr_cache_entries{OF}) == 6`, `count(helio_solr_cache_bytes{OF} > 0) == 6`,
		`count(helio_index_bytes{OF} == on (node, core) helio_solr_index_bytes) == 2`,
		`sum(helio_index_cached_bytes{OF}) > 0 <= sum(helio_index_bytes{OF})`,
		`sum(helio_shard_has_leader{OF}) == 2`, `count(helio_replica_state{OF, state="active"} and on (node, core) helio_solr_index_bytes) == 2`,
	} {
		await(t, func() error { return hasNumber(t, strings.ReplaceAll(claim, "OF", of)) })
	}
}

// checkEveryPanel needs queries with filters, and updates, to go on in the cluster.
func checkEveryPanel(t *testing.T, clusterName string) {
	queries := grafana.Queries(clusterName)
	t.Logf("%d queries", len(queries))
	if hasNumber(t, `helio_solr_requests_total{cluster="no such"}`) == nil || len(queries) < 100 {
		t.Fatal("this check cannot fail")
	}
	await(t, func() error {
		var failures []error
		queries = slices.DeleteFunc(queries, func(query grafana.Query) bool {
			if strings.Contains(query.Expr, `"culprit"`) {
				query.Expr = "last_over_time((" + query.Expr + ")[30m:15s])"
			}
			err := hasNumber(t, query.Expr)
			if err != nil {
				failures = append(failures, fmt.Errorf("%s, %s: %w", query.Board, query.Panel, err))
			}
			return err == nil
		})
		return errors.Join(failures...)
	})
}

func TestSolr9sMetricsCountWhatHappened(t *testing.T) { checkMetricsCountWhatHappened(t, demo) }

func TestEveryPanelHasDataOnSolr9(t *testing.T) { checkEveryPanel(t, "demo") }

func TestAHealthyDemoFiresOnlyTheWatchdog(t *testing.T) {
	// The alerts about the host are left out, as they tell the truth about whichever machine runs this.
	await(t, func() error {
		alerts, err := promQL(t, `ALERTS{alertname!~"Watchdog|Host.*|MetaDisk.*|AlwaysFiring", collection!="counted.v2"}`+
			` unless ALERTS{alertname="PipelineLagging", alertstate="pending"}`) // Earlier tests store events that are days old.
		return errors.Join(err, equal("alerts", alerts.String(), ""))
	})
	awaitPrometheus(t, `sum(prometheus_rule_evaluation_failures_total)`, "0")
	await(t, func() error { return pages.has("heartbeat", "Watchdog", "firing") })
	check(t, equal("pages", pages.names("webhook"), ""))
}

func TestABadSettingOrThresholdIsRefusedAndTheOldOneKeepsRunning(t *testing.T) {
	before := fmt.Sprint(home.PID("meta", "alertmanager"), home.PID("meta", "prometheus"))
	for path, mistake := range map[string]string{home.SettingsPath(): "alerting.slack_url: hooks.example.com", home.ThresholdsPath(): "cpu_busy: 85"} {
		good, err := os.ReadFile(path)
		check(t, errors.Join(err, os.WriteFile(path, append(good, mistake...), 0o600)))
		place := fmt.Sprintf("%s:%d: ", path, strings.Count(string(good), "\n")+1)
		refuses(t, home, "start meta", place)
		check(t, contains(helio(t, "status", "meta").Stderr, "meta: warning: it keeps the settings of its last start", place))
		check(t, os.WriteFile(path, good, 0o600))
	}
	check(t, equal("processes", fmt.Sprint(home.PID("meta", "alertmanager"), home.PID("meta", "prometheus")), before))
}

func TestGrafanaLoadsTheBoards(t *testing.T) {
	if meta.Member("grafana").Name == "" {
		t.Skip("no Grafana is installed, and none can be by name; HELIO_GRAFANA_HOME points to one")
	}
	address, _ := url.Parse(meta.Member("grafana").URL())
	address.User = url.UserPassword("admin", meta.Secrets["grafana_admin"])
	for _, uid := range grafana.UIDs {
		await(t, func() error {
			_, body := get(t, address.String()+"/api/dashboards/uid/"+uid, nil)
			return contains(body, `"provisioned":true`)
		})
	}
	_, body := get(t, address.String()+"/api/datasources/uid/"+grafana.DataSourceUID+"/health", nil)
	check(t, contains(body, `"status":"OK"`))
}
