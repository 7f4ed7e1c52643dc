package render

import (
	"encoding/json"
	"io"
	"slices"

	"helioscope/pipelines/event"
)

// eventColumns has first what people read first. The other named fields follow, and then all extra ones as JSON.
var eventColumns = func() []string {
	columns := []string{"event_timestamp", "level", "cluster", "node", "collection", "message"}
	for _, name := range slices.Concat(event.NumberFields[:], event.TextFields[:], []string{"seq", "is_shard", "truncated"}) {
		if !slices.Contains(columns, name) {
			columns = append(columns, name)
		}
	}
	return columns
}()

// EventSheet is a Sheet with a row for each event.
type EventSheet struct{ Sheet }

// NewEventSheet writes the headings.
func NewEventSheet(out io.Writer) EventSheet {
	return EventSheet{NewSheet(out, append(slices.Clone(eventColumns), "extra"))}
}

// Write adds an event.
func (s EventSheet) Write(e *event.Event) error {
	var fields map[string]json.RawMessage
	encoded, err := e.MarshalJSON()
	if err == nil {
		err = json.Unmarshal(encoded, &fields)
	}
	if err != nil {
		return err
	}
	var cells []any
	for _, name := range eventColumns {
		// A figure is no formula, though it starts with "-".
		if raw := fields[name]; len(raw) > 0 && raw[0] == '"' {
			cells = append(cells, event.PlainText(raw))
		} else {
			cells = append(cells, json.Number(raw))
		}
		delete(fields, name)
	}
	var extra []byte
	if len(fields) > 0 {
		extra, _ = json.Marshal(fields) // It has just been read from JSON.
	}
	s.Add(append(cells, string(extra))...)
	return s.writer.Error()
}
