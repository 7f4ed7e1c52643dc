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

// budget is the most bytes that each service may keep.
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
	storeHolds, hasStore := volume.Used["store"]
	metricsHold, hasMetrics := volume.Used["prometheus"]

	// spoken is the space that is not for the sizes left to choose, and set is the part of it that settings ask for.
	spoken, set := min(maxServiceFiles, room/10), uint64(0)
	_, hasLogstash := volume.Used["logstash"]
	if hasLogstash {
		spoken += min(logstashQueues, room/10)
	}
	_, hasBroker := volume.Used["rabbitmq"]
	if hasBroker {
		b.queue = cmp.Or(s.QueueSize, min(maxQueueSize, max(room/40, minShare)))
		spoken += 2*b.queue + min(brokerLogs, room/10)
		set += 2 * s.QueueSize
	}
	if hasStore && s.StoreMaxSize != 0 {
		spoken, set = spoken+s.StoreMaxSize, set+s.StoreMaxSize
		hasStore, storeHolds = false, 0
	}
	if hasMetrics && s.PrometheusMaxSize != 0 {
		spoken, set = spoken+s.PrometheusMaxSize, set+s.PrometheusMaxSize
		hasMetrics, metricsHold = false, 0
	}
	if set > room {
		b.warnings = append(b.warnings, fmt.Sprintf(
			"store.max_size, rabbitmq.queue_size and prometheus.max_size allow %s on a disk with room for %s; "+
				"lower them, or set them to auto",
			humanize.Bytes(set), humanize.Bytes(room)))
	}

	// A quarter is left for merges and compactions, and keeps a disk of helio's own under MetaDiskFilling's threshold.
	// History that is there already stays if it fits the disk, so none is deleted to make room for another's files.
	size := max(volume.Size, room)
	history := min(storeHolds+metricsHold, minus(size, spoken+min(minReserve, size/4)))
	pool := max(minus(room, spoken+room/4), history)
	storeShare, metricsShare := pool, pool
	if hasStore && hasMetrics {
		metricsShare = metricsShareOf(pool, storeHolds, metricsHold)
		storeShare = pool - metricsShare
	}
	// A limit that is set too high for the disk must not cost the other service its history.
	if set > 0 {
		storeShare = max(storeShare, storeHolds, room/10)
		metricsShare = max(metricsShare, metricsHold, room/10)
	}
	if hasStore {
		b.store = max(storeShare, minShare)
	}
	if hasMetrics {
		b.prometheus = max(metricsShare, minShare)
	}
}

// metricsShareOf gives Prometheus a quarter, or more or less where that lets both it and the store keep what they hold.
func metricsShareOf(pool, storeHolds, metricsHold uint64) uint64 {
	held := storeHolds + metricsHold
	if held > pool {
		return uint64(float64(pool) * float64(metricsHold) / float64(held))
	}
	// Whichever holds more than its usual part, the other still gets a part of what is spare.
	spare := pool - held
	return min(max(pool/4, metricsHold+spare/4), metricsHold+spare*3/4)
}

// staleBudget is a warning if the limits are smaller than they need be, or "".
func staleBudget(ctx context.Context, m *lifecycle.Manager, meta *cluster.Cluster) string {
	hasMore, err := m.HasMoreRoom(ctx, meta)
	if err != nil {
		return err.Error()
	}
	if !hasMore {
		return ""
	}
	return fmt.Sprintf("its disk has more room than at its last start; `helio start %s` raises the sizes that are auto", meta.Name)
}

func minus(a, b uint64) uint64 { return a - min(a, b) }
