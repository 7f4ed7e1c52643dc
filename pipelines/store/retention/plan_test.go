package retention

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"helioscope/pipelines/store"
	"helioscope/platform/solrapi"
)

func TestPlanExpiries(t *testing.T) {
	now := time.Date(2026, 3, 10, 0, 0, 1, 0, time.UTC)
	march := func(date int) time.Time { return time.Date(2026, 3, date, 0, 0, 0, 0, time.UTC) }
	usage := Usage{{Family: store.Logs}: 10, {Family: store.Metrics, Day: march(6)}: 10}
	for _, date := range []int{6, 7, 9, 10, 11} {
		usage[store.Partition{Family: store.Logs, Day: march(date)}] = 10
	}
	for _, date := range []int{8, 9} {
		usage[store.Partition{Family: store.Logs, Day: march(date), Import: true}] = 10
	}
	for _, c := range []struct {
		days    int
		maxSize uint64
		want    string
	}{
		{4, 90, ""},
		{3, 90, "logs_20260306 metrics_20260306"},
		{30, 89, "logs_20260306"},
		{3, 60, "logs_20260306 metrics_20260306 logs_20260307"},
		{30, 40, "logs_20260306 metrics_20260306 logs_20260307 logs_import_20260308 logs_20260309"},
		// An import that may be two seconds old stays, as do today and tomorrow.
		{30, 1, "logs_overflow logs_20260306 metrics_20260306 logs_20260307 logs_import_20260308 logs_20260309"},
	} {
		var got []string
		for _, expiry := range (policy{now, c.days, c.maxSize}).plan(usage) {
			got = append(got, expiry.Partition.Name())
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%d days and %d bytes: got %v, want %s", c.days, c.maxSize, got, c.want)
		}
	}
}

func TestTheLedgerAndTheRejectsCountTowardsTheSize(t *testing.T) {
	now := time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)
	yesterday := store.Partition{Family: store.Logs, Day: store.DayOf(now).Add(-store.Day)}
	for _, c := range []struct {
		ledger, rejects uint64
		want            string
	}{
		{20, 20, "[]"},
		{50, 20, "[logs_20260309]"},
		// A flood of rejects goes before any day does.
		{20, 50, "[helio_rejected]"},
	} {
		var got []string
		usage := Usage{{Family: store.Ledger}: c.ledger, {Family: store.Rejected}: c.rejects, yesterday: 60}
		for _, expiry := range (policy{now, 30, 100}).plan(usage) {
			got = append(got, expiry.Partition.Name())
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestACollectionThatIsOutOfUseExpiresByAgeAlone(t *testing.T) {
	aside := solrapi.Collection{ConfigName: "helio_logs_v1", Mark: store.SetAsideMark}
	replica := solrapi.Replica{NodeName: "n", State: "down", Leader: "true", LoadFailure: "Error opening new searcher"}
	shard := solrapi.Shard{State: "active", Replicas: map[string]solrapi.Replica{"r": replica}}
	damaged := solrapi.Collection{ConfigName: "helio_logs_v1", Shards: map[string]solrapi.Shard{"shard1": shard}}
	l := store.Layout{State: solrapi.State{LiveNodes: []string{"n"}, Collections: map[string]solrapi.Collection{
		"logs_20260304": aside, "logs_20260305": damaged, "logs_20260306": damaged, "logs_overflow": aside,
	}}}
	var got []string
	for _, expiry := range (policy{now: time.Date(2026, 3, 10, 1, 0, 0, 0, time.UTC), days: 3}).outdated(l) {
		got = append(got, expiry.Partition.Name())
	}
	if fmt.Sprint(got) != "[logs_20260304 logs_20260305]" {
		t.Errorf("got %v", got)
	}
}
