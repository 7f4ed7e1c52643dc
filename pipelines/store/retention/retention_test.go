package retention

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"helioscope/pipelines/store"
	"helioscope/pipelines/store/writing"
)

// A real Solr cannot be held with one collection down, so this one is canned. Every query finds one old document.
func TestOldRejectsGoWhileTheOverflowIsDown(t *testing.T) {
	collection := func(name string, family store.Family, state string) string {
		const layout = `%q:{"configName":"helio_%s_v1","shards":{"shard1":{"state":"active",
			"replicas":{"r":{"core":%[1]q,"node_name":"n","state":%[3]q,"leader":"true"}}}}}`
		return fmt.Sprintf(layout, name, family, state)
	}
	var deleted atomic.Bool
	solr := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/solr/helio_rejected/update" {
			deleted.Store(true)
		}
		fmt.Fprintf(w, `{"response":{"numFound":1},"status":{"helio_rejected":{"lastPublished":"active"}},
			"cluster":{"live_nodes":["n"],"aliases":{"logs":"logs_overflow"},"collections":{%s,%s}}}`,
			collection("logs_overflow", store.Logs, "down"), collection("helio_rejected", store.Rejected, "active"))
	}))
	defer solr.Close()
	writer, err := writing.NewWriter(store.Config{URLs: []string{solr.URL + "/solr"}, RetentionDays: 7, MaxSize: 1 << 30})
	if err != nil {
		t.Fatal(err)
	}

	_, _, err = Expire(t.Context(), writer, time.Now())

	if err == nil || !strings.Contains(err.Error(), "expire from logs_overflow") {
		t.Errorf("the overflow's failure is not reported: %v", err)
	}
	if !deleted.Load() {
		t.Errorf("the old rejects were kept: %v", err)
	}
}
