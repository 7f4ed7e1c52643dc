package main

import (
	"fmt"
	"log"
	"net/url"
	"time"

	"helioscope/e2e/corpus"
	"helioscope/e2e/stack"
	metanode "helioscope/meta-node"
	"helioscope/meta-node/api"
	"helioscope/pipelines/event"
	"helioscope/platform/delay"
	"helioscope/platform/solrapi"
	"helioscope/platform/timerange"
)

// search is one question, asked of both stores.
type search struct {
	name, text string
	histogram  bool
	// maxRatio is the target for our time over VictoriaLogs's.
	maxRatio float64
}

var searches = []search{
	{"rare word, newest 100", corpus.RareWord, false, 1},
	{"common word, newest 100", corpus.CommonWord, false, 0.2},
	{"common phrase, newest 100", `"` + corpus.CommonPhrase + `"`, false, 0.2},
	{"common word, histogram by level", corpus.CommonWord, true, 0.1},
}

func appenderMessage(events []event.Event) []byte { return stack.Gzip(stack.Message(events...)) }

func (b *bench) store() *solrapi.Client { return solrapi.New(b.meta.Member("store").URL() + "/solr") }

// awaitCount waits until a collection has that many of the corpus's events. The store has helio's own actions too.
func (b *bench) awaitCount(solr *solrapi.Client, collection string, want int) error {
	return stack.Poll(stepTimeout, func() error {
		// Counting more often would add to the CPU that is measured.
		time.Sleep(time.Second)
		found, err := solr.Count(b.ctx, collection, url.Values{"q": {"cluster:" + corpusCluster}})
		if err != nil {
			return delay.Permanent(err)
		}
		err = stack.Equal("the events in "+collection, found, want)
		if found > want {
			return delay.Permanent(err)
		}
		return err
	})
}

// runHelio publishes the corpus faster than it can be indexed, so the indexer works through a backlog.
func (b *bench) runHelio() error {
	publisher, err := stack.NewPublisher(b.meta)
	if err != nil {
		return err
	}
	defer publisher.Close()
	pids := []int{b.home.PID("meta", "rabbitmq"), b.home.PID("meta", "indexer-1"), b.home.PID("meta", "store")}
	g, total := b.corpus(), 0
	var cpu []float64
	var took time.Duration
	var compiling float64
	for _, count := range []int{warmUpEvents, b.events} {
		bodies := encode(g, count, batchSize, appenderMessage)
		total += count
		compiling = -threadSeconds(pids[2], "compiler")
		cpu, err = cpuOf(b.ctx, pids, func() error {
			defer func(started time.Time) { took = time.Since(started) }(time.Now())
			if err := publisher.Publish(b.ctx, bodies...); err != nil {
				return err
			}
			return b.awaitCount(b.store(), "logs", total)
		})
		if err != nil {
			return err
		}
	}
	compiling += threadSeconds(pids[2], "compiler")
	millions := float64(b.events) / 1e6
	b.helio.cpuPerMillion = (cpu[0] + cpu[1] + cpu[2]) / millions
	b.reportFigure("CPU-seconds a million events: broker, indexer, store",
		"%.1f, %.1f, %.1f", cpu[0]/millions, cpu[1]/millions, cpu[2]/millions)
	b.reportFigure("of the store's, in the JVM's compiler", "%.1f", compiling/millions)
	b.reportFigure("events a second through a backlog", "%.0f", float64(b.events)/took.Seconds())
	perCPUSecond := float64(b.events) / cpu[1]
	b.report(row{
		measure: "indexer, events a CPU-second",
		ours:    fmt.Sprintf("%.0f", perCPUSecond),
		target:  "at least 100000", met: perCPUSecond >= 100_000,
	})
	peak, err := peakMemory(pids[1])
	if err != nil {
		return err
	}
	b.report(row{
		measure: "indexer, peak memory",
		ours:    fmt.Sprintf("%d MB", peak/1e6),
		target:  "under 150 MB", met: peak < 150e6,
	})

	b.helio.bytesPerEvent, err = b.storeBytes()
	if err != nil {
		return err
	}
	b.helio.bytesPerEvent /= float64(total)
	b.reportFigure("disk an event", "%.1f B", b.helio.bytesPerEvent)
	b.helio.queries = map[string]timing{}
	for _, s := range searches {
		b.helio.queries[s.name], err = timeQuery(func() (int64, error) { return b.askConsole(s) })
		if err != nil {
			return err
		}
		log.Printf("%s: %+v", s.name, b.helio.queries[s.name])
	}
	started := time.Now()
	report, err := metanode.Console(b.meta).Verify(b.ctx, timerange.Range{})
	if err != nil || report.Indexed != int64(total) || report.Missing != 0 {
		return fmt.Errorf("the ledger is %+v, of %d events (%w)", report.Counts, total, err)
	}
	b.reportFigure("`helio logs verify` of all events", "%.1f s", time.Since(started).Seconds())
	return nil
}

// storeBytes is the size of the indexes as they stand, once committed. The update log is left out: it does not grow.
func (b *bench) storeBytes() (float64, error) {
	state, err := b.store().State(b.ctx)
	if err != nil {
		return 0, err
	}
	for name := range state.Collections {
		if err := b.store().Update(b.ctx, name, url.Values{"commit": {"true"}}, []any{}); err != nil {
			return 0, err
		}
	}
	var size float64
	err = stack.Poll(time.Minute, func() (err error) {
		size, err = diskBytes(b.home.MemberPath("meta", "store", "data/logs_*/data/index"))
		return err
	})
	return size, err
}

func (b *bench) askConsole(s search) (matches int64, err error) {
	params := url.Values{"q": {s.text}}
	setRange(params, b.start, corpusSpan+time.Minute)
	if !s.histogram {
		var page struct{ Events []struct{} }
		err = metanode.Console(b.meta).Get(b.ctx, "/api/v1/logs/search", params, &page)
		return int64(len(page.Events)), err
	}
	var histogram api.Histogram
	err = metanode.Console(b.meta).Get(b.ctx, "/api/v1/logs/histogram", params, &histogram)
	for _, steps := range histogram.Levels {
		for _, count := range steps {
			matches += count
		}
	}
	return matches, err
}
