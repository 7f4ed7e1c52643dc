package server

import (
	"cmp"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"helioscope/pipelines/store"
)

// newServer returns the API of a meta node whose store and cluster exporter are down.
func newServer(t *testing.T, prometheusURL string) http.Handler {
	t.Helper()
	stopped := httptest.NewServer(nil)
	stopped.Close()
	handler, err := New(Config{
		Store:              store.Config{URLs: []string{stopped.URL + "/solr"}},
		PrometheusURL:      cmp.Or(prometheusURL, stopped.URL),
		ClusterExporterURL: stopped.URL,
		SavedDir:           t.TempDir(),
		Links:              map[string]string{"banana": "http://localhost:8401", "grafana": ""},
		ScrapeInterval:     15 * time.Second,
	})
	if err != nil {
		t.Fatal(err)
	}
	return handler
}

// send makes a request such as "GET /api/v1/links". A route's {uid} stands for a real board.
func send(t *testing.T, handler http.Handler, request, body string) *httptest.ResponseRecorder {
	t.Helper()
	method, target, _ := strings.Cut(strings.Replace(request, "{uid}", "helio-queries", 1), " ")
	reply := httptest.NewRecorder()
	handler.ServeHTTP(reply, httptest.NewRequestWithContext(t.Context(), method, target, strings.NewReader(body)))
	return reply
}

func get(t *testing.T, prometheusURL, path string) *httptest.ResponseRecorder {
	t.Helper()
	return send(t, newServer(t, prometheusURL), "GET "+path, "")
}

func TestTheManualHasEveryRouteAndNoOther(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/api.md")
	if err != nil {
		t.Fatal(err)
	}
	ofConsole, _, _ := strings.Cut(string(manual), "## The indexer")
	documented := map[string]bool{}
	for _, row := range regexp.MustCompile("(?m)^\\| `([A-Z]+ /api/v1/[^`]+)`").FindAllStringSubmatch(ofConsole, -1) {
		documented[row[1]] = true
	}
	for route := range new(server).routes() {
		if !documented[route] {
			t.Errorf("docs/api.md lacks %s", route)
		}
		delete(documented, route)
	}
	if len(documented) > 0 {
		t.Errorf("the console does not serve %v", documented)
	}
}
