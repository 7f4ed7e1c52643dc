package indexer

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

type metrics struct {
	registry   *prometheus.Registry
	accepted   *prometheus.CounterVec
	rejected   *prometheus.CounterVec
	failures   prometheus.Counter
	lag        prometheus.Histogram
	queueDepth *prometheus.GaugeVec
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), collectors.NewGoCollector())
	with := promauto.With(registry)
	return &metrics{
		registry: registry,
		accepted: with.NewCounterVec(prometheus.CounterOpts{
			Name: "helio_indexer_accepted_total", Help: "Events and samples written to the store, redeliveries included.",
		}, []string{"via"}),
		rejected: with.NewCounterVec(prometheus.CounterOpts{
			Name: "helio_indexer_rejected_total", Help: "Messages and records set aside for `helio logs rejected`.",
		}, []string{"via"}),
		failures: with.NewCounter(prometheus.CounterOpts{
			Name: "helio_indexer_write_failures_total", Help: "Writes that the store did not take. They are tried again.",
		}),
		lag: with.NewHistogram(prometheus.HistogramOpts{
			Name: "helio_indexer_lag_seconds", Help: "The age of the oldest live event in each write to the store.",
			Buckets: lagBounds(),
		}),
		queueDepth: with.NewGaugeVec(prometheus.GaugeOpts{
			Name: "helio_queue_messages", Help: "Messages that wait in a queue of the broker.",
		}, []string{"queue"}),
	}
}
