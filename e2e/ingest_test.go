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
	"helioscope/meta-node/api"
	"helioscope/pipelines/event"
	"helioscope/pipelines/indexer"
	"helioscope/pipelines/ledger"
	"helioscope/pipelines/rabbitmq"
	"helioscope/pipelines/store/writing"
)

// awaitReject returns the newest reject whose reason has the given text.
func awaitReject(t *testing.T, reason string) (found api.Reject) {
	t.Helper()
	await(t, func() error {
		var listed api.Rejects
		err := demo.JSON(&listed, "logs", "rejected", "--limit", "100")
		i := slices.IndexFunc(listed.Rejects, func(r api.Reject) bool { return strings.Contains(r.Reason, reason) })
		if i < 0 {
			return fmt.Errorf("no reject says %q among %+v (%w)", reason, listed, err)
		}
		found = listed.Rejects[i]
		return nil
	})
	return found
}

func TestBadMessagesLoseOnlyThemselves(t *testing.T) {
	needsOnlyTheMetaNode(t)
	good := func(seq int64) []byte {
		return bytes.Trim(stack.Message(stack.Numbered("mixed", seq, seq, time.Now())...), "[]")
	}
	const badTime = `{"id":"mixed-0000000002","stream":"mixed","seq":2,"cluster":"mixed","node":"mixed",` +
		`"event_timestamp":"yesterday","message":"mended"}`
	oversized := stack.Numbered("mixed", 5, 5, time.Now())
	oversized[0].Message = "path=/select params={q=" + strings.Repeat("é ", 400_000) + "} status=0 QTime=42"
	demo.Publish(t,
		[]byte("not json \xff"),
		fmt.Appendf(nil, `[%s,%s,%s,{"deep":%s1%s}]`, good(1), badTime, good(3), strings.Repeat("[", 5000), strings.Repeat("]", 5000)),
		fmt.Appendf(nil, `[%s,{"id":"torn`, good(4)),
		stack.Gzip(bytes.Repeat([]byte(" "), event.MaxUnpackedBytes+1)),
		stack.Gzip(stack.Message(stack.Numbered("mixed", 9, 99, time.Now())...))[:200],
		stack.Message(oversized...),
	)
	demo.AwaitLedger(t, "mixed", ledger.Counts{Produced: 5, Indexed: 4, Rejected: 1})
	cut := demo.AwaitEvent(t, "cluster:mixed truncated:true")
	if cut.QTime != event.NumberOf(42) || len(cut.Message) > event.MaxTextBytes {
		t.Errorf("the oversized event has qtime %v and %d bytes", cut.QTime, len(cut.Message))
	}
	reasons := []string{"nested more than", "ends before its closing bracket", "unpacks to over 32 MiB", "gzip data is damaged"}
	for _, reason := range reasons {
		// Another test may have left a reject with the same reason, from the ingest route.
		await(t, func() error {
			return stack.Equal("the way in of "+reason, awaitReject(t, reason).Via, rabbitmq.LogsQueue)
		})
	}
	notJSON := awaitReject(t, `not a JSON array of events: found "not json`)
	check(t, stack.Equal("the body", demo.Helio(t, "logs", "rejected", notJSON.ID).Stdout, "not json \xff"))

	id := awaitReject(t, `"yesterday" is not a time`).ID
	again := demo.Try("", "logs", "rejected", id, "--replay")
	check(t, stack.Equal("exit code", again.Code, 1), stack.Contains(again.Stdout, "1 rejected again"))
	mended := filepath.Join(t.TempDir(), "event.json")
	body := strings.Replace(demo.Helio(t, "logs", "rejected", id).Stdout, "yesterday", stack.Now(), 1)
	check(t, os.WriteFile(mended, []byte("\ufeff"+body+"\r\n"), 0o600))
	demo.Helio(t, "logs", "rejected", id, "--replay", "--file", mended)
	demo.AwaitLedger(t, "mixed", ledger.Counts{Produced: 5, Indexed: 5})
	check(t, stack.Contains(demo.Try("", "logs", "rejected", id).Stderr, "nothing rejected has that id"))
}

func TestBrokerRefusesAnOversizedMessageAndAProducerThatReads(t *testing.T) {
	needsOnlyTheMetaNode(t)
	publisher, err := stack.NewPublisher(demo.Meta)
	check(t, err)
	defer publisher.Close()
	if publisher.Publish(t.Context(), make([]byte, rabbitmq.MaxMessageBytes+1)) == nil {
		t.Error("the broker took an oversized message")
	}
	reader, err := stack.NewPublisher(demo.Meta)
	check(t, err)
	defer reader.Close()
	_, _, err = reader.Channel.Get(rabbitmq.LogsQueue, false)
	check(t, stack.Contains(fmt.Sprint(err), "ACCESS_REFUSED"))
}

// The indexer cuts every value that Solr would refuse, so this batch goes to the store past it.
func TestDocumentThatSolrRejectsLosesOnlyItselfAndCanBeReplayed(t *testing.T) {
	needsOnlyTheMetaNode(t)
	events := stack.Numbered("refused", 1, 100, time.Now())
	events[36].Thread = strings.Repeat("t", 40_000)
	written, err := stack.Write(t.Context(), demo.NewWriter(t), &writing.Batch{Via: "test", Events: events}, time.Now())
	check(t, err)
	check(t, stack.Equal("written", written, writing.Written{Accepted: 99, Rejected: 1}))
	demo.AwaitLedger(t, "refused", ledger.Counts{Produced: 100, Indexed: 99, Rejected: 1})

	demo.Helio(t, "logs", "rejected", "--replay", awaitReject(t, "immense term").ID)
	demo.AwaitLedger(t, "refused", ledger.Counts{Produced: 100, Indexed: 100})
}

func TestIngestRouteTakesWhatLogstashPosts(t *testing.T) {
	needsOnlyTheMetaNode(t)
	captured, err := os.ReadFile("testdata/logstash-post-body.json")
	check(t, err)
	// With their own date, its events would one day be older than the store keeps.
	captured = bytes.ReplaceAll(captured, []byte("2026-12-25"), []byte(time.Now().UTC().Add(-stack.Day).Format(time.DateOnly)))
	route := metanode.Indexer(demo.Meta).URL + indexer.IngestPath
	for _, authorization := range []string{"", "Bearer wrong"} {
		status, _ := stack.Request(t, http.MethodPost, route, bytes.NewReader(captured), "Authorization", authorization)
		check(t, stack.Equal("without the token", status, http.StatusUnauthorized))
	}
	for range 2 {
		status, reply := demo.Ingest(t, captured)
		check(t, stack.Equal("status", status, http.StatusOK), stack.Contains(reply, `"accepted":5`, `"rejected":1`))
	}
	demo.AwaitCount(t, `stream:a1 "café 検索"`, 3)
	awaitReject(t, "Logstash could not read")
	await(t, func() error {
		samples, err := stack.SolrCount(demo.Store(), "metrics", "+host:solr-1 +plugin:load")
		return errors.Join(err, stack.Equal("samples, less the unknown one", samples, 2))
	})

	demo.Ingest(t, []byte(`[{"tags":["_unreadable_batch"],"reason":"a test","body_base64":"/wA="}]`))
	unreadable := awaitReject(t, "could not read: a test")
	check(t, stack.Equal("the original bytes", demo.Helio(t, "logs", "rejected", unreadable.ID).Stdout, "\xff\x00"))
	for _, body := range []string{"<html>", "[1,", `{"id":`} {
		status, _ := demo.Ingest(t, []byte(body))
		check(t, stack.Equal("Logstash would drop the batch on a 400", status, http.StatusOK))
	}
}

func TestIngestRouteStreamsALargeBodyAndCountsWhatWasFiltered(t *testing.T) {
	needsOnlyTheMetaNode(t)
	events := stack.Numbered("posted", 1, 25_000, time.Now())
	for i := range events {
		if i%5 == 0 {
			events[i].Extra = []event.Field{{Name: "tags", JSON: []byte(`["helio_drop"]`)}}
		}
	}
	events[7].ID = ""
	for _, body := range [][]byte{stack.Message(events...), stack.Gzip(stack.Message(events...))} {
		status, reply := demo.Ingest(t, body)
		check(t, stack.Equal("status", status, http.StatusOK), stack.Contains(reply, `"accepted":19999`))
	}
	demo.AwaitLedger(t, "posted", ledger.Counts{Produced: 25_000, Indexed: 19_999, Filtered: 5000, Rejected: 1})
}
