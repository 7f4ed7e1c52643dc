package reading

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"helioscope/pipelines/store"
)

// A real Solr cannot be made to run out of time on cue.
func TestAPartialResultIsAnErrorInEveryRead(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/select") {
			fmt.Fprint(w, `{"responseHeader":{"partialResults":true},"facets":{"count":1},
				"response":{"numFound":1,"docs":[{"id":"a","event_timestamp":"2026-03-01T00:00:00Z"}]}}`)
			return
		}
		fmt.Fprint(w, `{"status":{"core1":{"lastPublished":"active"}},"cluster":{"live_nodes":["n"],"aliases":{"logs":"logs_20260301"},
			"collections":{"logs_20260301":{"configName":"helio_logs_v1","shards":{"shard1":{"state":"active",
			"replicas":{"r":{"core":"core1","node_name":"n","state":"active","leader":"true"}}}}}}}}`)
	}))
	defer server.Close()
	s, err := NewReader(store.Config{URLs: []string{server.URL + "/solr"}}, store.Interactive)
	if err != nil {
		t.Fatal(err)
	}
	ctx, search := t.Context(), Search{Limit: 10}
	failure := func(_ any, err error) error { return err }
	for name, err := range map[string]error{
		"Search":    failure(s.Search(ctx, search)),
		"First":     failure(s.First(ctx, search)),
		"Around":    failure(s.Around(ctx, "a", time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC), 1)),
		"Count":     failure(s.Count(ctx, search)),
		"Histogram": failure(s.Histogram(ctx, search)),
		"TopValues": failure(s.TopValues(ctx, search, []string{"level"}, "")),
		"Patterns":  failure(s.Patterns(ctx, search)),
	} {
		if !errors.Is(err, store.ErrTooSlow) || !strings.HasPrefix(err.Error(), "the search took over 30s; choose a shorter") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
