package event

import (
	"time"

	"github.com/go-faster/jx"
)

// TextField returns an extra field with a string value.
func TextField(name, value string) Field {
	var w jx.Writer
	w.Str(value)
	return Field{Name: name, JSON: w.Buf}
}

// WriteNamedFields writes an object's opening brace and the fields that the format names.
func (e *Event) WriteNamedFields(w *jx.Writer) {
	w.RawStr(`{"event_timestamp":"`)
	w.Buf = appendTime(w.Buf, e.Time)
	w.RawStr(`"`)
	if e.Seq != 0 {
		w.RawStr(`,"seq":`)
		w.Int64(e.Seq)
	}
	for i, text := range e.texts() {
		if *text != "" {
			writeKey(w, TextFields[i])
			w.Str(*text)
		}
	}
	for i, number := range e.numbers() {
		if number.Valid {
			writeKey(w, NumberFields[i])
			w.Float64(number.Value)
		}
	}
	// A request says either way, so that is_shard:false finds the requests that users sent.
	if e.IsShard || e.Path != "" {
		w.RawStr(`,"is_shard":`)
		w.Bool(e.IsShard)
	}
	if e.Truncated {
		w.RawStr(`,"truncated":true`)
	}
}

func writeKey(w *jx.Writer, plainName string) {
	w.Buf = append(append(append(w.Buf, ',', '"'), plainName...), '"', ':')
}

// appendTime writes timerange.Layout by way of RFC 3339, the one layout that Go formats without interpreting it.
func appendTime(buf []byte, at time.Time) []byte {
	buf = at.UTC().AppendFormat(buf, time.RFC3339)
	ms := at.Nanosecond() / 1e6
	return append(buf[:len(buf)-1], '.', byte('0'+ms/100), byte('0'+ms/10%10), byte('0'+ms%10), 'Z')
}

// Write writes the event as one flat JSON object.
func (e *Event) Write(w *jx.Writer) {
	e.WriteNamedFields(w)
	for _, field := range e.Extra {
		w.Comma()
		w.FieldStart(field.Name)
		w.Raw(field.JSON)
	}
	w.ObjEnd()
}

// MarshalJSON implements json.Marshaler.
func (e Event) MarshalJSON() ([]byte, error) {
	var w jx.Writer
	e.Write(&w)
	return w.Buf, nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (e *Event) UnmarshalJSON(raw []byte) error {
	var record Record
	err := new(Decoder).Decode(raw, &record)
	*e = record.Event
	return err
}
