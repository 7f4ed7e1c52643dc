package indexer

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

func TestAMarkIsScrapedAtLeastOnceAndThenEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := &marks{leases: map[Mark]time.Time{}}
		for body, want := range map[string]int{
			`{"run":"killed"}`: http.StatusOK, `{"run":"short","ended":true}`: http.StatusOK, `{}`: http.StatusBadRequest,
		} {
			reply := httptest.NewRecorder()
			m.serve(reply, httptest.NewRequestWithContext(t.Context(), http.MethodPost, marksPath, strings.NewReader(body)))
			if reply.Code != want {
				t.Errorf("%s: got %d", body, reply.Code)
			}
		}
		for scrape, want := range []int{2, 1, 0} {
			time.Sleep(2 * MarkLease / 3)
			scraped := make(chan prometheus.Metric, 2)
			m.Collect(scraped)
			if len(scraped) != want {
				t.Errorf("scrape %d has %d marks", scrape, len(scraped))
			}
		}
	})
}
