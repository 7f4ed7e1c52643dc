package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"helioscope/e2e/stack"
	"helioscope/insight/digest"
	metanode "helioscope/meta-node"
	"helioscope/platform/component"
	"helioscope/platform/timerange"
	"helioscope/provisioning/fleet"
)

// runImport gives one file to `helio logs import`, and to Solr's postlogs with a collection as its guide describes.
// Each first takes a smaller one, to warm its Solr up.
func (b *bench) runImport() error {
	if err := b.runAll("zk new zk", "solr new posted --nodes 1 --heap 1GiB", "collection create posted logs"); err != nil {
		return err
	}
	posted, err := b.home.Load("posted")
	if err != nil {
		return err
	}
	cache := component.Cache{Dir: b.home.Cache}
	pids := []int{b.home.PID("meta", "store"), b.home.PID("posted", "solr-1")}
	var log logFile
	var ours, theirs finished
	for i, name := range []string{"warmup", "imported"} {
		log, err = b.writeLog(name, []int{20e6, 100e6}[i], unchanged)
		if err != nil {
			return err
		}
		if _, err := cpuOf(b.ctx, pids, func() (err error) {
			ours, err = finish(b.home.Command(b.ctx, "logs", "import", log.path, "--cluster", name))
			return err
		}); err != nil {
			return err
		}
		postlogs := exec.CommandContext(b.ctx, cache.Locate(component.Solr(posted.SolrVersion)).Program,
			"postlogs", "--solr-url", fleet.NodeURLs(posted)[0], "--name", "logs", "--rootdir", log.path)
		postlogs.Env = append(os.Environ(), "SOLR_JAVA_HOME="+filepath.Dir(filepath.Dir(cache.Locate(component.JDK).Program)))
		if _, err := cpuOf(b.ctx, pids, func() (err error) {
			theirs, err = finish(postlogs)
			return err
		}); err != nil {
			return err
		}
	}
	console := metanode.Console(b.meta)
	count, err := console.Count(b.ctx, "cluster:imported", timerange.Range{})
	if err != nil || count != int64(log.events) {
		return fmt.Errorf("%d of %d events are imported (%w)", count, log.events, err)
	}
	kept, err := fleet.Client(posted).Count(b.ctx, "logs", map[string][]string{"q": {"file_s:*imported.log"}})
	if err != nil || kept < log.queries {
		return fmt.Errorf("postlogs stored %d of %d events (%w): %s", kept, log.events, err, theirs.output)
	}
	b.report(row{
		measure: fmt.Sprintf("import of 100 MB, against postlogs, which kept %d of %d events", kept, log.events),
		ours:    fmt.Sprintf("%.1f s", ours.seconds),
		theirs:  fmt.Sprintf("%.1f s", theirs.seconds),
		result:  fmt.Sprintf("%.2f× as fast", theirs.seconds/ours.seconds),
		target:  "at least 2×", met: theirs.seconds >= 2*ours.seconds,
	})

	started := time.Now()
	d, _, err := digest.FromStore(b.ctx, console, digest.Scope{Query: "cluster:imported", MaxEvents: math.MaxInt})
	if err != nil || d.Report(0).Totals.Queries != int64(log.queries) {
		return fmt.Errorf("the store's digest has %d of %d queries (%w)", d.Report(0).Totals.Queries, log.queries, err)
	}
	b.reportFigure("digest of the same from the store", "%.1f s for %d queries", time.Since(started).Seconds(), log.queries)
	if err := b.measureAgent(); err != nil {
		return err
	}
	_, err = b.home.Run("destroy", "posted", "--yes")
	return err
}

// measureAgent gives a node's agent a backlog: as much GC log as a JVM keeps, and a crash file.
func (b *bench) measureAgent() error {
	const pauses, files = 10_000, 9
	if _, err := b.home.Run("attach", "posted", "meta"); err != nil {
		return err
	}
	stamp := "[" + time.Now().UTC().Format("2006-01-02T15:04:05.000-0700") + "][1.000s] GC(1) "
	pause := strings.Repeat(stamp+"Eden regions: 24->0(76)\n", 30) + stamp + "Pause Young (Backlog) 9M->1M(512M) 1.5ms\n"
	const crashHeader = "# A fatal error has been detected by the Java Runtime Environment:\n---------------  T H R E A D\n"
	written := map[string]string{"jvm_crash_1.log": crashHeader + strings.Repeat("j  a.B.c()V+8\n", 150_000) + "END.\n"}
	for i := range files {
		written[fmt.Sprint("solr_gc.log.1", i)] = strings.Repeat(pause, pauses)
	}
	for name, content := range written {
		if err := os.WriteFile(b.home.MemberPath("posted", "solr-1", "logs/"+name), []byte(content), 0o600); err != nil {
			return err
		}
	}
	if err := stack.Poll(stepTimeout, func() error {
		count, _ := metanode.Console(b.meta).Count(b.ctx, "origin:agent Backlog OR source:crash", timerange.Range{})
		return stack.Equal("the events", count, files*pauses+1)
	}); err != nil {
		return err
	}
	peak, err := peakMemory(b.home.PID("posted", "agent"))
	if err != nil {
		return err
	}
	b.report(row{
		measure: fmt.Sprintf("agent, peak memory through a backlog of %d MB", files*pauses*len(pause)/1e6),
		ours:    fmt.Sprintf("%d MB", peak/1e6),
		target:  "under 40 MB", met: peak < 40e6,
	})
	return nil
}
