package indexer

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"helioscope/pipelines/ledger"
	"helioscope/pipelines/store"
	"helioscope/platform/timerange"
)

const (
	housekeepingInterval = time.Minute
	housekeepingTimeout  = 30 * time.Minute
	// ledgerWindow is the span that the ledger's metrics cover.
	ledgerWindow = time.Hour
)

// housekeeper applies retention and checks the ledger on a timer, whether or not events arrive.
// It is also the collector of what it last found.
type housekeeper struct {
	store   *store.Store
	maxSize uint64
	usage   atomic.Pointer[store.Usage]
	expired atomic.Int64
	checked atomic.Pointer[checkedLedger]
}

type checkedLedger struct {
	ledger.Report
	at time.Time
}

func (h *housekeeper) expire(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, housekeepingTimeout)
	defer cancel()
	deleted, usage, err := h.store.Expire(ctx)
	for _, expiry := range deleted {
		slog.Info("deleted", "collection", expiry.Partition.Name(), "because", expiry.Reason)
		h.expired.Add(1)
	}
	if usage != nil {
		h.usage.Store(&usage)
	}
	return err
}

func (h *housekeeper) checkLedger(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, housekeepingTimeout)
	defer cancel()
	// A damaged part has an alert of its own, and the other parts still have to be checked.
	ctx, _ = store.AllowUnread(ctx)
	report, err := ledger.Verify(ctx, h.store, timerange.Range{Since: time.Now().Add(-ledgerWindow)})
	if err == nil {
		h.checked.Store(&checkedLedger{report, time.Now()})
	}
	return err
}

var (
	nodeLabels = []string{"cluster", "host", "node"}

	storeBytes      = prometheus.NewDesc("helio_store_bytes", "The size of one copy of all that the store holds.", nil, nil)
	storeLimit      = prometheus.NewDesc("helio_store_limit_bytes", "The size above which the oldest days are deleted early.", nil, nil)
	storeExpired    = prometheus.NewDesc("helio_store_expired_collections_total", "Collections that retention has deleted.", nil, nil)
	ledgerChecked   = prometheus.NewDesc("helio_ledger_checked_timestamp_seconds", "When the ledger was last checked.", nil, nil)
	ledgerProduced  = prometheus.NewDesc("helio_ledger_produced_events", "Events that a node numbered in the last hour.", nodeLabels, nil)
	ledgerEvents    = prometheus.NewDesc("helio_ledger_events", "Events that a node numbered in the last hour, by what became of them.", append([]string{"fate"}, nodeLabels...), nil)
	ledgerDuplicate = prometheus.NewDesc("helio_ledger_duplicate_events", "Events of the last hour that are stored twice.", nodeLabels, nil)
	ledgerSilent    = prometheus.NewDesc("helio_ledger_silent", "1 for a node that has neither stopped nor been heard from.", nodeLabels, nil)
	ledgerHeard     = prometheus.NewDesc("helio_ledger_last_heard_timestamp_seconds", "When a node's last heartbeat arrived.", nodeLabels, nil)
)

// Describe implements prometheus.Collector. Describing nothing leaves the series free to come and go.
func (h *housekeeper) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (h *housekeeper) Collect(out chan<- prometheus.Metric) {
	gauge := func(desc *prometheus.Desc, value int64, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(value), labels...)
	}
	out <- prometheus.MustNewConstMetric(storeExpired, prometheus.CounterValue, float64(h.expired.Load()))
	gauge(storeLimit, int64(h.maxSize))
	usage := h.usage.Load()
	if usage != nil {
		gauge(storeBytes, int64(usage.Total()))
	}
	checked := h.checked.Load()
	if checked == nil {
		return
	}
	gauge(ledgerChecked, checked.at.Unix())
	for _, node := range checked.Nodes {
		labels := []string{node.Cluster, node.Host, node.Node}
		gauge(ledgerProduced, node.Produced, labels...)
		gauge(ledgerDuplicate, node.Duplicates, labels...)
		for fate, count := range node.Fates() {
			gauge(ledgerEvents, count, append([]string{fate}, labels...)...)
		}
		var silent int64
		if node.State == ledger.Silent {
			silent = 1
		}
		gauge(ledgerSilent, silent, labels...)
		if !node.LastHeard.IsZero() {
			gauge(ledgerHeard, node.LastHeard.Unix(), labels...)
		}
	}
}
