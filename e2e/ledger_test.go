//go:build e2e

package e2e

import (
	"bytes"
	"errors"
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

func TestBacklogAndSheddingAreNotLoss(t *testing.T) {
	needsOnlyTheMetaNode(t)
	at := time.Now()
	arrived := slices.Concat(stack.Numbered("behind", 1, 10, at), stack.Numbered("behind", 21, 30, at))
	arrived = append(arrived, stack.Numbered("behind", 35, 35, at)...)
	demo.Publish(t, stack.Message(arrived...), stack.Heartbeat("behind", at, `"last_seq":100,"sent_seq":30,"shed":"10-20"`))
	node := demo.AwaitLedger(t, "behind", ledger.Counts{Produced: 100, Indexed: 21, Shed: 10, Pending: 69})
	check(t, stack.Equal("state", node.State, ledger.Running))

	// The same number under another id is a duplicate, and hides no gap.
	twice := stack.Numbered("behind", 5, 5, at)
	twice[0].ID = "another"
	demo.Publish(t, stack.Message(twice...), stack.Heartbeat("behind", at, `"last_seq":100,"sent_seq":31`))
	demo.AwaitLedger(t, "behind", ledger.Counts{Produced: 100, Indexed: 21, Shed: 10, Pending: 68, Missing: 1, Duplicates: 1})

	later := time.Now().Add(ledger.SilentAfter)
	report, err := ledger.New(demo.NewWriter(t).Store).Verify(t.Context(), timerange.Range{Since: time.Now().Add(time.Second)}, later)
	check(t, err)
	if !slices.ContainsFunc(report.Nodes, func(n ledger.Node) bool { return n.Cluster == "behind" && n.State == ledger.Silent }) {
		t.Errorf("a node that has not been heard from is not silent in %+v", report.Nodes)
	}
}

func TestSpoolThatWasLostWithItsNodeIsMissing(t *testing.T) {
	needsOnlyTheMetaNode(t)
	at := time.Now().Add(-time.Hour)
	demo.Publish(t, stack.Message(stack.Numbered("rebuilt", 1, 10, at)...),
		stack.Heartbeat("rebuilt", at.Add(time.Second), `"last_seq":100,"sent_seq":10`))
	demo.AwaitLedger(t, "rebuilt", ledger.Counts{Produced: 100, Indexed: 10, Pending: 90})

	// The next run logs, and sheds, before the broker hears from it.
	next := stack.Heartbeat("rebuilt", at.Add(30*time.Minute), `"last_seq":5,"shed":"1-5"`)
	demo.Publish(t, bytes.Replace(next, []byte(`"stream":"rebuilt"`), []byte(`"stream":"next"`), 1))
	later := time.Now().Add(2 * ledger.SilentAfter)
	await(t, func() error {
		report, err := ledger.New(demo.NewWriter(t).Store).Verify(t.Context(), timerange.Range{Until: at.Add(10 * time.Minute)}, later)
		i := slices.IndexFunc(report.Nodes, func(n ledger.Node) bool { return n.Node == "rebuilt" })
		if err != nil || i < 0 {
			t.Fatalf("got %+v, %v", report, err)
		}
		return stack.Equal("the ledger", report.Nodes[i].Counts, ledger.Counts{Produced: 105, Indexed: 10, Shed: 5, Missing: 90})
	})
}

func TestRedeliveryAcrossMidnightLeavesOneCopy(t *testing.T) {
	needsOnlyTheMetaNode(t)
	midnight := time.Now().UTC().Truncate(stack.Day).Add(stack.Day)
	imported := stack.Numbered("midnight", 301, 310, time.Date(2016, 1, 9, 0, 0, 0, 0, time.UTC))
	for i := range imported {
		imported[i].Origin, imported[i].Stream = event.OriginImport, ""
	}
	batch := &writing.Batch{Events: slices.Concat(
		stack.Numbered("midnight", 1, 100, midnight.Add(-50*time.Millisecond)),
		// These straddle the far end of the window, which moves at midnight.
		stack.Numbered("midnight", 101, 200, midnight.Add(stack.Day-50*time.Millisecond)),
		stack.Numbered("midnight", 201, 250, time.Unix(0, 0)), stack.Numbered("midnight", 251, 300, midnight.AddDate(500, 0, 0)),
		imported,
	)}
	for _, clock := range []time.Time{midnight.Add(-time.Second), midnight.Add(time.Second)} {
		_, err := stack.Write(t.Context(), demo.NewWriter(t), batch, clock)
		check(t, err)
	}
	name := func(prefix string, at time.Time) string { return prefix + at.Format("20060102") }
	for collection, want := range map[string]int{
		name("logs_", midnight.Add(-stack.Day)): 50,
		name("logs_", midnight):                 100,
		name("logs_", midnight.Add(stack.Day)):  50,
		"logs_overflow":                         100,
		name("logs_import_", midnight):          10,
	} {
		await(t, func() error {
			got, err := stack.SolrCount(demo.Store(), collection, "cluster:midnight")
			return errors.Join(err, stack.Equal(collection, got, want))
		})
	}
	demo.AwaitCount(t, "cluster:midnight", 310)
	demo.AwaitLedger(t, "midnight", ledger.Counts{Produced: 300, Indexed: 300}, "--since", "")
	_, histogram := stack.Get(t, demo.URL("console")+"/api/v1/logs/histogram", url.Values{"q": {"cluster:midnight"}})
	check(t, stack.Contains(histogram, `"INFO":[50,`))
}
