package store

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-faster/jx"

	"helioscope/pipelines/event"
)

func TestADocumentGivesItsEventBack(t *testing.T) {
	for extra, wantPairs := range map[string][]string{
		``: nil, `,"none":[]`: nil,
		`,"extra":"a\"b","tags":["x",1],"deep":{"a":1}`: {`extra=a"b`, "tags=x", "tags=1", `deep={"a":1}`},
	} {
		var want event.Event
		if err := json.Unmarshal([]byte(`{"id":"a","event_timestamp":"2026-03-01T00:00:00Z","message":"é\n","hits":0`+extra+`}`), &want); err != nil {
			t.Fatal(err)
		}
		var w jx.Writer
		writeEvent(&w, &want)
		var fields map[string]json.RawMessage
		if err := json.Unmarshal(append(w.Buf, '}'), &fields); err != nil {
			t.Fatal(err)
		}
		pairs := fields["extra_pairs"]
		if (pairs != nil || wantPairs != nil) && !slices.Equal(event.PlainValues(pairs), wantPairs) {
			t.Errorf("got pairs %s, want %q", pairs, wantPairs)
		}
		// Solr does not return these two.
		delete(fields, "extra_pairs")
		delete(fields, "slot")
		stored, _ := json.Marshal(fields)
		got, err := readEvent(stored)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", stored, got, err)
		}
	}
}

func TestALongArrayDoesNotMultiplyItsName(t *testing.T) {
	e := event.Event{Extra: []event.Field{{Name: strings.Repeat("n", 256), JSON: []byte("[1" + strings.Repeat(",1", 4000) + "]")}}}
	var w jx.Writer
	writeEvent(&w, &e)
	if len(w.Buf) > 20_000 {
		t.Errorf("an event of 8 KB became a document of %d bytes", len(w.Buf))
	}
}

func TestASamplesIDIsItsSeriesAndTime(t *testing.T) {
	ids := map[string]bool{}
	samples := []event.Sample{
		{}, {Time: time.UnixMilli(1)}, {Cluster: "a"}, {Host: "a"}, {Plugin: "a"}, {PluginInstance: "a"}, {Type: "a"}, {TypeInstance: "a"}, {DSName: "a"},
	}
	for _, sample := range samples {
		ids[sampleID(&sample)] = true
	}
	if len(ids) != len(samples) || !ids[sampleID(&event.Sample{Value: 1})] {
		t.Errorf("got %v", ids)
	}
}
