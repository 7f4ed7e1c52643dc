package trace

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"helioscope/pipelines/enrich"
	"helioscope/pipelines/event"
)

var start = time.Date(2026, 1, 31, 9, 0, 0, 0, time.UTC)

func line(millis int, shard, message string) event.Event {
	e := event.Event{Time: start.Add(time.Duration(millis) * time.Millisecond), Node: "node-" + shard, Shard: shard, TraceID: "r",
		Message: message}
	enrich.Apply(&e)
	return e
}

func toShard(millis int, shard string, purpose, began, qtime int) event.Event {
	return line(millis, shard, fmt.Sprintf("path=/select params={q=a&shards.purpose=%d&NOW=%d&isShard=true} status=0 QTime=%d", purpose,
		start.UnixMilli()+int64(began), qtime))
}

func TestRequestsThatShareAnIDStayApart(t *testing.T) {
	report := Build("r", []event.Event{
		// Two at once, and the second shard's clock is 10 s ahead.
		toShard(30, "s1", 16388, 0, 20), toShard(10_400, "s2", 16388, 0, 390), toShard(420, "s1", 64, 0, 5),
		line(430, "s1", "path=/select params={q=a} status=0 QTime=430"),
		line(430, "s1", "slow: path=/select params={q=a} status=0 QTime=430"),
		toShard(120, "s1", 20, 100, 10), line(900, "s2", "path=/select params={} status=0 QTime=800"),
		// After a restart, with no line of the node that took it.
		toShard(600_050, "s1", 4, 600_000, 40), toShard(600_070, "s1", 64, 600_000, 5), line(600_060, "s1", "something failed"),
	})
	var got []string
	for _, r := range report.Requests {
		got = append(got, fmt.Sprint(r.Fingerprint, ", ", len(r.Steps), len(r.Events), ": ", r.Verdict))
	}
	want := `/select q=?, 3 0: The slowest was s2 on node-s2, in the phase "top ids": 390 of 430 ms.
/select q=?, 1 0: 790 of 800 ms went by outside the logged shard requests: on node-s2, on the network, ` +
		`or on a node whose log is missing. The slowest was s1 on node-s1, in the phase "top ids + facets": 10 ms.
/select q=?, 2 1: The line of the node that took it is missing. The slowest was s1 on node-s1, in the phase "top ids": 40 ms.`
	if strings.Join(got, "\n") != want {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestAnUpdateIsFollowedToItsReplicas(t *testing.T) {
	r := Build("r", []event.Event{
		line(80, "s3", "path=/update params={update.distrib=FROMLEADER}{add=[1]} 0 70"),
		line(90, "s2", "path=/update params={update.distrib=TOLEADER}{add=[1]} 0 85"),
		line(100, "s1", "path=/update params={}{add=[1]} 0 100"),
	}).Requests[0]
	got := fmt.Sprint(r.Steps[0].Phase, ", ", r.Steps[1].Phase, ", ", r.OutsideMS)
	if got != "to the leader, to a replica, 15" {
		t.Errorf("got %s", got)
	}
}
