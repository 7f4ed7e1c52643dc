package adopt

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"helioscope/platform/solrapi"
)

// No Solr older than 9.7 can be installed by name, so a stand-in answers for two nodes.
func TestEveryNodeMustBeNewEnough(t *testing.T) {
	for _, c := range []struct{ first, second, want string }{
		{"9.4.0", "9.10.1 c135e63", "<nil>"},
		{"10.0.0", "10.0.0", "<nil>"},
		{"9.3.0 de33f50", "9.4.0", `http://a:8983/solr is Solr "9.3.0"`},
		{"9.8.1", "9.0.0", `http://b:8983/solr is Solr "9.0.0"`},
		{"9.8.1", "8.11.4", "the agents are for 9 and 10"},
	} {
		versions := map[string]string{"a:8983": c.first, "b:8983": c.second}
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprintf(w, `{"mode": "solrcloud", "lucene": {"solr-spec-version": %q},
				"cluster": {"live_nodes": ["a:8983_solr", "b:8983_solr"]}}`, versions[r.Host])
		}))
		seed, _ := ParseURL("http://a:8983")
		solr := solrapi.New(seed.String())
		solr.Transport.DialContext = func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
		}
		_, _, err := askCloud(t.Context(), solr, seed)
		server.Close()
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
