package ledger

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"helioscope/pipelines/event"
	"helioscope/platform/timerange"
)

func TestAGapClosesOnlyWhenAllThatItsHoleLackedIsImported(t *testing.T) {
	one := func(first, last int64) event.Ranges { return event.Ranges{{First: first, Last: last}} }
	for imported, want := range map[int64]string{
		0:  "indexed 100, filled 0, shed 3, missing 5 in [16-20:5]",
		4:  "indexed 102, filled 2, shed 1, missing 5 in [16-20:5]",
		9:  "indexed 107, filled 7, shed 0, missing 1 in [16-20:1]",
		10: "indexed 108, filled 8, shed 0, missing 0 in []",
		50: "indexed 108, filled 8, shed 0, missing 0 in []",
	} {
		a := account{Counts: Counts{Indexed: 100, Shed: 3, Missing: 5}, dropped: one(11, 12), shed: one(13, 15), missing: one(16, 20)}
		var gaps []string
		for _, gap := range a.fillHole(event.Range{First: 11, Last: 20}, imported) {
			gaps = append(gaps, fmt.Sprintf("%d-%d:%d", gap.FirstSeq, gap.LastSeq, gap.Count))
		}
		got := fmt.Sprintf("indexed %d, filled %d, shed %d, missing %d in %v", a.Indexed, a.Filled, a.Shed, a.Missing, gaps)
		if got != want {
			t.Errorf("with %d imported: got %s, want %s", imported, got, want)
		}
	}
}

func TestHolesThatOverlapInTimeAreJoined(t *testing.T) {
	var holes []hole
	for i, seconds := range [][2]int64{{10, 20}, {19, 30}, {40, 50}, {60, 70}, {45, 80}} {
		span := timerange.Range{Since: time.Unix(seconds[0], 0), Until: time.Unix(seconds[1], 0)}
		holes = addHole(holes, hole{span, event.Range{First: int64(10 * i), Last: int64(10*i + 1)}})
	}
	got := ""
	for _, h := range holes {
		got += fmt.Sprintf("%d-%d:%v ", h.Since.Unix(), h.Until.Unix(), h.numbers)
	}
	want := "10-30:{0 11} 40-80:{20 41} "
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestARetirementIsOfTheRunsBeforeIt(t *testing.T) {
	at := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	before, after := at.Add(-time.Minute), at.Add(time.Minute)
	node := Producer{Cluster: "shop", Host: "h", Node: "n"}
	for name, c := range map[string]struct {
		of          Producer
		heard, beat time.Time
		want        bool
	}{
		"the node":                     {node, before, before, true},
		"its cluster":                  {Producer{Cluster: "shop"}, before, before, true},
		"another cluster":              {Producer{Cluster: "blog"}, before, before, false},
		"another node":                 {Producer{Cluster: "shop", Host: "h", Node: "m"}, before, before, false},
		"a node heard from a backlog":  {node, after, before, true},
		"a node whose clock was ahead": {node, before, after, true},
		"a node that came back":        {node, after, after, false},
	} {
		r := run{Producer: node, Heard: c.heard, Beats: timerange.Range{Until: c.beat}}
		got := isRetired(r, []entry{{Producer: c.of, Time: at}})
		if got != c.want {
			t.Errorf("a retirement of %s: got %v", name, got)
		}
	}
}

func TestWhichNodesCanBeRetired(t *testing.T) {
	node := func(cluster, name string, state State) Node {
		return Node{Producer: Producer{Cluster: cluster, Node: name}, State: state}
	}
	report := Report{Nodes: []Node{
		node("shop", "a", Silent), node("shop", "b", Running), node("shop", "c", Silent), node("blog", "c", Silent),
	}}
	for asked, want := range map[string]string{
		"/a a": "shop/a ", "shop/": "shop/a shop/c ", "blog/c": "blog/c ",
		"/c": "give --cluster", "/a b": "was heard from", "/z": "has no node", "blog/a": "has no node", "none/": "has no cluster",
	} {
		cluster, names, _ := strings.Cut(asked, "/")
		nodes, err := report.Retirable(cluster, strings.Fields(names))
		got := ""
		for _, n := range nodes {
			got += n.Cluster + "/" + n.Node + " "
		}
		if got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %q, %v; want %q", asked, got, err, want)
		}
	}
}
