//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"helioscope/e2e/corpus"
	"helioscope/e2e/stack"
	"helioscope/pipelines/event"
	"helioscope/pipelines/indexer"
	"helioscope/pipelines/ledger"
)

func writeLog(t *testing.T, events []event.Event) string {
	var text strings.Builder
	for i := range events {
		text.WriteString(corpus.Line(&events[i]))
	}
	path := filepath.Join(t.TempDir(), "solr.log")
	check(t, os.WriteFile(path, []byte(text.String()), 0o600))
	return path
}

func solrLines(name string, count int64, at time.Time) []event.Event {
	events := stack.Numbered(name, 1, count, at)
	for i := range events {
		e := &events[i]
		e.Time, e.Source, e.Logger, e.Thread = at.Add(time.Duration(i)*100*time.Millisecond), "solr", "a.B", fmt.Sprint("qtp-", i%3)
	}
	return events
}

func importLog(t *testing.T, args ...string) string {
	t.Helper()
	var imported indexer.Imported
	check(t, demo.JSON(&imported, append([]string{"logs", "import"}, args...)...))
	return fmt.Sprintf("%d added, %d shipped", imported.Added, imported.Shipped)
}

func TestImportJoinsStacksAndAddsNothingTwice(t *testing.T) {
	needsOnlyTheMetaNode(t)
	whole, err := os.ReadFile("testdata/solr.log")
	check(t, err)
	events := strings.Count("\n"+string(whole), "\n2026-")
	start := string(whole[:strings.Index(string(whole), "undefined field nosuch\n")+len("undefined field nosuch\n")])

	first := demo.Try(start, "logs", "import", "-", "--cluster", "old")
	check(t, stack.Contains(first.Stdout+first.Stderr, "0 were there already"))
	demo.Helio(t, "logs", "import", "testdata/solr.log", "--cluster", "old")
	check(t, demo.HasCount("cluster:old", events))

	rotated := filepath.Join(t.TempDir(), "solr.log.1.gz")
	check(t, os.WriteFile(rotated, stack.Gzip([]byte(strings.ReplaceAll(string(whole), "\n", "\r\n"))), 0o600))
	again := demo.Helio(t, "logs", "import", rotated, "--cluster", "old")
	check(t, stack.Contains(again.Stdout, fmt.Sprintf("0 added, %d were there already", events)))
	check(t, demo.HasCount("cluster:old", events))
	failure := demo.AwaitEvent(t, `cluster:old exception:SolrException "Cannot parse"`)
	check(t, stack.Contains(failure.Stack, "Was expecting one of:\n", "\tat org.apache.solr"))
}

func TestImportFillsAGapAndRepeatsNothing(t *testing.T) {
	needsOnlyTheMetaNode(t)
	at := time.Now().Add(-time.Hour).Truncate(time.Second)
	events := stack.Numbered("gappy", 1, 600, at)
	for i := range events {
		// The gap starts and ends within a millisecond.
		events[i].Time = at.Add(time.Duration(i/3) * time.Second)
		events[i].Source, events[i].Logger, events[i].Thread = "solr", "a.B", fmt.Sprint("qtp-", i%3)
	}
	demo.Publish(t, stack.Message(events[10:200]...), stack.Message(events[301:590]...),
		stack.Heartbeat("gappy", at.Add(time.Hour), `"last_seq":590,"state":"stopped"`))
	await(t, func() error {
		node, err := demo.Ledger("gappy")
		return errors.Join(err, stack.Equal("missing", node.Missing, 111))
	})
	path := writeLog(t, events)
	for _, want := range []string{"121 0 479", "0 121 479"} {
		var imported indexer.Imported
		check(t, demo.JSON(&imported, "logs", "import", path, "--node", "gappy"))
		check(t, stack.Equal("added, known and shipped", fmt.Sprint(imported.Added, imported.Known, imported.Shipped), want))
	}
	check(t, demo.HasCount("cluster:gappy node:gappy", 600))
	check(t, demo.HasCount(`cluster:gappy "event 200" OR "event 201" OR "event 301" OR "event 302"`, 4))
}

func TestAPlainImportDoublesNothingAndClosesTheGaps(t *testing.T) {
	needsOnlyTheMetaNode(t)
	name, at := stack.FreshName("plain"), time.Now().Add(-3*time.Hour).Truncate(time.Second)
	// The first gap is longer than the part of a file that is compared with the store at once.
	events := solrLines(name, 7000, at)
	demo.Publish(t, stack.Heartbeat(name, at, `"last_seq":0`),
		stack.Message(slices.Concat(events[5000:5500], events[5600:6000], events[6050:6990])...),
		stack.Heartbeat(name, at.Add(700*time.Second), `"last_seq":7000,"shed":"6001-6050","state":"stopped"`))
	demo.AwaitLedger(t, name, ledger.Counts{Produced: 7000, Indexed: 1840, Shed: 50, Missing: 5110})

	check(t, stack.Equal("a file that ends in a gap", importLog(t, writeLog(t, events[:5540])), "5040 added, 500 shipped"))
	demo.AwaitLedger(t, name, ledger.Counts{Produced: 7000, Indexed: 6880, Filled: 5040, Shed: 50, Missing: 70})
	check(t, stack.Equal("the whole file", importLog(t, writeLog(t, events)), "120 added, 1840 shipped"))
	node := demo.AwaitLedger(t, name, ledger.Counts{Produced: 7000, Indexed: 7000, Filled: 5160})
	check(t, stack.Equal("gaps", node.Streams[0].GapCount, 0), demo.HasCount(name, 7000), demo.HasCount("node:"+name, 7000))

	// Another node logged at the same times in the same threads, and once the very same line.
	other := stack.FreshName("other")
	others := solrLines(other, 7000, at)[5000:5200]
	others[50].Message = events[5050].Message
	check(t, stack.Equal("another node's file", importLog(t, writeLog(t, others)), "200 added, 0 shipped"))
	check(t, demo.HasCount("node:"+name, 7000))
}

func TestInfoLinesFillNoGapOfANodeThatShipsWarnings(t *testing.T) {
	needsOnlyTheMetaNode(t)
	name, at := stack.FreshName("warner"), time.Now().Add(-4*time.Hour).Truncate(time.Second)
	events := solrLines(name, 1000, at)
	var shipped []event.Event
	for i := 0; i < len(events); i += 100 {
		events[i].Level, events[i].Seq = "WARN", int64(len(shipped)+1)
		shipped = append(shipped, events[i])
	}
	demo.Publish(t, stack.Message(slices.Concat(shipped[:4], shipped[6:])...),
		stack.Heartbeat(name, at.Add(100*time.Second), `"last_seq":10,"state":"stopped"`))
	demo.AwaitLedger(t, name, ledger.Counts{Produced: 10, Indexed: 8, Missing: 2})
	check(t, stack.Equal("the import", importLog(t, writeLog(t, events[:450])), "446 added, 4 shipped"))
	demo.AwaitLedger(t, name, ledger.Counts{Produced: 10, Indexed: 9, Filled: 1, Missing: 1})
}

func TestTheFilesOfARunningNodeAreNotStoredTwice(t *testing.T) {
	logs := demo.Logs("solr-2")
	// The few lines that are on their way must be a small share of each file, also on a node that has just started.
	await(t, func() error {
		stack.Get(t, demo.SolrURL("solr-2")+"/products/select", url.Values{"q": {"*:*"}, "rows": {"5000"}})
		pauses, err := demo.Search("kind:pause node:"+demo.NodeName("solr-2"), "--limit", "30")
		return errors.Join(err, stack.Equal("the pauses", len(pauses), 30))
	})
	for _, file := range []string{"solr.log", "solr_gc.log"} {
		var imported indexer.Imported
		check(t, demo.JSON(&imported, "logs", "import", logs+"/"+file))
		if imported.Shipped == 0 || imported.Added > imported.Shipped/10 {
			t.Errorf("%s: got %+v", file, imported)
		}
	}
}
