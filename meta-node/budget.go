package metanode

import (
	"cmp"
	"context"
	"fmt"

	"github.com/dustin/go-humanize"

	"helioscope/platform/cluster"
	"helioscope/platform/settings"
	"helioscope/provisioning/lifecycle"
)

const (
	// unmeasuredStoreSize is for a store on a disk that helio cannot see.
	unmeasuredStoreSize = 50e9
	maxQueueSize        = 2e9
	// minShare keeps a limit on a tiny disk from being nothing.
	minShare = 16e6
	// maxServiceFiles is what the services' own logs come to when all have rotated, with the copy of helio.
	maxServiceFiles = 1.5e9
	// logstashQueues is queue.max_bytes for each of Logstash's four queues on disk, and the 1 GiB of each dead letter queue.
	logstashQueues = 4*256<<20 + 3<<30
	// brokerLogs is the broker's write-ahead logs, and the segment of each queue that is only partly delivered.
	brokerLogs = 200e6
	// minReserve is never given to history: writes stop when about that much is left.
	minReserve = 1.25e9
)

// budget is how many bytes each service may keep.
type budget struct {
	store uint64
	// queue is for each of the broker's two queues.
	queue uint64
	// prometheus is 0 for no limit.
	prometheus uint64
	warnings   []string
}

// budgetOf gives each size that is "auto" a share of the disk that the service is on. The others stay as they are set.
func budgetOf(meta *cluster.Cluster, s settings.Settings) budget {
	b := budget{
		store:      cmp.Or(s.StoreMaxSize, unmeasuredStoreSize),
		queue:      cmp.Or(s.QueueSize, maxQueueSize),
		prometheus: s.PrometheusMaxSize,
	}
	for _, volume := range meta.Volumes {
		b.divide(volume, s)
	}
	return b
}

// divide sets the limits of the services on one volume.
func (b *budget) divide(volume cluster.Volume, s settings.Settings) {
	room := volume.Room()
	// autoStore and autoMetrics end up true for a service that is on this volume and whose size is auto.
	storeUsed, autoStore := volume.Used["store"]
	metricsUsed, autoMetrics := volume.Used["prometheus"]

	// committed is the space that the automatic sizes cannot have. configured is how much of that the settings ask for.
	committed := min(maxServiceFiles, room/10)
	var configured uint64
	_, hasLogstash := volume.Used["logstash"]
	if hasLogstash {
		committed += min(logstashQueues, room/10)
	}
	_, hasBroker := volume.Used["rabbitmq"]
	if hasBroker {
		b.queue = cmp.Or(s.QueueSize, min(maxQueueSize, max(room/40, minShare)))
		committed += 2*b.queue + min(brokerLogs, room/10)
		configured += 2 * s.QueueSize
	}
	if autoStore && s.StoreMaxSize != 0 {
		committed += s.StoreMaxSize
		configured += s.StoreMaxSize
		autoStore, storeUsed = false, 0
	}
	if autoMetrics && s.PrometheusMaxSize != 0 {
		committed += s.PrometheusMaxSize
		configured += s.PrometheusMaxSize
		autoMetrics, metricsUsed = false, 0
	}
	if configured > room {
		b.warnings = append(b.warnings, fmt.Sprintf(
			"store.max_size, rabbitmq.queue_size and prometheus.max_size allow %s on a disk with room for %s; "+
				"lower them, or set them to auto",
			humanize.Bytes(configured), humanize.Bytes(room)))
	}

	// A quarter is left for merges and compactions, and keeps a disk of helio's own under MetaDiskFilling's threshold.
	// Existing history is kept if it fits the disk, so that none is deleted to make room for another program's files.
	size := max(volume.Size, room)
	history := min(storeUsed+metricsUsed, minus(size, committed+min(minReserve, size/4)))
	pool := max(minus(room, committed+room/4), history)
	storeShare, metricsShare := pool, pool
	if autoStore && autoMetrics {
		metricsShare = metricsShareOf(pool, storeUsed, metricsUsed)
		storeShare = pool - metricsShare
	}
	// A limit that is set too high for the disk must not cost the other service its history.
	if configured > 0 {
		storeShare = max(storeShare, storeUsed, room/10)
		metricsShare = max(metricsShare, metricsUsed, room/10)
	}
	if autoStore {
		b.store = max(storeShare, minShare)
	}
	if autoMetrics {
		b.prometheus = max(metricsShare, minShare)
	}
}

// metricsShareOf gives Prometheus a quarter, or more or less where that lets both it and the store keep what they hold.
func metricsShareOf(pool, storeUsed, metricsUsed uint64) uint64 {
	held := storeUsed + metricsUsed
	if held > pool {
		return uint64(float64(pool) * float64(metricsUsed) / float64(held))
	}
	// If one holds more than its usual share, the other still gets a quarter of what is spare.
	spare := pool - held
	return min(max(pool/4, metricsUsed+spare/4), metricsUsed+spare*3/4)
}

// staleBudget returns a warning if a disk has a quarter more room than the limits were made for, or "".
func staleBudget(ctx context.Context, m *lifecycle.Manager, meta *cluster.Cluster) string {
	runner, err := m.Runner(meta)
	if err != nil {
		return err.Error()
	}
	now := *meta
	if err := lifecycle.MeasureVolumes(ctx, &now, runner); err != nil {
		return err.Error()
	}
	for i := range min(len(meta.Volumes), len(now.Volumes)) {
		recorded := meta.Volumes[i].Room()
		if now.Volumes[i].Room() > recorded+recorded/4 {
			return fmt.Sprintf("its disk has more room than at its last start; `helio start %s` raises the sizes that are auto", meta.Name)
		}
	}
	return ""
}

// minus is a - b, or 0 if b is larger.
func minus(a, b uint64) uint64 { return a - min(a, b) }
