package event

import (
	"encoding/json"
	"io"
	"slices"

	"helioscope/platform/render"
)

// sheetColumns has first what people read first. The other named fields follow, and then all extra ones as JSON.
var sheetColumns = func() []string {
	columns := []string{"event_timestamp", "level", "cluster", "node", "collection", "message"}
	for _, name := range slices.Concat(NumberFields[:], TextFields[:], []string{"seq", "is_shard", "truncated"}) {
		if !slices.Contains(columns, name) {
			columns = append(columns, name)
		}
	}
	return columns
}()

// Sheet is CSV with a row for each event.
type Sheet struct{ render.Sheet }

// NewSheet writes the headings.
func NewSheet(out io.Writer) Sheet {
	return Sheet{render.NewSheet(out, append(slices.Clone(sheetColumns), "extra"))}
}

// Write adds an event.
func (s Sheet) Write(e *Event) error {
	var fields map[string]json.RawMessage
	encoded, err := e.MarshalJSON()
	if err == nil {
		err = json.Unmarshal(encoded, &fields)
	}
	if err != nil {
		return err
	}
	var cells []any
	for _, name := range sheetColumns {
		// A figure is no formula, though it starts with "-".
		raw := fields[name]
		if len(raw) > 0 && raw[0] == '"' {
			cells = append(cells, PlainText(raw))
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
	return s.Err()
}
