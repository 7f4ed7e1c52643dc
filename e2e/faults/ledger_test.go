//go:build e2e

package faults

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"testing"
	"time"

	"helioscope/e2e/stack"
	"helioscope/pipelines/event"
	"helioscope/pipelines/ledger"
	"helioscope/pipelines/store/writing"
	"helioscope/platform/timerange"
)

func TestVerifySeesEventsThatWereRemoved(t *testing.T) {
	restoreAfter(t)
	const count = 70_000
	at := time.Now().Add(-30 * time.Minute).Truncate(time.Second)
	for batch := range slices.Chunk(stack.Numbered("holed", 1, count, at), 10_000) {
		demo.Publish(t, stack.Gzip(stack.Message(batch...)))
	}
	demo.Publish(t, stack.Heartbeat("holed", at.Add(2*time.Minute), `"last_seq":70000,"state":"stopped"`))
	demo.AwaitLedger(t, "holed", ledger.Counts{Produced: count, Indexed: count})
	// The events alone give those counts. Only the heartbeat, which may show later, tells of a lost tail.
	await(t, func() error {
		node, err := demo.Ledger("holed")
		return errors.Join(err, stack.Equal("its state", node.State, "stopped"))
	})

	for _, partition := range []string{at.UTC().Format("20060102"), at.Add(2 * time.Minute).UTC().Format("20060102")} {
		remove := map[string]any{"delete": map[string]string{"query": "+stream:holed +(seq:1 seq:[40000 TO 40009] seq:[69998 TO *])"}}
		check(t, demo.Store().Update(t.Context(), "logs_"+partition, url.Values{"commit": {"true"}}, remove))
	}
	node, err := demo.Ledger("holed")
	check(t, err)
	check(t, stack.Equal("counts", node.Counts, ledger.Counts{Produced: count, Indexed: count - 14, Missing: 14}))
	timeOf := func(seq int) time.Time { return at.Add(time.Duration(seq-1) * time.Millisecond).UTC() }
	check(t, stack.Equal("gaps", fmt.Sprint(node.Streams[0].Gaps), fmt.Sprint([]ledger.Gap{
		{FirstSeq: 1, LastSeq: 1, Count: 1, Before: timeOf(2)},
		{FirstSeq: 40000, LastSeq: 40009, Count: 10, After: timeOf(39999), Before: timeOf(40010)},
		{FirstSeq: 69998, LastSeq: 70000, Count: 3, After: timeOf(69997)},
	})))
	text := demo.Try("", "logs", "verify")
	check(t, stack.Equal("exit code", text.Code, 1))
	check(t, stack.Contains(text.Stdout, "holed: 10 missing, seq 40000 to 40009 of stream holed, after "))

	window := []string{"--since", timeOf(30_001).Format(timerange.Layout), "--until", timeOf(50_000).Format(timerange.Layout)}
	demo.AwaitLedger(t, "holed", ledger.Counts{Produced: 20_000, Indexed: 19_990, Missing: 10}, window...)

	// An indexer checks the ledger when it starts, and then each minute.
	demo.Kill(t, "meta", "indexer-1")
	demo.AwaitMetric(t, `helio_ledger_events{cluster="holed", fate="missing"}`, "14")
	// These are the two nodes, the agent and the store.
	demo.AwaitMetric(t, `count(helio_ledger_silent{cluster="demo"} == 0) + count(helio_store_bytes > 100000)`, "4")
}

func TestANodeThatIsGoneCanBeRetired(t *testing.T) {
	name, at := stack.FreshName("gone"), time.Now().Add(-2*time.Hour)
	writer := demo.NewWriter(t)
	_, err := stack.Write(t.Context(), writer, &writing.Batch{Events: stack.Numbered(name, 1, 10, at)}, at)
	check(t, err)
	heartbeats := []event.Heartbeat{
		{Stream: name, Time: at.Add(time.Second), Cluster: name, Node: name, State: event.Running, LastSeq: 15, SentSeq: 10},
		{Stream: name + "2", Time: at, Cluster: name, Node: name + "2", State: event.Running},
	}
	// The indexer would note that it has heard from them just now.
	check(t, ledger.New(writer.Store).Record(t.Context(), ledger.Update{Heartbeats: heartbeats}, at))
	awaitState := func(node string, want ledger.State) {
		t.Helper()
		await(t, func() error {
			found, err := demo.Ledger(node)
			return errors.Join(err, stack.Equal("the state of "+node, found.State, want))
		})
	}
	awaitState(name, ledger.Silent)

	awaitState(demo.NodeName("solr-1"), ledger.Running)
	refused := demo.Try("", "logs", "retire", demo.NodeName("solr-1"))
	check(t, stack.Equal("exit code", refused.Code, 1), stack.Contains(refused.Stderr, "was heard from"))
	check(t, stack.Contains(demo.Helio(t, "logs", "retire", name).Stdout, "retired; the 5 events"))
	awaitState(name, ledger.Retired)
	demo.AwaitLedger(t, name, ledger.Counts{Produced: 15, Indexed: 10, Shed: 5})
	awaitState(name+"2", ledger.Silent)
	_, err = demo.Ledger(name, "--since", "1h")
	check(t, stack.Contains(fmt.Sprint(err), "the ledger has no node"))

	demo.Publish(t, stack.Heartbeat(name, time.Now().Add(time.Second), `"last_seq":15,"sent_seq":10`))
	awaitState(name, ledger.Running)
	demo.Publish(t, stack.Heartbeat(name, time.Now().Add(time.Second), `"last_seq":15,"sent_seq":10,"state":"stopped"`))

	// A record with no members is the cheapest cluster to destroy.
	record := *demo.Solr
	record.Name, record.Members, record.ZooKeeper = name, nil, ""
	check(t, demo.Save(&record))
	demo.Helio(t, "destroy", name, "--yes")
	awaitState(name+"2", ledger.Retired)
}
