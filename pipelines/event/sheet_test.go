package event

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"
)

func TestAnEventsTextStaysTextInASheet(t *testing.T) {
	var out strings.Builder
	sheet := NewSheet(&out)
	e := Event{
		ID: "a", Node: "@node", Message: " =1+1\x1b[2J,\"x\"\nmore", Status: NumberOf(-1),
		Extra: []Field{{Name: "tenant", JSON: []byte(`"=2"`)}},
	}
	if err := sheet.Write(&e); err != nil || sheet.Close() != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(out.String())).ReadAll()
	if err != nil || len(rows) != 2 {
		t.Fatalf("got %q, %v", rows, err)
	}
	for column, want := range map[string]string{
		"node": "'@node", "message": "' =1+1\ufffd[2J,\"x\"\nmore", "status": "-1", "hits": "", "extra": `{"tenant":"=2"}`,
	} {
		got := rows[1][slices.Index(rows[0], column)]
		if got != want {
			t.Errorf("%s: got %q, want %q", column, got, want)
		}
	}
}
