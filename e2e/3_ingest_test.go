//go:build e2e

package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"helioscope/e2e/stack"
	metanode "helioscope/meta-node"
	"helioscope/pipelines/event"
	"helioscope/pipelines/indexer"
	"helioscope/pipelines/ledger"
	"helioscope/pipelines/rabbitmq"
	"helioscope/pipelines/store"
)

func ingest(t *testing.T, body []byte) (int, string) {
	t.Helper()
	route := metanode.Indexer(meta)
	return request(t, http.MethodPost, route.URL+indexer.IngestPath, bytes.NewReader(body), "Authorization", "Bearer "+route.Token)
}

func awaitReject(t *testing.T, reason string) (found store.Reject) {
	t.Helper()
	await(t, func() error {
		var listed store.Rejects
		err := home.JSON(&listed, "logs", "rejected")
		i := slices.IndexFunc(listed.Rejects, func(r store.Reject) bool { return strings.Contains(r.Reason, reason) })
		if i < 0 {
			return fmt.Errorf("no reject says %q among %+v (%w)", reason, listed, err)
		}
		found = listed.Rejects[i]
		return nil
	})
	return found
}

func awaitLedger(t *testing.T, name string, want ledger.Counts, flags ...string) (node ledger.Node) {
	t.Helper()
	await(t, func() (err error) {
		node, err = ledgerOf(home, name, flags...)
		return errors.Join(err, equal("the ledger of "+name, node.Counts, want))
	})
	return node
}

func TestBadMessagesLoseOnlyThemselves(t *testing.T) {
	good := func(seq int64) []byte {
		return bytes.Trim(stack.Message(numbered("mixed", seq, seq, time.Now())...), "[]")
	}
	badTime := `{"id":"mixed-0000000002","stream":"mixed","seq":2,"cluster":"mixed","node":"mixed","event_timestamp":"yesterday","message":"mended"}`
	oversized := numbered("mixed", 5, 5, time.Now())
	oversized[0].Message = "path=/select params={q=" + strings.Repeat("é ", 400_000) + "} status=0 QTime=42"
	publish(t,
		[]byte("not json \xff"),
		fmt.Appendf(nil, `[%s,%s,%s,{"deep":%s1%s}]`, good(1), badTime, good(3), strings.Repeat("[", 5000), strings.Repeat("]", 5000)),
		fmt.Appendf(nil, `[%s,{"id":"torn`, good(4)),
		stack.Gzip(bytes.Repeat([]byte(" "), event.MaxUnpackedBytes+1)),
		stack.Gzip(stack.Message(numbered("mixed", 9, 99, time.Now())...))[:200],
		stack.Message(oversized...),
	)
	awaitLedger(t, "mixed", ledger.Counts{Produced: 5, Indexed: 4, Rejected: 1})
	cut := awaitEvent(t, "cluster:mixed truncated:true")
	if cut.QTime != event.NumberOf(42) || len(cut.Message) > event.MaxTextBytes {
		t.Errorf("the oversized event has qtime %v and %d bytes", cut.QTime, len(cut.Message))
	}
	for _, reason := range []string{"nested more than", "ends before its closing bracket", "unpacks to over 32 MiB", "gzip data is damaged"} {
		awaitReject(t, reason)
	}
	check(t, equal("the body", helio(t, "logs", "rejected", awaitReject(t, "not a JSON array").ID).Stdout, "not json \xff"))

	id := awaitReject(t, `"yesterday" is not a time`).ID
	again := home.Try("", "logs", "rejected", id, "--replay")
	check(t, errors.Join(equal("exit code", again.Code, 1), contains(again.Stdout, "1 rejected again")))
	mended := filepath.Join(t.TempDir(), "event.json")
	check(t, os.WriteFile(mended, []byte("\ufeff"+strings.Replace(helio(t, "logs", "rejected", id).Stdout, "yesterday", now(), 1)+"\r\n"), 0o600))
	helio(t, "logs", "rejected", id, "--replay", "--file", mended)
	awaitLedger(t, "mixed", ledger.Counts{Produced: 5, Indexed: 5})
	check(t, contains(home.Try("", "logs", "rejected", id).Stderr, "nothing rejected has that id"))
}

func TestBrokerRefusesAnOversizedMessageAndAProducerThatReads(t *testing.T) {
	publisher, err := stack.NewPublisher(meta)
	check(t, err)
	defer publisher.Close()
	if publisher.Publish(t.Context(), make([]byte, rabbitmq.MaxMessageBytes+1)) == nil {
		t.Error("the broker took an oversized message")
	}
	reader, err := stack.NewPublisher(meta)
	check(t, err)
	defer reader.Close()
	_, _, err = reader.Channel.Get(rabbitmq.LogsQueue, false)
	check(t, contains(fmt.Sprint(err), "ACCESS_REFUSED"))
}

func openStore(t *testing.T) *store.Store {
	t.Helper()
	opened, err := store.Open(store.Config{URLs: []string{meta.Member("store").URL() + "/solr"}, Shards: 1, Replicas: 1, RetentionDays: 30, MaxSize: 1 << 40})
	check(t, err)
	return opened
}

// The indexer cuts every value that Solr would refuse, so this batch goes to the store past it.
func TestDocumentThatSolrRejectsLosesOnlyItselfAndCanBeReplayed(t *testing.T) {
	events := numbered("refused", 1, 100, time.Now())
	events[36].Thread = strings.Repeat("t", 40_000)
	written, err := openStore(t).Write(t.Context(), &store.Batch{Via: "test", Events: events})
	check(t, err)
	check(t, equal("written", written, store.Written{Accepted: 99, Rejected: 1}))
	awaitLedger(t, "refused", ledger.Counts{Produced: 100, Indexed: 99, Rejected: 1})

	helio(t, "logs", "rejected", "--replay", awaitReject(t, "immense term").ID)
	awaitLedger(t, "refused", ledger.Counts{Produced: 100, Indexed: 100})
}

func TestIngestRouteTakesWhatLogstashPosts(t *testing.T) {
	captured, err := os.ReadFile("testdata/logstash-post-body.json")
	check(t, err)
	// With their own date, its events would on some days share a partition with those that the test of retention counts.
	captured = bytes.ReplaceAll(captured, []byte("2026-12-25"), []byte(time.Now().UTC().Add(-day).Format(time.DateOnly)))
	for _, authorization := range []string{"", "Bearer wrong"} {
		status, _ := request(t, http.MethodPost, metanode.Indexer(meta).URL+indexer.IngestPath, bytes.NewReader(captured), "Authorization", authorization)
		check(t, equal("without the token", status, http.StatusUnauthorized))
	}
	for range 2 {
		status, reply := ingest(t, captured)
		check(t, errors.Join(equal("status", status, http.StatusOK), contains(reply, `"accepted":5`, `"rejected":1`)))
	}
	awaitCount(t, `stream:a1 "café 検索"`, 3)
	awaitReject(t, "Logstash could not read")
	await(t, func() error {
		samples, err := solrCount(storeClient(), "metrics", "+host:solr-1 +plugin:load")
		return errors.Join(err, equal("samples, less the unknown one", samples, 2))
	})

	ingest(t, []byte(`[{"tags":["_unreadable_batch"],"reason":"a test","body_base64":"/wA="}]`))
	check(t, equal("the original bytes", helio(t, "logs", "rejected", awaitReject(t, "could not read: a test").ID).Stdout, "\xff\x00"))
	for _, body := range []string{"<html>", "[1,", `{"id":`} {
		status, _ := ingest(t, []byte(body))
		check(t, equal("Logstash would drop the batch on a 400", status, http.StatusOK))
	}
}

func TestIngestRouteStreamsALargeBodyAndCountsWhatWasFiltered(t *testing.T) {
	events := numbered("posted", 1, 25_000, time.Now())
	for i := range events {
		if i%5 == 0 {
			events[i].Extra = []event.Field{{Name: "tags", JSON: []byte(`["helio_drop"]`)}}
		}
	}
	events[7].ID = ""
	for _, body := range [][]byte{stack.Message(events...), stack.Gzip(stack.Message(events...))} {
		status, reply := ingest(t, body)
		check(t, errors.Join(equal("status", status, http.StatusOK), contains(reply, `"accepted":19999`)))
	}
	awaitLedger(t, "posted", ledger.Counts{Produced: 25_000, Indexed: 19_999, Filtered: 5000, Rejected: 1})
}

func TestLogstashRoute(t *testing.T) {
	other := newHome(t)
	missing := other.Try("", "meta", "new", "filtered", "--route", "logstash", "--set", "logstash.home="+other.Dir)
	check(t, errors.Join(equal("exit code", missing.Code, 1), contains(missing.Stderr, "logstash.home")))

	t.Run("on a real Logstash", func(t *testing.T) {
		if os.Getenv("HELIO_LOGSTASH_HOME") == "" {
			t.Skip("no package of Logstash can be installed by name; set HELIO_LOGSTASH_HOME to an installation to run this")
		}
		filter := filepath.Join(other.Dir, "logstash/filters/tens.conf")
		check(t, errors.Join(os.MkdirAll(filepath.Dir(filter), 0o700),
			os.WriteFile(filter, []byte(`filter { if [message] =~ /0$/ { mutate { add_tag => ["helio_drop"] } } }`), 0o600)))
		_, err := other.Run("meta", "new", "filtered", "--route", "logstash")
		check(t, err)
		filtered, err := other.Load("filtered")
		check(t, err)
		app, err := other.StartApp(t.Context(), filtered, "through", 500, "64 MB")
		check(t, err)
		await(t, func() error { _, err := ledgerOf(other, "through"); return err })
		kill(t, other, "filtered", "logstash")
		logged, err := app.StopLogging()
		check(t, err)
		await(t, func() error {
			node, err := ledgerOf(other, "through")
			return errors.Join(err, equal("the ledger", node.Counts, ledger.Counts{Produced: logged, Indexed: logged - logged/10, Filtered: logged / 10}))
		})
		check(t, app.Exit())
	})
}
