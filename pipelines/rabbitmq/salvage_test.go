package rabbitmq

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"testing"
)

// cutShortLog is a piece of a write-ahead log of RabbitMQ 4.2.5. It ends within the third message.
func cutShortLog(t testing.TB) []byte {
	content, err := os.ReadFile("testdata/cut-short.wal")
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func salvagedIDs(t *testing.T, content []byte) (ids []string) {
	t.Helper()
	for message := range Salvage(content) {
		var events []struct{ ID string }
		if err := json.Unmarshal(message.Body, &events); err != nil || message.Key != LogsKey {
			t.Fatalf("got %.100q for %s: %v", message.Body, message.Key, err)
		}
		ids = append(ids, events[0].ID)
	}
	return ids
}

func TestSalvageFindsTheWholeMessagesWhereverALogIsCut(t *testing.T) {
	log := cutShortLog(t)
	got := salvagedIDs(t, log)
	if !slices.Equal(got, []string{"a1", "a2"}) {
		t.Errorf("got %v", got)
	}
	for end := 0; end < len(log); end += 7 {
		got := salvagedIDs(t, log[:end])
		if !slices.Equal(got, []string{"a1", "a2"}[:len(got)]) {
			t.Fatalf("up to %d: got %v", end, got)
		}
	}
}

func TestSalvageGoesOnAfterAHole(t *testing.T) {
	log := cutShortLog(t)
	inFirst := bytes.Index(log, []byte(`"a1"`))
	clear(log[inFirst : bytes.Index(log, []byte(`"a2"`))-150])
	clear(log[:100])
	got := salvagedIDs(t, log)
	if !slices.Equal(got, []string{"a2"}) {
		t.Errorf("got %v", got)
	}
}

func FuzzSalvage(f *testing.F) {
	f.Add(cutShortLog(f))
	f.Add([]byte(beforeBody + "l\xff\xff\xff\xffm\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, content []byte) {
		total := 0
		for message := range Salvage(content) {
			total += len(message.Body)
		}
		if total > len(content) {
			t.Errorf("%d bytes came out of %d", total, len(content))
		}
	})
}
