//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"helioscope/e2e/stack"
	"helioscope/pipelines/event"
	"helioscope/pipelines/indexer"
	"helioscope/pipelines/ledger"
	"helioscope/pipelines/store"
	"helioscope/platform/timerange"
)

func solrLines(name string, count int64, at time.Time) []event.Event {
	events := numbered(name, 1, count, at)
	for i := range events {
		e := &events[i]
		e.Time, e.Source, e.Logger, e.Thread = at.Add(time.Duration(i)*100*time.Millisecond), "solr", "a.B", fmt.Sprint("qtp-", i%3)
	}
	return events
}

func importLog(t *testing.T, args ...string) string {
	t.Helper()
	var imported indexer.Imported
	check(t, home.JSON(&imported, append([]string{"logs", "import"}, args...)...))
	return fmt.Sprintf("%d added, %d shipped", imported.Added, imported.Shipped)
}

func TestAPlainImportDoublesNothingAndClosesTheGaps(t *testing.T) {
	name, at := freshName("plain"), time.Now().Add(-3*time.Hour).Truncate(time.Second)
	// The first gap is longer than the part of a file that is sieved at once.
	events := solrLines(name, 7000, at)
	publish(t, heartbeat(name, at, `"last_seq":0`), stack.Message(slices.Concat(events[5000:5500], events[5600:6000], events[6050:6990])...),
		heartbeat(name, at.Add(700*time.Second), `"last_seq":7000,"shed":"6001-6050","state":"stopped"`))
	awaitLedger(t, name, ledger.Counts{Produced: 7000, Indexed: 1840, Shed: 50, Missing: 5110})

	check(t, equal("a file that ends in a gap", importLog(t, writeLog(t, events[:5540])), "5040 added, 500 shipped"))
	awaitLedger(t, name, ledger.Counts{Produced: 7000, Indexed: 6880, Filled: 5040, Shed: 50, Missing: 70})
	check(t, equal("the whole file", importLog(t, writeLog(t, events)), "120 added, 1840 shipped"))
	node := awaitLedger(t, name, ledger.Counts{Produced: 7000, Indexed: 7000, Filled: 5160})
	check(t, errors.Join(equal("gaps", node.Streams[0].GapCount, 0), hasCount(name, 7000), hasCount("node:"+name, 7000)))

	// Another node logged at the same times in the same threads, and once the very same line.
	other := freshName("other")
	others := solrLines(other, 7000, at)[5000:5200]
	others[50].Message = events[5050].Message
	check(t, equal("another node's file", importLog(t, writeLog(t, others)), "200 added, 0 shipped"))
	check(t, hasCount("node:"+name, 7000))
}

func TestInfoLinesFillNoGapOfANodeThatShipsWarnings(t *testing.T) {
	name, at := freshName("warner"), time.Now().Add(-4*time.Hour).Truncate(time.Second)
	events := solrLines(name, 1000, at)
	var shipped []event.Event
	for i := 0; i < len(events); i += 100 {
		events[i].Level, events[i].Seq = "WARN", int64(len(shipped)+1)
		shipped = append(shipped, events[i])
	}
	publish(t, stack.Message(slices.Concat(shipped[:4], shipped[6:])...),
		heartbeat(name, at.Add(100*time.Second), `"last_seq":10,"state":"stopped"`))
	awaitLedger(t, name, ledger.Counts{Produced: 10, Indexed: 8, Missing: 2})
	check(t, equal("the import", importLog(t, writeLog(t, events[:450])), "446 added, 4 shipped"))
	awaitLedger(t, name, ledger.Counts{Produced: 10, Indexed: 9, Filled: 1, Missing: 1})
}

func TestTheFilesOfARunningNodeAreNotStoredTwice(t *testing.T) {
	logs := home.MemberPath("demo", "solr-2", "logs")
	awaitEvent(t, "kind:pause node:"+demoNode("solr-2"))
	for _, file := range []string{"solr.log", "solr_gc.log"} {
		var imported indexer.Imported
		check(t, home.JSON(&imported, "logs", "import", logs+"/"+file))
		// What Solr logs just as another test kills it is in the file alone.
		if imported.Shipped == 0 || imported.Added > imported.Shipped/10 {
			t.Errorf("%s: got %+v", file, imported)
		}
	}
}

func TestANodeThatIsGoneCanBeRetired(t *testing.T) {
	name, at := freshName("gone"), time.Now().Add(-2*time.Hour)
	// This store's clock makes the heartbeat an old one.
	earlier := openStore(t)
	earlier.Now = func() time.Time { return at }
	_, err := earlier.Write(t.Context(), &store.Batch{Events: numbered(name, 1, 10, at), Heartbeats: []event.Heartbeat{
		{Stream: name, Time: at.Add(time.Second), Cluster: name, Node: name, State: event.Running, LastSeq: 15, SentSeq: 10},
		{Stream: name + "2", Time: at, Cluster: name, Node: name + "2", State: event.Running},
	}})
	check(t, err)
	awaitState := func(node string, want ledger.State) {
		t.Helper()
		await(t, func() error {
			found, err := ledgerOf(home, node)
			return errors.Join(err, equal("the state of "+node, found.State, want))
		})
	}
	awaitState(name, ledger.Silent)

	refused := home.Try("", "logs", "retire", demoNode("solr-1"))
	check(t, errors.Join(equal("exit code", refused.Code, 1), contains(refused.Stderr, "was heard from")))
	check(t, contains(helio(t, "logs", "retire", name).Stdout, "retired; the 5 events"))
	awaitState(name, ledger.Retired)
	awaitLedger(t, name, ledger.Counts{Produced: 15, Indexed: 10, Shed: 5})
	awaitState(name+"2", ledger.Silent)
	_, err = ledgerOf(home, name, "--since", "1h")
	check(t, contains(fmt.Sprint(err), "the ledger has no node"))

	publish(t, heartbeat(name, time.Now().Add(time.Second), `"last_seq":15,"sent_seq":10`))
	awaitState(name, ledger.Running)
	publish(t, heartbeat(name, time.Now().Add(time.Second), `"last_seq":15,"sent_seq":10,"state":"stopped"`))

	// A record with no members is the cheapest cluster to destroy.
	record := *demo
	record.Name, record.Members, record.ZooKeeper = name, nil, ""
	check(t, home.Save(&record))
	helio(t, "destroy", name, "--yes")
	awaitState(name+"2", ledger.Retired)
}

func TestWhatRotationTakesWhileTheAgentIsAwayIsAGap(t *testing.T) {
	agent := demo.Member("agent").Host + event.AgentSuffix
	before, err := ledgerOf(home, agent)
	check(t, err)
	// No JVM is writing a crash file, so the test has this log to itself.
	log, word := home.MemberPath("demo", "solr-1", "logs/jvm_crash_0.log"), freshName("Rotated")
	t.Cleanup(func() { check(t, os.Remove(log)) })
	write := func(round int) {
		at := time.Now().Add(time.Duration(round) * 10 * time.Millisecond).UTC().Format(timerange.Layout)
		check(t, os.WriteFile(log, fmt.Appendf(nil, "[%s][1.0s] GC(%d) Pause Young (%s) 1.5ms\n", at, round, word), 0o600))
	}
	write(0)
	awaitCount(t, word, 1)

	pid := home.PID("demo", "agent")
	check(t, syscall.Kill(pid, syscall.SIGSTOP))
	write(1)
	lost, err := os.ReadFile(log)
	write(2)
	check(t, errors.Join(err, syscall.Kill(pid, syscall.SIGKILL)))
	awaitMissing := func(want int64) {
		t.Helper()
		await(t, func() error {
			node, err := ledgerOf(home, agent)
			return errors.Join(err, equal("missing", node.Missing, want))
		})
	}
	awaitMissing(before.Missing + 1)
	awaitEvent(t, "logger:helio.rotation jvm_crash_0.log")

	imported := home.Try(string(lost), "logs", "import", "-", "--node", demoNode("solr-1"))
	check(t, equal("the import: "+strings.TrimSpace(imported.Stderr), imported.Code, 0))
	awaitMissing(before.Missing)
	awaitCount(t, word, 3)
}
