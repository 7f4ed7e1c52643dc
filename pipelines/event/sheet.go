package event

import (
	"encoding/json"
	"io"
	"slices"

	"github.com/go-faster/jx"

	"helioscope/platform/render"
)

// sheetColumns starts with the fields that people read first. The other named fields follow, and then all extra ones as JSON.
var sheetColumns = func() []string {
	columns := []string{TimeField, "level", "cluster", "node", "collection", "message"}
	for _, name := range slices.Concat(NumberFields, TextFields, FieldsOfType(NumberType, FlagType)) {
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
	var w jx.Writer
	e.Write(&w)
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(w.Buf, &fields); err != nil {
		return err
	}
	var cells []any
	for _, name := range sheetColumns {
		// Numbers are kept apart from text, so that a negative one is not taken for a formula.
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
