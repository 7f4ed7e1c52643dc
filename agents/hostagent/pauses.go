package hostagent

import (
	"bufio"
	"bytes"
	"io"
	"math"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"helioscope/pipelines/event"
	"helioscope/pipelines/parse"
)

// maxPauseDelay is how late a pause may be reported. After a longer break in the scrapes it would be drawn at a wrong time.
const maxPauseDelay = time.Minute

var longestPause = prometheus.NewDesc("helio_gc_longest_pause_seconds",
	"The longest pause that the node's GC log has gained since about the scrape before, or 0.", []string{"node"}, nil)

// pauseCollector exports each node's longest recent GC pause, as the JVM's own metrics have only a sum and a count.
// It reads the GC logs itself, at each scrape, because shipping stops while the broker is away.
type pauseCollector struct {
	mutex    sync.Mutex
	logs     []*gcLog
	interval time.Duration
}

func newPauseCollector(paths map[string]string, scrapeInterval time.Duration) *pauseCollector {
	collector := &pauseCollector{interval: scrapeInterval}
	for node, path := range paths {
		collector.logs = append(collector.logs, &gcLog{node: node, path: path})
	}
	return collector
}

func (c *pauseCollector) Describe(out chan<- *prometheus.Desc) { out <- longestPause }

// Collect leaves out a node whose GC log cannot be read, so that it does not pass for one that never pauses.
func (c *pauseCollector) Collect(out chan<- prometheus.Metric) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	now := time.Now()
	for _, log := range c.logs {
		newest, err := log.readLongest(now.Add(-c.interval - maxPauseDelay))
		if err != nil {
			continue
		}
		// A reading is kept for longer than one interval, so that Prometheus gets it even if another client scraped first.
		log.readings = slices.DeleteFunc(log.readings, func(r reading) bool { return now.Sub(r.at) > c.interval*3/2 })
		longest := newest
		for _, earlier := range log.readings {
			longest = max(longest, earlier.seconds)
		}
		if newest > 0 {
			log.readings = append(log.readings, reading{now, newest})
		}
		out <- prometheus.MustNewConstMetric(longestPause, prometheus.GaugeValue, longest, log.node)
	}
}

// gcLog is the file that a JVM writes now. The JVM renames it when it is full, and at each start.
type gcLog struct {
	node, path string
	file       *os.File
	// offset is where the next line starts.
	offset   int64
	readings []reading
}

type reading struct {
	at      time.Time
	seconds float64
}

// readLongest returns the longest pause, in seconds, among the new lines from a time on.
func (l *gcLog) readLongest(since time.Time) (float64, error) {
	current, err := os.Stat(l.path)
	if err != nil {
		return 0, err
	}
	if l.file == nil {
		// The log may be large, and only its end is recent.
		const recentBytes = 256 << 10
		return l.open(max(current.Size()-recentBytes, 0), since)
	}
	opened, err := l.file.Stat()
	if err != nil {
		return 0, err
	}
	if opened.Size() < l.offset {
		l.offset = 0
	}
	// What was written before a rotation is still in the open file.
	longest := l.readToEnd(since)
	if os.SameFile(current, opened) {
		return longest, nil
	}
	_ = l.file.Close()
	afterRotation, err := l.open(0, since)
	return max(longest, afterRotation), err
}

func (l *gcLog) open(offset int64, since time.Time) (longest float64, err error) {
	l.file, err = os.Open(l.path)
	if err != nil {
		return 0, err
	}
	l.offset = offset
	return l.readToEnd(since), nil
}

// readToEnd reads the complete lines that are new. A line that the JVM is still writing waits for the next call.
func (l *gcLog) readToEnd(since time.Time) (longest float64) {
	pauses := parse.NewLiveReader(parse.Options{}, false, func(e *event.Event) error {
		if e.PauseMS.Valid && !e.Time.Before(since) {
			longest = max(longest, e.PauseMS.Value/1000)
		}
		return nil
	})
	lines := bufio.NewReader(io.NewSectionReader(l.file, l.offset, math.MaxInt64))
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			break
		}
		// The reader fails only if the function above does.
		_ = pauses.Add(bytes.TrimSuffix(line, []byte("\n")), l.offset, time.Now())
		l.offset += int64(len(line))
	}
	_ = pauses.Flush()
	return longest
}
