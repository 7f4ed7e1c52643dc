package parse

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func idsOf(t rapid.TB, options Options, lines ...string) []string {
	events, _, err := readFrom(strings.NewReader(strings.Join(lines, "\n")), options)
	if err != nil {
		t.Fatal(err)
	}
	var ids []string
	for _, e := range events {
		ids = append(ids, e.ID)
	}
	return ids
}

func numberedLines(count int) []string {
	var lines []string
	for i := range count {
		lines = append(lines, fmt.Sprintf("2026-12-25 08:59:22.%03d INFO  (main) [] a.B message", i))
	}
	return lines
}

func distinct(ids ...[]string) int {
	return len(slices.Compact(slices.Sorted(slices.Values(slices.Concat(ids...)))))
}

func TestIDsSurviveGrowthAndRenaming(t *testing.T) {
	lines := numberedLines(2 * identifyingEvents)
	whole := idsOf(t, Options{File: "solr.log.1", Zone: time.FixedZone("", 3600)}, lines...)
	rapid.Check(t, func(t *rapid.T) {
		count := rapid.IntRange(0, len(lines)).Draw(t, "lines")
		got := idsOf(t, Options{File: "solr.log"}, lines[:count]...)
		if !slices.Equal(got, whole[:count]) {
			t.Fatalf("got %q, want %q", got, whole[:count])
		}
	})
	lines[len(lines)-1] = strings.TrimSuffix(lines[len(lines)-1], "sage")
	got := idsOf(t, Options{}, lines...)
	if !slices.Equal(got, whole) {
		t.Errorf("a copy that ends in half a line has other ids: %q", got)
	}
}

func TestIDsDiffer(t *testing.T) {
	lines := numberedLines(60)
	for name, c := range map[string]struct {
		a, b []string
		want int
	}{
		"a repeated line":             {slices.Repeat(lines[:1], 60), nil, 60},
		"another first message":       {lines, slices.Concat([]string{lines[0] + "!"}, lines[1:]), 120},
		"a copy that lacks line 41":   {lines, slices.Concat(lines[:40], lines[41:]), 60 + 19},
		"a copy with another line 41": {lines, slices.Concat(lines[:40], lines[:1], lines[41:]), 60 + 20},
	} {
		got := distinct(idsOf(t, Options{}, c.a...), idsOf(t, Options{}, c.b...))
		if got != c.want {
			t.Errorf("%s: %d ids, want %d", name, got, c.want)
		}
	}
}

// A change here makes every file that people have imported arrive a second time.
func TestIDsStayAsReleased(t *testing.T) {
	got, want := idsOf(t, Options{}, numberedLines(1)...)[0], "fe58d2042df5b054305-0000000001-a3fba3df"
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
