package store_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"helioscope/pipelines/event"
	"helioscope/pipelines/ledger"
	"helioscope/pipelines/query"
	"helioscope/pipelines/store"
	"helioscope/pipelines/store/reading"
	"helioscope/pipelines/store/retention"
	"helioscope/pipelines/store/writing"
	"helioscope/platform/timerange"
)

// midnight is the start of the day on which the tests began. They write to the days on either side of it.
var midnight = store.DayOf(time.Now())

// numbered returns the events first to last of a stream that has its cluster's name. Number n is logged n ms after zero.
func numbered(name string, first, last int64, zero time.Time) (events []event.Event) {
	for seq := first; seq <= last; seq++ {
		events = append(events, event.Event{
			ID: fmt.Sprint(name, "-", seq), Stream: name, Seq: seq, Time: zero.Add(time.Duration(seq) * time.Millisecond),
			Cluster: name, Node: "n", Source: "solr", Level: "INFO", Message: fmt.Sprint("line ", seq),
		})
	}
	return events
}

func imported(events []event.Event) []event.Event {
	for i := range events {
		events[i].ID, events[i].Origin, events[i].Stream = "import-"+events[i].ID, event.OriginImport, ""
	}
	return events
}

func write(t *testing.T, writer *writing.Writer, events ...[]event.Event) writing.Written {
	t.Helper()
	return writeAt(t, writer, &writing.Batch{Via: "test", Events: slices.Concat(events...)}, time.Now())
}

func writeAt(t *testing.T, writer *writing.Writer, batch *writing.Batch, now time.Time) writing.Written {
	t.Helper()
	tx := writer.Begin()
	written, err := tx.Add(t.Context(), batch, now)
	check(t, err)
	check(t, tx.Commit(t.Context()))
	return written
}

func search(text string, limit int) reading.Search {
	return reading.Search{Query: must(query.Parse(text)), Limit: limit}
}

func seqsOf(events []event.Event) (seqs []int64) {
	for _, e := range events {
		seqs = append(seqs, e.Seq)
	}
	return seqs
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect[Value any](t *testing.T, what string, got, want Value) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func nodeOf(t *testing.T, writer *writing.Writer, name string, span timerange.Range, now time.Time) ledger.Node {
	t.Helper()
	report, err := ledger.New(writer.Store).Verify(t.Context(), span, now)
	check(t, err)
	at := slices.IndexFunc(report.Nodes, func(node ledger.Node) bool { return node.Cluster == name })
	if at < 0 {
		t.Fatalf("the ledger has no node of %s: %+v", name, report)
	}
	return report.Nodes[at]
}

func TestAnEventComesBackWholeAndOnce(t *testing.T) {
	writer, reader := open(t)
	want := event.Event{
		ID: "whole-1", Stream: "whole", Seq: 1, Time: midnight, Cluster: "whole", Host: "h", Node: "n", Origin: "appender", Source: "solr",
		Level: "ERROR", Logger: "a.b.Core", Thread: "qtp-1", Message: "é \"quoted\"\n", Stack: "a.Failure: no\n\tat b.C.d",
		Collection: "c", Shard: "s", Replica: "r", Core: "x", TraceID: "t", RID: "rid-1", Kind: "query", Path: "/select",
		Fingerprint: "q=?", Pattern: "p", Exception: "a.Failure", RootCause: "a.Cause", IsShard: true, Truncated: true,
		QTime: event.NumberOf(7), Hits: event.NumberOf(0), Status: event.NumberOf(500), PauseMS: event.NumberOf(1.5),
		Extra: []event.Field{event.TextField("tenant", "acme")},
	}
	write(t, writer, []event.Event{want})
	write(t, writer, []event.Event{want})
	for _, text := range []string{"", "tenant:acme", "exception:Failure qtime>5", "rid-1", "pause_ms>1.2 is_shard:true"} {
		page := must(reader.Search(t.Context(), search("cluster:whole "+text, 10)))
		expect(t, "a search for "+text, page, reading.Page{Events: []event.Event{want}})
	}
}

func TestPagesHaveEachEventOnceAcrossPartitions(t *testing.T) {
	writer, reader := open(t)
	// These straddle midnight. The imports lie among them, and three have the same time and number.
	zero := midnight.Add(-5 * time.Millisecond)
	twins := imported(slices.Repeat(numbered("paged", 12, 12, zero), 3))
	twins[1].ID, twins[2].ID = "twin", "triplet"
	tooOld := numbered("paged", 20, 20, time.Unix(0, 0))
	write(t, writer, numbered("paged", 1, 9, zero), imported(numbered("paged", 5, 5, zero)), twins, tooOld)

	var found []event.Event
	ids := map[string]bool{}
	for next := search("cluster:paged", 2); ; {
		page := must(reader.Search(t.Context(), next))
		for _, e := range page.Events {
			ids[e.ID] = true
		}
		found = append(found, page.Events...)
		if page.Next == "" {
			break
		}
		next.Cursor = page.Next
	}
	expect(t, "the order", seqsOf(found), []int64{12, 12, 12, 9, 8, 7, 6, 5, 5, 4, 3, 2, 1, 20})
	expect(t, "distinct events", len(ids), len(found))
	expect(t, "the first", seqsOf(must(reader.First(t.Context(), search("cluster:paged", 1)))), []int64{20})
	more, err := reader.Searcher().Search(t.Context(), "cluster:paged", timerange.Range{}, 13, func(*event.Event) error { return nil })
	check(t, err)
	expect(t, "whether there are more than 13", more, true)
	if _, err := reader.Search(t.Context(), reading.Search{Cursor: "nonsense"}); !errors.Is(err, reading.ErrBadCursor) {
		t.Errorf("a made-up cursor gave %v", err)
	}
}

func TestTheLinesAroundAnEventAreThoseOfItsNode(t *testing.T) {
	writer, reader := open(t)
	events := numbered("around", 1, 9, midnight.Add(-5*time.Millisecond))
	events[3].Node = "another"
	events[5].Time = events[4].Time
	write(t, writer, events)
	around := must(reader.Around(t.Context(), "around-5", midnight, 2))
	expect(t, "before, and after", [][]int64{seqsOf(around.Before), seqsOf(around.After)}, [][]int64{{2, 3}, {6, 7}})
	if _, err := reader.Around(t.Context(), "around-1", midnight, 2); !errors.Is(err, reading.ErrNoSuchEvent) {
		t.Errorf("an id with another time gave %v", err)
	}
}

func TestASlowRequestIsCountedOnce(t *testing.T) {
	writer, reader := open(t)
	// Request 1 has its slow line in 2. The slow line 3 has lost its request, and 4 was quick.
	events := numbered("slow", 1, 4, midnight)
	for i, qtime := range []float64{900, 900, 700, 3} {
		events[i].Kind, events[i].Thread, events[i].Core, events[i].QTime = "query", "t", "x", event.NumberOf(qtime)
	}
	for _, i := range []int{1, 2} {
		events[i].Level, events[i].Message = "WARN", "slow: path=/select"
	}
	write(t, writer, events)
	for text, want := range map[string]int64{"": 4, "kind:query": 3, "qtime>800": 1, "kind:query level:WARN": 2} {
		expect(t, "the count of "+text, must(reader.Count(t.Context(), search("cluster:slow "+text, 0))), want)
	}
	expect(t, "the values", must(reader.TopValues(t.Context(), search("cluster:slow", 5), []string{"kind", "level"}, "R")), reading.Values{
		Total: 4, Fields: map[string][]reading.Value{"kind": {{Value: "query", Count: 3}}, "level": {{Value: "WARN", Count: 2}}},
	})
	histogram := must(reader.Histogram(t.Context(), search("cluster:slow kind:query", 0)))
	expect(t, "the total and the repeats", []int64{histogram.Total, histogram.Repeats}, []int64{3, 1})
}

func TestAHistogramPutsEachEventInItsStep(t *testing.T) {
	writer, reader := open(t)
	events := numbered("bars", 1, 5, midnight.Add(-3*time.Millisecond))
	events[3].Level, events[4].Level = "ERROR", ""
	write(t, writer, events)
	// The short span is counted by a range facet, and the long one by slots.
	for _, reach := range []time.Duration{time.Minute, 12 * time.Hour} {
		around := search("cluster:bars", 0)
		around.Span = timerange.Range{Since: midnight.Add(-reach), Until: midnight.Add(reach)}
		histogram := must(reader.Histogram(t.Context(), around))
		at := reach.Milliseconds() / histogram.StepMS
		got := map[string][]int64{}
		for level, counts := range histogram.Levels {
			got[level] = counts[at-1 : at+1]
		}
		want := map[string][]int64{"INFO": {2, 1}, "ERROR": {0, 1}, "": {0, 1}}
		expect(t, fmt.Sprint("the steps beside midnight, within ", reach), got, want)
		expect(t, "the total", histogram.Total, 5)
	}
}

func TestNewPatternsComeFirst(t *testing.T) {
	writer, reader := open(t)
	events := numbered("patterned", 1, 4, midnight.Add(-2*time.Millisecond))
	for i, pattern := range []string{"usual, as ever", "usual, as ever", "usual, as ever", "unheard of"} {
		events[i].Pattern = pattern
	}
	write(t, writer, events)
	today := search("cluster:patterned", 10)
	today.Span.Since = midnight
	expect(t, "the patterns", must(reader.Patterns(t.Context(), today)).Patterns, []reading.Pattern{
		{Field: "pattern", Text: "unheard of", Level: "INFO", Count: 1, Since: events[3].Time, Until: events[3].Time, New: true},
		{Field: "pattern", Text: "usual, as ever", Level: "INFO", Count: 2, Since: events[1].Time, Until: events[2].Time},
	})
}

func TestASampleIsSpreadEvenly(t *testing.T) {
	writer, reader := open(t)
	write(t, writer, numbered("sampled", 1, 30, midnight))
	events, total, err := reader.Sample(t.Context(), search("cluster:sampled", 5))
	check(t, err)
	expect(t, "the total, and the numbers", append([]int64{total}, seqsOf(events)...), []int64{30, 7, 14, 21, 28})
}

func TestATailPassesOnEachArrivalOnce(t *testing.T) {
	writer, reader := open(t)
	tail := reader.Tail(search("cluster:tailed", 0).Query, time.Now())
	poll := func(limit int64) (seqs []int64, skipped int64) {
		left := must(tail.Poll(t.Context(), limit, func(events []event.Event) error {
			seqs = append(seqs, seqsOf(events)...)
			return nil
		}))
		return seqs, left.Count
	}
	write(t, writer, numbered("tailed", 5, 6, midnight))
	seqs, _ := poll(0)
	expect(t, "the first poll", seqs, []int64{5, 6})
	// One is late, and one is a redelivery.
	write(t, writer, numbered("tailed", 4, 5, midnight))
	seqs, _ = poll(0)
	expect(t, "the second poll", seqs, []int64{4})
	write(t, writer, numbered("tailed", 7, 16, midnight))
	seqs, skipped := poll(3)
	expect(t, "a poll with a limit, and its skipped", append(seqs, skipped), []int64{14, 15, 16, 7})
}

func TestADocumentThatSolrRefusesSpoilsNoOther(t *testing.T) {
	writer, reader := open(t)
	events := numbered("refused", 1, 7, midnight)
	events[4].Logger = strings.Repeat("x", 40_000)
	expect(t, "written", write(t, writer, events), writing.Written{Accepted: 6, Rejected: 1})
	counts := nodeOf(t, writer, "refused", timerange.Range{}, time.Now()).Counts
	expect(t, "the ledger", counts, ledger.Counts{Produced: 7, Indexed: 6, Rejected: 1})

	listed := must(reader.ListRejects(t.Context(), 0, 10))
	if listed.Total != 1 || listed.Rejects[0].Via != "test" || listed.Rejects[0].Body != nil {
		t.Fatalf("the rejects are %+v", listed)
	}
	id := listed.Rejects[0].ID
	expect(t, "the body", must(reader.Reject(t.Context(), id)).Body, must(events[4].MarshalJSON()))
	check(t, writer.ForgetReject(t.Context(), id))
	if _, err := reader.Reject(t.Context(), id); !errors.Is(err, reading.ErrNoSuchReject) {
		t.Errorf("a forgotten reject gave %v", err)
	}
}

func TestAnEventThatChangesItsPartitionLeavesNoCopy(t *testing.T) {
	writer, reader := open(t)
	// Yesterday, the events of tomorrow go to the overflow, and the imports to a partition of that day.
	batch := &writing.Batch{Events: slices.Concat(
		numbered("moved", 1, 2, midnight.Add(store.Day)), imported(numbered("moved", 3, 5, midnight)),
	)}
	expect(t, "yesterday", writeAt(t, writer, batch, midnight.Add(-time.Second)), writing.Written{Accepted: 5})
	expect(t, "today", writeAt(t, writer, batch, midnight), writing.Written{Accepted: 5, Known: 3})
	expect(t, "the count", must(reader.Count(t.Context(), search("cluster:moved", 0))), 5)
}

func TestOnlyWhatANodeShippedIsOfferedToAnImport(t *testing.T) {
	writer, reader := open(t)
	zero := midnight.Add(time.Second)
	write(t, writer, numbered("shipped", 1, 2, zero), imported(numbered("shipped", 3, 3, zero)))
	var ids []string
	for _, e := range must(reader.Shipped(t.Context(), reading.MomentsOf(numbered("file", 2, 4, zero)))) {
		ids = append(ids, e.ID)
	}
	expect(t, "the copies", ids, []string{"shipped-2"})
}

func TestTheLedgerNamesAGapUntilAnImportFillsIt(t *testing.T) {
	writer, _ := open(t)
	zero := midnight.Add(-time.Hour)
	write(t, writer, numbered("holed", 1, 10, zero), numbered("holed", 14, 20, zero))
	beat := event.Heartbeat{
		Stream: "holed", Time: zero.Add(time.Second), Cluster: "holed", Node: "n", State: event.Running,
		LastSeq: 30, SentSeq: 22, Shed: event.Ranges{{First: 21, Last: 22}},
	}
	heard := time.Now()
	check(t, ledger.New(writer.Store).Record(t.Context(), ledger.Update{Heartbeats: []event.Heartbeat{beat}}, heard))
	at := func(ms time.Duration) time.Time { return zero.Add(ms * time.Millisecond) }

	node := nodeOf(t, writer, "holed", timerange.Range{}, heard)
	expect(t, "the counts", node.Counts, ledger.Counts{Produced: 30, Indexed: 17, Shed: 2, Pending: 8, Missing: 3})
	expect(t, "the gaps", node.Streams[0].Gaps, []ledger.Gap{{FirstSeq: 11, LastSeq: 13, Count: 3, After: at(10), Before: at(14)}})
	expect(t, "the state", node.State, ledger.Running)

	node = nodeOf(t, writer, "holed", timerange.Range{Since: at(5), Until: at(12)}, heard.Add(ledger.SilentAfter))
	expect(t, "a span that ends in the gap", node.Counts, ledger.Counts{Produced: 9, Indexed: 6, Missing: 3})
	expect(t, "the state later", node.State, ledger.Silent)

	write(t, writer, imported(numbered("holed", 11, 13, zero)), imported(numbered("holed", 21, 22, zero)))
	node = nodeOf(t, writer, "holed", timerange.Range{}, heard)
	expect(t, "after an import", node.Counts, ledger.Counts{Produced: 30, Indexed: 22, Filled: 5, Pending: 8})
}

func TestAnExpiredDayIsNotLoss(t *testing.T) {
	writer, reader := open(t)
	old := midnight.AddDate(0, 0, -20)
	// Number 4 never came, which retention must not hide.
	write(t, writer, numbered("aging", 1, 3, old), numbered("aging", 5, 6, old), numbered("aging", 7, 8, midnight))
	config := must(sharedStore())
	config.RetentionDays = 10
	strict := must(writing.NewWriter(config))
	deleted, usage, err := retention.Expire(t.Context(), strict, time.Now())
	check(t, err)
	day := store.Partition{Family: store.Logs, Day: old}
	expect(t, "deleted", deleted, []retention.Expiry{{Partition: day, Reason: "it is older than store.retention_days, 10"}})
	expect(t, "whether something is left", usage.Total() > 0, true)
	counts := nodeOf(t, strict, "aging", timerange.Range{}, time.Now()).Counts
	expect(t, "the ledger", counts, ledger.Counts{Produced: 8, Indexed: 2, Expired: 5, Missing: 1})
	expect(t, "notices", must(reader.Count(t.Context(), search(`kind:retention "`+day.Name()+` with its 5 documents"`, 0))), 1)
}

func TestWritesGoOnBesideACollectionThatIsSetAside(t *testing.T) {
	writer, _ := open(t)
	day := store.Partition{Family: store.Logs, Day: midnight.AddDate(0, 0, -5)}
	quarantine := retention.Quarantine{Writer: writer}
	stored := func() []int64 {
		_, reader := open(t)
		return seqsOf(must(reader.Search(t.Context(), search("cluster:aside", 10))).Events)
	}
	write(t, writer, numbered("aside", 1, 1, day.Day))
	if err := quarantine.Delete(t.Context(), day.Name()); !errors.Is(err, retention.ErrNotDamaged) {
		t.Errorf("deleting a collection that is in use gave %v", err)
	}
	check(t, quarantine.SetAside(t.Context(), day.Name()))
	expect(t, "the list", must(quarantine.List(t.Context())), []store.Damaged{{Part: day.Name(), SetAside: true}})
	write(t, writer, numbered("aside", 2, 2, day.Day))
	expect(t, "while it is aside", stored(), []int64{2})
	check(t, quarantine.PutBack(t.Context(), day.Name()))
	expect(t, "when it is back", stored(), []int64{2, 1})
}

func TestTheFirstWriteAfterTheLedgerAndTheRejectsGoOutOfUseSucceeds(t *testing.T) {
	writer, reader := open(t)
	for _, name := range []string{store.LedgerCollection, store.RejectedCollection} {
		// Quarantine.SetAside would create the next generation itself, which damage does not.
		check(t, writer.Store.Solr.MarkCollection(t.Context(), name, store.SetAsideMark))
		defer func() { check(t, writer.Store.Solr.MarkCollection(t.Context(), name, "")) }()
	}
	must(writer.Store.ReadLayout(t.Context()))
	events := numbered("replaced", 1, 2, midnight)
	events[1].Logger = strings.Repeat("x", 40_000)
	expect(t, "written", write(t, writer, events), writing.Written{Accepted: 1, Rejected: 1})
	check(t, writer.ForgetReject(t.Context(), must(reader.ListRejects(t.Context(), 0, 1)).Rejects[0].ID))
}
