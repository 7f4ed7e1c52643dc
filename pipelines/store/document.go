package store

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/go-faster/jx"

	"helioscope/pipelines/event"
	"helioscope/pipelines/query"
	"helioscope/platform/timerange"
)

// maxPairsOfField bounds a document: each pair repeats its name. An array's other values are found by their words.
const maxPairsOfField = 32

// writeEvent writes an event as a Solr document, less its closing brace.
func writeEvent(w *jx.Writer, e *event.Event) {
	e.WriteNamedFields(w)
	w.RawStr(`,"slot":`)
	w.Str(slotOf(e))
	if len(e.Extra) == 0 {
		return
	}
	var object jx.Encoder
	object.ObjStart()
	w.RawStr(`,"extra_pairs":[`)
	pairs := 0
	for _, field := range e.Extra {
		object.FieldStart(field.Name)
		object.Raw(field.JSON)
		values := event.PlainValues(field.JSON)
		for _, value := range values[:min(len(values), maxPairsOfField)] {
			pairs++
			if pairs > 1 {
				w.Comma()
			}
			w.Str(query.Pair(field.Name, value))
		}
	}
	object.ObjEnd()
	w.RawStr(`],"extra":`)
	w.ByteStr(object.Bytes())
}

// readEvent is the reverse of writeEvent.
func readEvent(document json.RawMessage) (event.Event, error) {
	var flat jx.Encoder
	copyField := func(d *jx.Decoder, name string) error {
		value, err := d.Raw()
		flat.FieldStart(name)
		flat.Raw(value)
		return err
	}
	flat.ObjStart()
	err := jx.DecodeBytes(document).Obj(func(d *jx.Decoder, name string) error {
		if name != "extra" {
			return copyField(d, name)
		}
		extra, err := d.Str()
		if err != nil {
			return err
		}
		return jx.DecodeStr(extra).Obj(copyField)
	})
	flat.ObjEnd()
	var e event.Event
	if err == nil {
		err = e.UnmarshalJSON(flat.Bytes())
	}
	if err != nil {
		return e, fmt.Errorf("the store has a document that helio did not write: %w", err)
	}
	return e, nil
}

// sampleID is the time, so that ids come in order, and a digest of the series.
func sampleID(s *event.Sample) string {
	series := fmt.Appendf(nil, "%q", []string{s.Cluster, s.Host, s.Plugin, s.PluginInstance, s.Type, s.TypeInstance, s.DSName})
	return strconv.FormatInt(s.Time.UnixMilli(), 36) + "-" + digest(series)
}

// writeSample writes a sample as a Solr document, less its closing brace.
func writeSample(w *jx.Writer, s *event.Sample) {
	fields, _ := json.Marshal(s) // A decoded sample has a finite value and a time in range.
	w.Raw(fields[:len(fields)-1])
	w.RawStr(`,"id":`)
	w.Str(sampleID(s))
}

func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return base64.RawURLEncoding.EncodeToString(sum[:12])
}

// timeFilter is the Solr filter for the events of a range.
func timeFilter(span timerange.Range) string {
	end := func(at time.Time) string {
		if at.IsZero() {
			return "*"
		}
		return timerange.Format(at)
	}
	return fmt.Sprintf("event_timestamp:[%s TO %s]", end(span.Since), end(span.Until))
}
