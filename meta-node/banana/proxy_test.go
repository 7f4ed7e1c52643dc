package banana

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"helioscope/pipelines/store"
)

func TestFiltersReachSolrAsText(t *testing.T) {
	params, err := selectParams(store.Logs, "q=a;b&fq={!xcjf}x&rows=100000")
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"q": "a;b", "fq": "{!edismax v=$filter0}", "filter0": "{!xcjf}x", "defType": "edismax", "expandMacros": "false",
	} {
		got := params.Get(name)
		if got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

// The proxy has no store here, so a request that got through would panic.
func TestTheProxyRefusesAllButSearches(t *testing.T) {
	mux := http.NewServeMux()
	proxy{}.register(mux)
	check := func(method, path string, want int) {
		response := httptest.NewRecorder()
		mux.ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), method, path, nil))
		if response.Code != want {
			t.Errorf("%s %s: got %d, want %d", method, path, response.Code, want)
		}
	}
	for _, query := range []string{
		"shards=x", "qt=/update", "stream.body=x", "defType=lucene", "filter0=x", "wt=xslt",
		"fl=[shard]", "sort=sum(a,b)+asc", "facet.field={!ex=a}b", "rows=100001", "q=%zz",
	} {
		check(http.MethodGet, "/solr/logs/select?"+query, http.StatusBadRequest)
	}
	for _, path := range []string{"/solr/logs/update", "/solr/helio_rejected/select", "/solr/admin/collections"} {
		check(http.MethodGet, path, http.StatusForbidden)
	}
	check(http.MethodPost, "/solr/logs/select", http.StatusMethodNotAllowed)
	check(http.MethodGet, "/solr/admin/cores?action=STATUS", http.StatusOK)
}
