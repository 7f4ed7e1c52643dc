package event

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestCutKeepsBothEnds(t *testing.T) {
	text := "start" + strings.Repeat("é", 100) + "QTime=7"
	for limit, want := range map[int]string{
		len(text): text, 62: "starté [... 99 characters cut ...] QTime=7", 10: " [... 112 characters cut ...] ",
	} {
		got := Cut(text, limit)
		if got != want {
			t.Errorf("to %d: got %q, want %q", limit, got, want)
		}
	}
}

func TestCutStaysWithinTheLimitAndValid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limit := rapid.IntRange(48, 200).Draw(t, "limit")
		got := Cut(rapid.StringN(40, 200, -1).Draw(t, "text"), limit)
		if len(got) > limit || !utf8.ValidString(got) {
			t.Fatalf("got %q", got)
		}
	})
}

// Batches are bounded by Size, so a field that it misses is a way to fill the indexer's memory.
func TestSizeCountsEveryField(t *testing.T) {
	e := Event{Extra: []Field{{Name: "a", JSON: []byte("1")}}}
	for _, text := range e.texts() {
		*text = "12345"
	}
	got, want := e.Size()-new(Event).Size(), 2+5*len(TextFields)
	if got != want {
		t.Errorf("the fields add %d bytes, want %d", got, want)
	}
}
