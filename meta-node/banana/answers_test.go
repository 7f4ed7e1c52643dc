package banana

import (
	"bytes"
	"encoding/json"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestThePatchesFitBanana(t *testing.T) {
	if _, err := pageFiles(); err != nil {
		t.Error(err)
	}
}

func TestAnExportKeepsTextAsTextAndNumbersWhole(t *testing.T) {
	documents := []map[string]any{
		{"event_timestamp": "2026-01-31T09:00:00Z", "message": "=1+1", "_version_": json.Number("7")},
		{"message": "a,\"b\"\nc", "seq": json.Number("9007199254740993"), "status": json.Number("-1")},
	}
	for fields, want := range map[string]string{
		"":               "event_timestamp,message,seq,status\n2026-01-31T09:00:00Z,'=1+1,,\n,\"a,\"\"b\"\"\nc\",9007199254740993,-1\n",
		"status,nothing": "status,nothing\n,\n-1,\n",
	} {
		var got bytes.Buffer
		if err := writeSheet(&got, fields, documents); err != nil || got.String() != want {
			t.Errorf("%q: got %q, %v; want %q", fields, &got, err, want)
		}
	}
}

func TestAnySpanFitsInAChartsSteps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		span := time.Duration(rapid.Int64Range(0, 400*86400).Draw(t, "seconds")) * time.Second
		length := stepFor(span)
		named, err := time.ParseDuration(shortLength(length))
		if span/length >= maxSteps || length > time.Second && span/length < maxSteps/3 || err != nil || named != length {
			t.Fatalf("%s gets steps of %s, named %s", span, length, shortLength(length))
		}
	})
}
