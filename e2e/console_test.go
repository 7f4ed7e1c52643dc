//go:build e2e

package e2e

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"helioscope/e2e/stack"
	"helioscope/meta-node/api"
	"helioscope/pipelines/event"
	"helioscope/platform/timerange"
)

func askConsole[Reply any](t *testing.T, route string, params url.Values) (reply Reply) {
	t.Helper()
	status, body := stack.Get(t, demo.URL("console")+"/api/v1/"+route, params)
	check(t, stack.Equal(body, status, http.StatusOK), json.Unmarshal([]byte(body), &reply))
	return reply
}

func TestLinesAroundAnEventAreItsNodesInOrder(t *testing.T) {
	needsOnlyTheMetaNode(t)
	// Half of them share a millisecond, and the rest lie past midnight, in another collection.
	midnight := time.Now().UTC().Truncate(24 * time.Hour)
	events := stack.Numbered("around", 1, 12, midnight.Add(-6*time.Millisecond))
	for i := range 6 {
		events[i].Time = events[5].Time
	}
	neighbours := stack.Numbered("neighbour", 1, 12, events[0].Time)
	demo.Publish(t, stack.Message(events...), stack.Message(neighbours...))
	demo.AwaitCount(t, "cluster:around OR cluster:neighbour", 24)
	lines := askConsole[struct {
		Before, After []event.Event
		Event         event.Event
	}](t, "logs/around", url.Values{"id": {events[4].ID}, "at": {events[4].Time.Format(timerange.Layout)}, "limit": {"3"}})
	shown := slices.Concat(lines.Before, []event.Event{lines.Event}, lines.After)
	check(t, stack.Equal("the lines", fmt.Sprint(stack.IDs(shown)), fmt.Sprint(stack.IDs(events[1:8]))))
}

func TestAPatternIsNewOnlyIfItWasNotThereBefore(t *testing.T) {
	needsOnlyTheMetaNode(t)
	earlier := stack.Numbered("patterned", 1, 1, time.Now().Add(-5*time.Hour))
	events := slices.Concat(earlier, stack.Numbered("patterned", 2, 6, time.Now().Add(-time.Minute)))
	events[4].Message, events[5].Message = "disk 1 is gone", "disk 22 is gone"
	demo.Publish(t, stack.Message(events...))
	demo.AwaitCount(t, "cluster:patterned", 6)
	found := map[int64]bool{}
	for _, p := range askConsole[api.Patterns](t, "logs/patterns", url.Values{"q": {"cluster:patterned"}, "since": {"1h"}}).Patterns {
		found[p.Count] = p.New
	}
	check(t, stack.Equal("whether a pattern of that count is new", fmt.Sprint(found), "map[2:true 3:false]"))
}

func TestExportsAreWholeAndFormulasStayText(t *testing.T) {
	needsOnlyTheMetaNode(t)
	events := stack.Numbered("exported", 1, 2500, time.Now().Add(-time.Minute))
	events[2499].Message = "=cmd|' /C calc'!A0,\"x\"\nsecond line"
	demo.Publish(t, stack.Message(events...))
	demo.AwaitCount(t, "cluster:exported", len(events))
	export := func(format string) string {
		_, body := stack.Get(t, demo.URL("console")+"/api/v1/logs/export", url.Values{"q": {"cluster:exported"}, "format": {format}})
		return body
	}
	check(t, stack.Equal("the lines of NDJSON", strings.Count(export("ndjson"), "\n"), len(events)))
	for _, sheet := range []string{export("csv"), demo.Helio(t, "logs", "search", "cluster:exported", "--csv", "--limit", "5000").Stdout} {
		rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(sheet, "\ufeff"))).ReadAll()
		check(t, err, stack.Equal("the rows", len(rows), len(events)+1))
		check(t, stack.Equal("the formula", rows[1][slices.Index(rows[0], "message")], "'"+events[2499].Message))
	}
}
