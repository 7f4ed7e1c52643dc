package store

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"helioscope/platform/solrapi"
	"helioscope/platform/timerange"
)

// layoutWith has collections that are all in their alias. A name may be followed by " damaged", " aside" or " down".
func layoutWith(described ...string) Layout {
	l := Layout{solrapi.State{LiveNodes: []string{"n"}, Collections: map[string]solrapi.Collection{}, Aliases: map[string]string{}}}
	for _, description := range described {
		name, state, _ := strings.Cut(description, " ")
		family, _, _ := strings.Cut(strings.TrimPrefix(name, "helio_"), "_")
		replica := solrapi.Replica{NodeName: "n", State: "down", Leader: "true"}
		collection := solrapi.Collection{ConfigName: Family(family).configSet()}
		switch state {
		case "":
			replica.State = "active"
		case "damaged":
			replica.LoadFailure = "Error opening new searcher"
		case "aside":
			collection.Mark = SetAsideMark
		}
		collection.Shards = map[string]solrapi.Shard{"shard1": {State: "active", Replicas: map[string]solrapi.Replica{"r": replica}}}
		l.Collections[name] = collection
		l.Aliases[family] += name + ","
	}
	return l
}

func TestWritesGoToTheLatestGenerationThatIsNotDamaged(t *testing.T) {
	first := Partition{Family: Logs, Day: time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)}
	for _, c := range []struct {
		collections []string
		want        string
	}{
		{nil, "logs_20260301"},
		{[]string{"logs_20260301 down"}, "logs_20260301"},
		{[]string{"logs_20260301 damaged"}, "logs_20260301_1"},
		{[]string{"logs_20260301 aside", "logs_20260301_1 damaged"}, "logs_20260301_2"},
		// A redelivery must find its first copy, so writes do not go back to a part that was mended or deleted.
		{[]string{"logs_20260301", "logs_20260301_1"}, "logs_20260301_1"},
		{[]string{"logs_20260301_2"}, "logs_20260301_2"},
		{[]string{"logs_20260301_01 damaged", "logs_20260302 damaged"}, "logs_20260301"},
	} {
		got := layoutWith(c.collections...).InUse(first).Name()
		if got != c.want {
			t.Errorf("with %q: got %s, want %s", c.collections, got, c.want)
		}
	}
	got := layoutWith("helio_ledger damaged").resolve(LedgerCollection)
	if got != "helio_ledger_1" {
		t.Errorf("the ledger is written to %s", got)
	}
}

func TestAReadLeavesOutADamagedPartOnlyForACallerWhoWillSaySo(t *testing.T) {
	s := &Client{
		layout:     layoutWith("logs_20260301 damaged", "logs_20260301_1", "logs_20260302", "logs_overflow aside"),
		layoutRead: time.Now().Add(time.Hour),
	}
	_, err := s.Readable(t.Context(), Logs, timerange.Range{})
	if err == nil || !strings.Contains(err.Error(), "helio logs damaged logs_20260301 --set-aside") {
		t.Errorf("a caller who cannot say so got the error %v", err)
	}
	read := func(ctx context.Context, span timerange.Range) string {
		ctx = AllowUnread(ctx)
		partitions, err := s.Readable(ctx, Logs, span)
		return fmt.Sprint(partitions.Names(), UnreadParts(ctx), err)
	}
	got := read(t.Context(), timerange.Range{})
	if got != "[logs_20260301_1 logs_20260302] [logs_20260301] <nil>" {
		t.Errorf("all time: %s", got)
	}
	got = read(t.Context(), timerange.Range{Since: march(2, 0)})
	if got != "[logs_20260302] [] <nil>" {
		t.Errorf("after the damaged day: %s", got)
	}
}
