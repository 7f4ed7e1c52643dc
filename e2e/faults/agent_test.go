//go:build e2e

package faults

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"helioscope/e2e/stack"
	"helioscope/pipelines/event"
	"helioscope/pipelines/ledger"
	"helioscope/platform/solrapi"
	"helioscope/platform/timerange"
)

func TestAgentShipsEachPauseOnceThroughKillsAndRotation(t *testing.T) {
	restoreAfter(t)
	demo.AwaitEvent(t, "origin:agent cluster:zk source:zookeeper")
	demo.AwaitEvent(t, "origin:agent kind:pause pause_ms>0 node:"+demo.NodeName("solr-1"))
	log := demo.Logs("solr-1") + "/solr_gc.log.test"
	t.Cleanup(func() {
		written, _ := filepath.Glob(log + "*")
		for _, file := range written {
			check(t, os.Remove(file))
		}
	})
	const rounds, pauses = 4, 3000
	for round := range rounds {
		pause := fmt.Sprintf("[%s][1.0s] GC(%d) Pause Young (Written) 1.5ms\n", stack.Now(), round)
		check(t, os.WriteFile(log, []byte(strings.Repeat(pause, pauses)), 0o600))
		if round%2 == 0 {
			demo.AwaitEvent(t, fmt.Sprintf(`source:gc "GC(%d) Pause Young (Written)"`, round))
			demo.Signal(t, "demo", "agent", syscall.SIGKILL)
		}
		check(t, os.Rename(log, fmt.Sprint(log, ".", round)))
	}
	await(t, func() error {
		node, err := demo.Ledger(demo.Solr.Member("agent").Host + event.AgentSuffix)
		return errors.Join(err, demo.HasCount("source:gc Written", rounds*pauses),
			stack.Equal("runs", len(node.Streams) >= 3, true), stack.Equal("missing", node.Missing+node.Duplicates, 0))
	})
	check(t, demo.HasCount("origin:agent source:solr", 0))
}

func TestWhatRotationTakesWhileTheAgentIsAwayIsAGap(t *testing.T) {
	restoreAfter(t)
	agent := demo.Solr.Member("agent").Host + event.AgentSuffix
	var before ledger.Node
	await(t, func() (err error) {
		before, err = demo.Ledger(agent)
		return err
	})
	// No JVM is writing a crash file, so the test has this log to itself.
	log, word := demo.Logs("solr-1")+"/jvm_crash_0.log", stack.FreshName("Rotated")
	t.Cleanup(func() { check(t, os.Remove(log)) })
	write := func(round int) {
		at := time.Now().Add(time.Duration(round) * 10 * time.Millisecond).UTC().Format(timerange.Layout)
		check(t, os.WriteFile(log, fmt.Appendf(nil, "[%s][1.0s] GC(%d) Pause Young (%s) 1.5ms\n", at, round, word), 0o600))
	}
	write(0)
	demo.AwaitCount(t, word, 1)

	pid := demo.Signal(t, "demo", "agent", syscall.SIGSTOP)
	write(1)
	lost, err := os.ReadFile(log)
	write(2)
	check(t, err, syscall.Kill(pid, syscall.SIGKILL))
	awaitMissing := func(want int64) {
		t.Helper()
		await(t, func() error {
			node, err := demo.Ledger(agent)
			return errors.Join(err, stack.Equal("missing", node.Missing, want))
		})
	}
	awaitMissing(before.Missing + 1)
	demo.AwaitEvent(t, "logger:helio.rotation jvm_crash_0.log")

	imported := demo.Try(string(lost), "logs", "import", "-", "--node", demo.NodeName("solr-1"))
	check(t, stack.Equal("the import: "+strings.TrimSpace(imported.Stderr), imported.Code, 0))
	awaitMissing(before.Missing)
	demo.AwaitCount(t, word, 3)
}

func TestOutOfMemoryIsFound(t *testing.T) {
	restoreAfter(t)
	params := url.Values{
		"q": {"*:*"}, "group": {"true"}, "group.field": {"id"}, "rows": {"100000"}, "group.limit": {"100000"}, "distrib": {"false"},
	}
	before := demo.PID("demo", "solr-2")
	// The node dies before it answers.
	_ = solrapi.New(demo.SolrURL("solr-2")).Select(t.Context(), "products", params, nil)
	crash := demo.AwaitEvent(t, `OutOfMemoryError source:crash file:jvm_crash* node:`+demo.NodeName("solr-2"))
	check(t, stack.Equal("the crash", crash.Level+" "+crash.RootCause, "FATAL java.lang.OutOfMemoryError"))
	demo.AwaitEvent(t, "OutOfMemoryError file:output.log")
	await(t, func() error {
		_, err := demo.Run("collection", "health", "demo")
		return errors.Join(err, stack.Equal("a new process", demo.PID("demo", "solr-2") != before, true))
	})
	demo.Helio(t, "start", "demo")
}
