package indexer

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/prometheus/client_golang/prometheus"

	"helioscope/platform/httpapi"
)

const (
	marksPath = "/api/v1/marks"
	// MarkLease is how long a mark lasts unless it is sent again, so that a test that was killed leaves none.
	MarkLease   = 30 * time.Second
	maxMarks    = 100
	maxMarkText = 200
)

// Mark shows a load test on the dashboards.
type Mark struct {
	Cluster string `json:"cluster"`
	Run     string `json:"run"`
	Ended   bool   `json:"ended,omitempty"`
}

// Mark starts, renews or ends a mark.
func (c Client) Mark(ctx context.Context, mark Mark) error {
	return c.postJSON(ctx, marksPath, mark, nil)
}

var markMetric = describe("helio_bench_running", "1 while a load test runs.", "cluster", "run")

// marks is a Prometheus collector of the load tests under way. Each mark is scraped at least once, however short its test.
type marks struct {
	mu     sync.Mutex
	leases map[Mark]time.Time
}

func (m *marks) serve(w http.ResponseWriter, r *http.Request) {
	var mark Mark
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 4*maxMarkText)).Decode(&mark)
	if err != nil || mark.Run == "" || utf8.RuneCountInString(mark.Cluster+mark.Run) > maxMarkText {
		httpapi.Fail(w, http.StatusBadRequest, errors.New(`send {"cluster": NAME, "run": NAME}, of at most 200 characters`))
		return
	}
	until := time.Now().Add(MarkLease)
	if mark.Ended {
		mark.Ended, until = false, time.Now()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	_, known := m.leases[mark]
	if !known && len(m.leases) >= maxMarks {
		httpapi.Fail(w, http.StatusTooManyRequests, errors.New("too many load tests are marked; wait for some to end"))
		return
	}
	m.leases[mark] = until
	httpapi.Reply(w, http.StatusOK, struct{}{})
}

func (m *marks) Describe(descriptions chan<- *prometheus.Desc) { descriptions <- markMetric }

func (m *marks) Collect(metrics chan<- prometheus.Metric) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for mark, until := range m.leases {
		metrics <- prometheus.MustNewConstMetric(markMetric, prometheus.GaugeValue, 1, mark.Cluster, mark.Run)
		if time.Now().After(until) {
			delete(m.leases, mark)
		}
	}
}
