package enrich

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"helioscope/pipelines/event"
)

// The appender's RequestLineTest reads the same file, so that metrics and logs agree on what a client's request is.
const sharedFixture = "../../agents/log4j-appender/src/test/resources/request-lines.tsv"

func TestAClientsRequestIsWhatTheAppenderCounts(t *testing.T) {
	content, err := os.ReadFile(sharedFixture)
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]int{}
	for row := range strings.Lines(string(content)) {
		row = strings.TrimSuffix(row, "\n")
		if row == "" || strings.HasPrefix(row, "#") {
			continue
		}
		columns := strings.Split(row, "\t")
		want := columns[0]
		e := event.Event{Source: "solr", Level: columns[1], Logger: "org.apache.solr." + columns[2], Message: columns[3]}
		Apply(&e)
		got := countedAs(&e)
		if got != want {
			t.Errorf("got %q, want %q: %s", got, want, e.Message)
		}
		seen[strings.Fields(want)[0]]++
	}
	if seen["query"] == 0 || seen["update"] == 0 || seen["none"] == 0 {
		t.Errorf("the fixture has only %v", seen)
	}
}

// countedAs selects as the search `(kind:query OR kind:update) is_shard:false qtime>=0` does, less a slow request's second line.
func countedAs(e *event.Event) string {
	isRequest := e.Kind == "query" || e.Kind == "update"
	if !isRequest || e.Path == "" || e.IsShard || !e.QTime.Valid || e.QTime.Value < 0 || IsSlowCopy(e) {
		return "none"
	}
	return fmt.Sprintf("%s %.0f", e.Kind, e.QTime.Value)
}
