//go:build e2e

package e2e

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"helioscope/e2e/stack"
	"helioscope/pipelines/event"
	"helioscope/pipelines/store"
	"helioscope/platform/timerange"
)

func askConsole[Reply any](t *testing.T, route string, params url.Values) (reply Reply) {
	t.Helper()
	status, body := get(t, meta.Member("console").URL()+"/api/v1/"+route, params)
	check(t, errors.Join(equal(body, status, http.StatusOK), json.Unmarshal([]byte(body), &reply)))
	return reply
}

func idsOf(events []event.Event) (ids []string) {
	for _, e := range events {
		ids = append(ids, e.ID)
	}
	return ids
}

func TestTailShowsEachEventOnceHoweverLateAndAcrossARestart(t *testing.T) {
	printed := filepath.Join(t.TempDir(), "tail")
	file, err := os.Create(printed)
	check(t, err)
	defer file.Close()
	var want []string
	send := func(first, last int64, age time.Duration) {
		events := numbered("tailed", first, last, time.Now().Add(-age))
		want = append(want, idsOf(events)...)
		publish(t, stack.Message(events...))
	}
	hasAll := func() error {
		content, _ := os.ReadFile(printed)
		var got []string
		for line := range strings.Lines(string(content)) {
			var e struct{ ID string }
			_ = json.Unmarshal([]byte(line), &e)
			got = append(got, e.ID)
		}
		slices.Sort(got)
		if !slices.Equal(got, want) {
			return fmt.Errorf("the tail has %d lines, which are not the %d events", len(got), len(want))
		}
		return nil
	}

	send(1, 3, 0)
	awaitCount(t, "cluster:tailed", 3)
	ctx, stop := context.WithCancel(t.Context())
	tail := home.Command(ctx, "logs", "tail", "--json", "cluster:tailed")
	tail.Stdout = file
	check(t, tail.Start())
	defer func() { stop(); _ = tail.Wait() }()
	await(t, hasAll)

	send(4, 1500, 0)
	send(1501, 1510, 3*time.Hour)
	send(1511, 1520, 72*time.Hour)
	await(t, hasAll)

	check(t, home.StopMember("meta", "console"))
	send(1521, 1530, 48*time.Hour)
	publish(t, stack.Message(numbered("tailed", 1, 3, time.Now())...))
	helio(t, "start", "meta")
	send(1531, 1531, 0)
	await(t, hasAll)
}

func TestLinesAroundAnEventAreItsNodesInOrder(t *testing.T) {
	// Half of them share a millisecond, and the rest lie past midnight, in another collection.
	midnight := time.Now().UTC().Truncate(24 * time.Hour)
	events := numbered("around", 1, 12, midnight.Add(-6*time.Millisecond))
	for i := range 6 {
		events[i].Time = events[5].Time
	}
	neighbours := numbered("neighbour", 1, 12, events[0].Time)
	publish(t, stack.Message(events...), stack.Message(neighbours...))
	awaitCount(t, "cluster:around OR cluster:neighbour", 24)
	lines := askConsole[struct {
		Before, After []event.Event
		Event         event.Event
	}](t, "logs/around", url.Values{"id": {events[4].ID}, "at": {events[4].Time.Format(timerange.Layout)}, "limit": {"3"}})
	check(t, equal("the lines", fmt.Sprint(idsOf(slices.Concat(lines.Before, []event.Event{lines.Event}, lines.After))), fmt.Sprint(idsOf(events[1:8]))))
}

func TestAPatternIsNewOnlyIfItWasNotThereBefore(t *testing.T) {
	events := append(numbered("patterned", 1, 1, time.Now().Add(-5*time.Hour)), numbered("patterned", 2, 6, time.Now().Add(-time.Minute))...)
	events[4].Message, events[5].Message = "disk 1 is gone", "disk 22 is gone"
	publish(t, stack.Message(events...))
	awaitCount(t, "cluster:patterned", 6)
	found := map[int64]bool{}
	for _, p := range askConsole[struct{ Patterns []store.Pattern }](t, "logs/patterns", url.Values{"q": {"cluster:patterned"}, "since": {"1h"}}).Patterns {
		found[p.Count] = p.New
	}
	check(t, equal("whether a pattern of that count is new", fmt.Sprint(found), "map[2:true 3:false]"))
}

func TestExportsAreWholeAndFormulasStayText(t *testing.T) {
	events := numbered("exported", 1, 2500, time.Now().Add(-time.Minute))
	events[2499].Message = "=cmd|' /C calc'!A0,\"x\"\nsecond line"
	publish(t, stack.Message(events...))
	awaitCount(t, "cluster:exported", len(events))
	export := func(format string) string {
		_, body := get(t, meta.Member("console").URL()+"/api/v1/logs/export", url.Values{"q": {"cluster:exported"}, "format": {format}})
		return body
	}
	check(t, equal("the lines of NDJSON", strings.Count(export("ndjson"), "\n"), len(events)))
	for _, sheet := range []string{export("csv"), helio(t, "logs", "search", "cluster:exported", "--csv", "--limit", "5000").Stdout} {
		rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(sheet, "\ufeff"))).ReadAll()
		check(t, errors.Join(err, equal("the rows", len(rows), len(events)+1)))
		check(t, equal("the formula", rows[1][slices.Index(rows[0], "message")], "'"+events[2499].Message))
	}
}

func TestLinesPastedFromSolrsOwnFileFindTheirEvents(t *testing.T) {
	_, _ = get(t, demo.Member("solr-1").URL()+"/solr/products/select", url.Values{"q": {`name_t:(dunnart AND [1 TO "x/y"`}, "fq": {"{!tag=a}-id:*"}})
	awaitCount(t, "dunnart level:ERROR", 1)
	var pasted []string
	await(t, func() error {
		written, err := os.ReadFile(home.MemberPath("demo", "solr-1", "logs/solr.log"))
		pasted = nil
		for line := range strings.Lines(string(written)) {
			logger := strings.Index(line, " o.a.s.")
			if logger > 0 && strings.Contains(line, "dunnart") {
				pasted = append(pasted, line, line[logger:])
			}
		}
		return errors.Join(err, equal("whether the file has the error and the request", len(pasted) >= 4, true))
	})
	for _, line := range pasted {
		await(t, func() error {
			events, err := search(line)
			return errors.Join(err, equal("whether this is found: "+line, len(events) > 0 && len(events) < 3, true))
		})
	}
}

func TestSolrStopsWorkOnASearchWhoseClientHasLeft(t *testing.T) {
	publish(t, stack.Message(numbered("costly", 1, 3000, time.Now())...))
	publish(t, stack.Message(numbered("cheap", 1, 1, time.Now().AddDate(0, 0, -1))...))
	awaitCount(t, "cluster:costly OR cluster:cheap", 3001)
	day := func(offset int) string { return "logs_" + time.Now().UTC().AddDate(0, 0, offset).Format("20060102") }
	t.Run("on one core", func(t *testing.T) { leaveACostlySearch(t, day(0)) })
	t.Run("across days", func(t *testing.T) { leaveACostlySearch(t, day(0), day(-1)) })
}

func leaveACostlySearch(t *testing.T, collections ...string) {
	people, err := store.OpenForPeople(store.Config{URLs: []string{meta.Member("store").URL() + "/solr"}})
	check(t, err)
	isWorking := func(want bool) func() error {
		return func() error {
			// This frame is there for the whole search. Those above it come and go.
			status, threads := get(t, meta.Member("store").URL()+"/solr/admin/info/threads", nil)
			return errors.Join(equal("status", status, http.StatusOK),
				equal("whether Solr works on the query", strings.Contains(threads, "FunctionRangeCollector.collect"), want))
		}
	}
	// No query of the language is slow on so few events. This one would take over ten minutes, and has no time limit.
	long := strings.Repeat("ab", 6_000)
	params := url.Values{
		"q": {"cluster:costly"}, "collection": {strings.Join(collections, ",")},
		"fq": {fmt.Sprintf(`{!frange cache=false cost=200 l=0}strdist(concat(cluster,"%s"),"x%[1]s",edit)`, long)},
	}
	if len(collections) == 1 {
		params.Del("collection")
	}
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	ended := make(chan error)
	go func() {
		ended <- people.WithinLimits(ctx, collections, params, func(ctx context.Context) error {
			params.Del("timeAllowed")
			return storeClient().Select(ctx, collections[len(collections)-1], params, new(struct{}))
		})
	}()
	await(t, isWorking(true))
	leave()
	check(t, equal("whether the search was cancelled", errors.Is(<-ended, context.Canceled), true))
	await(t, isWorking(false))
}
