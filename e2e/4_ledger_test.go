//go:build e2e

package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"helioscope/e2e/stack"
	"helioscope/pipelines/event"
	"helioscope/pipelines/ledger"
	"helioscope/pipelines/store"
	"helioscope/platform/solrapi"
	"helioscope/platform/timerange"
)

const day = 24 * time.Hour

func TestVerifySeesEventsThatWereRemoved(t *testing.T) {
	const count = 70_000
	at := time.Now().Add(-30 * time.Minute).Truncate(time.Second)
	for batch := range slices.Chunk(numbered("holed", 1, count, at), 10_000) {
		publish(t, stack.Gzip(stack.Message(batch...)))
	}
	publish(t, heartbeat("holed", at.Add(2*time.Minute), `"last_seq":70000,"state":"stopped"`))
	awaitLedger(t, "holed", ledger.Counts{Produced: count, Indexed: count})
	// The events alone give those counts. Only the heartbeat, which may show later, tells of a lost tail.
	await(t, func() error {
		node, err := ledgerOf(home, "holed")
		return errors.Join(err, equal("its state", node.State, "stopped"))
	})

	for _, partition := range []string{at.UTC().Format("20060102"), at.Add(2 * time.Minute).UTC().Format("20060102")} {
		remove := map[string]any{"delete": map[string]string{"query": "+stream:holed +(seq:1 seq:[40000 TO 40009] seq:[69998 TO *])"}}
		check(t, storeClient().Update(t.Context(), "logs_"+partition, url.Values{"commit": {"true"}}, remove))
	}
	node, err := ledgerOf(home, "holed")
	check(t, err)
	check(t, equal("counts", node.Counts, ledger.Counts{Produced: count, Indexed: count - 14, Missing: 14}))
	timeOf := func(seq int) time.Time { return at.Add(time.Duration(seq-1) * time.Millisecond).UTC() }
	check(t, equal("gaps", fmt.Sprint(node.Streams[0].Gaps), fmt.Sprint([]ledger.Gap{
		{FirstSeq: 1, LastSeq: 1, Count: 1, Before: timeOf(2)},
		{FirstSeq: 40000, LastSeq: 40009, Count: 10, After: timeOf(39999), Before: timeOf(40010)},
		{FirstSeq: 69998, LastSeq: 70000, Count: 3, After: timeOf(69997)},
	})))
	text := home.Try("", "logs", "verify")
	check(t, errors.Join(equal("exit code", text.Code, 1), contains(text.Stdout, "holed: 10 missing, seq 40000 to 40009 of stream holed, after ")))

	window := []string{"--since", timeOf(30_001).Format(timerange.Layout), "--until", timeOf(50_000).Format(timerange.Layout)}
	awaitLedger(t, "holed", ledger.Counts{Produced: 20_000, Indexed: 19_990, Missing: 10}, window...)

	// An indexer checks the ledger when it starts, and then each minute.
	kill(t, home, "meta", "indexer-1")
	awaitPrometheus(t, `helio_ledger_events{cluster="holed", fate="missing"}`, "14")
	awaitPrometheus(t, `count(helio_ledger_silent{cluster="demo"} == 0) + count(helio_store_bytes > 100000)`, "4") // Two nodes, the agent and the store
}

func TestBacklogAndSheddingAreNotLoss(t *testing.T) {
	at := time.Now()
	publish(t, stack.Message(slices.Concat(numbered("behind", 1, 10, at), numbered("behind", 21, 30, at), numbered("behind", 35, 35, at))...),
		heartbeat("behind", at, `"last_seq":100,"sent_seq":30,"shed":"10-20"`))
	node := awaitLedger(t, "behind", ledger.Counts{Produced: 100, Indexed: 21, Shed: 10, Pending: 69})
	check(t, equal("state", node.State, ledger.Running))

	// The same number under another id is a duplicate, and hides no gap.
	twice := numbered("behind", 5, 5, at)
	twice[0].ID = "another"
	publish(t, stack.Message(twice...), heartbeat("behind", at, `"last_seq":100,"sent_seq":31`))
	awaitLedger(t, "behind", ledger.Counts{Produced: 100, Indexed: 21, Shed: 10, Pending: 68, Missing: 1, Duplicates: 1})

	later := openStore(t)
	later.Now = func() time.Time { return time.Now().Add(ledger.SilentAfter) }
	report, err := ledger.Verify(t.Context(), later, timerange.Range{Since: time.Now().Add(time.Second)})
	check(t, err)
	if !slices.ContainsFunc(report.Nodes, func(n ledger.Node) bool { return n.Cluster == "behind" && n.State == ledger.Silent }) {
		t.Errorf("a node that has not been heard from is not silent in %+v", report.Nodes)
	}
}

func TestSpoolThatWasLostWithItsNodeIsMissing(t *testing.T) {
	at := time.Now().Add(-time.Hour)
	publish(t, stack.Message(numbered("rebuilt", 1, 10, at)...), heartbeat("rebuilt", at.Add(time.Second), `"last_seq":100,"sent_seq":10`))
	awaitLedger(t, "rebuilt", ledger.Counts{Produced: 100, Indexed: 10, Pending: 90})

	// The next run logs, and sheds, before the broker hears from it.
	publish(t, bytes.Replace(heartbeat("rebuilt", at.Add(30*time.Minute), `"last_seq":5,"shed":"1-5"`), []byte(`"stream":"rebuilt"`), []byte(`"stream":"next"`), 1))
	later := openStore(t)
	later.Now = func() time.Time { return time.Now().Add(2 * ledger.SilentAfter) }
	await(t, func() error {
		report, err := ledger.Verify(t.Context(), later, timerange.Range{Until: at.Add(10 * time.Minute)})
		i := slices.IndexFunc(report.Nodes, func(n ledger.Node) bool { return n.Node == "rebuilt" })
		if err != nil || i < 0 {
			t.Fatalf("got %+v, %v", report, err)
		}
		return equal("the ledger", report.Nodes[i].Counts, ledger.Counts{Produced: 105, Indexed: 10, Shed: 5, Missing: 90})
	})
}

func TestRedeliveryAcrossMidnightLeavesOneCopy(t *testing.T) {
	midnight := time.Now().UTC().Truncate(day).Add(day)
	imported := numbered("midnight", 301, 310, time.Date(2016, 1, 9, 0, 0, 0, 0, time.UTC))
	for i := range imported {
		imported[i].Origin, imported[i].Stream = event.OriginImport, ""
	}
	batch := &store.Batch{Events: slices.Concat(
		numbered("midnight", 1, 100, midnight.Add(-50*time.Millisecond)),
		// These straddle the far end of the window, which moves at midnight.
		numbered("midnight", 101, 200, midnight.Add(day-50*time.Millisecond)),
		numbered("midnight", 201, 250, time.Unix(0, 0)), numbered("midnight", 251, 300, midnight.AddDate(500, 0, 0)),
		imported,
	)}
	for _, clock := range []time.Time{midnight.Add(-time.Second), midnight.Add(time.Second)} {
		writer := openStore(t)
		writer.Now = func() time.Time { return clock }
		_, err := writer.Write(t.Context(), batch)
		check(t, err)
	}
	name := func(prefix string, at time.Time) string { return prefix + at.Format("20060102") }
	for collection, want := range map[string]int{
		name("logs_", midnight.Add(-day)): 50, name("logs_", midnight): 100, name("logs_", midnight.Add(day)): 50, "logs_overflow": 100,
		name("logs_import_", midnight): 10,
	} {
		await(t, func() error {
			got, err := solrCount(storeClient(), collection, "cluster:midnight")
			return errors.Join(err, equal(collection, got, want))
		})
	}
	awaitCount(t, "cluster:midnight", 310)
	awaitLedger(t, "midnight", ledger.Counts{Produced: 300, Indexed: 300}, "--since", "")
	_, histogram := get(t, meta.Member("console").URL()+"/api/v1/logs/histogram", url.Values{"q": {"cluster:midnight"}})
	check(t, contains(histogram, `"INFO":[50,`))
}

func TestRetentionIsNotLossAndSparesImports(t *testing.T) {
	helio(t, "logs", "import", "testdata/solr.log", "--cluster", "old")
	today := time.Now().UTC().Truncate(day)
	// Number 11 never came, which retention must not hide.
	publish(t, stack.Message(slices.Concat(
		numbered("aging", 1, 10, today.Add(-5*day)), numbered("aging", 12, 20, today.Add(-5*day)),
		numbered("aging", 21, 30, today.Add(-2*day)), numbered("aging", 31, 40, time.Now()))...))
	allTime := []string{"--since", ""}
	awaitLedger(t, "aging", ledger.Counts{Produced: 40, Indexed: 39, Missing: 1}, allTime...)

	startWith(t, "HELIO_STORE_RETENTION_DAYS=3")
	awaitLedger(t, "aging", ledger.Counts{Produced: 40, Indexed: 20, Expired: 19, Missing: 1}, allTime...)
	awaitEvent(t, `kind:retention "with its 19 documents" retention_days`)

	startWith(t, "HELIO_STORE_MAX_SIZE=1kB")
	awaitLedger(t, "aging", ledger.Counts{Produced: 40, Indexed: 10, Expired: 29, Missing: 1}, allTime...)
	awaitEvent(t, `kind:retention level:WARN "with its 10 documents" max_size`)
	awaitEvent(t, "cluster:old")
}

func TestStoreOfALaterFormatIsRefused(t *testing.T) {
	solr := storeClient()
	check(t, solr.UploadConfigSet(t.Context(), "helio_logs_v99", fstest.MapFS{
		"solrconfig.xml": {Data: []byte(`<config><luceneMatchVersion>9.12</luceneMatchVersion><updateHandler><updateLog/></updateHandler></config>`)},
		"schema.xml": {Data: []byte(`<schema name="s" version="1.7"><uniqueKey>id</uniqueKey><field name="id" type="s"/><field name="_version_" type="l"/>
			<fieldType name="s" class="solr.StrField"/><fieldType name="l" class="solr.LongPointField"/></schema>`)},
	}))
	check(t, solr.CreateCollection(t.Context(), solrapi.CollectionSpec{Name: "later", ConfigSet: "helio_logs_v99", Shards: 1, Replicas: 1}))
	await(t, func() error { return contains(home.Try("", "logs", "search").Stderr, "has format 99", "upgrade helio") })
	check(t, solr.DeleteCollection(t.Context(), "later"))
	helio(t, "start", "meta")
}
