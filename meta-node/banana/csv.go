package banana

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"helioscope/pipelines/event"
	"helioscope/pipelines/store"
	"helioscope/platform/render"
)

// exportCSV makes the CSV itself, because Solr's does not escape a cell that a spreadsheet would run as a formula.
func (p proxy) exportCSV(w http.ResponseWriter, r *http.Request, family store.Family, params url.Values) {
	params.Set("wt", "json")
	var reply struct {
		Response struct{ Docs []map[string]any }
	}
	if err := p.searchInto(r.Context(), family, params, &reply); err != nil {
		failSearch(w, err)
		return
	}

	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	_ = writeSheet(w, params.Get("fl"), reply.Response.Docs) // It fails only if the client has left.
}

// writeSheet has a column for each field of the list or, with none, for each that a document has.
func writeSheet(out io.Writer, fieldList string, documents []map[string]any) error {
	columns := strings.Fields(strings.ReplaceAll(fieldList, ",", " "))
	if len(columns) == 0 {
		columns = fieldsOf(documents)
	}
	sheet := render.NewSheet(out, columns)
	for _, document := range documents {
		cells := make([]any, len(columns))
		for i, name := range columns {
			cells[i] = cellOf(document[name])
		}
		sheet.Add(cells...)
	}
	return sheet.Close()
}

// fieldsOf has the time first, and then the others by name.
func fieldsOf(documents []map[string]any) []string {
	present := map[string]any{}
	for _, document := range documents {
		maps.Copy(present, document)
	}
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(present)), func(name string) bool {
		return name == event.TimeField || slices.Contains(store.InternalFields, name)
	})
	return append([]string{event.TimeField}, others...)
}

// cellOf keeps a number apart from text, so that a negative one is not taken for a formula.
func cellOf(value any) any {
	switch value := value.(type) {
	case nil:
		return ""
	case json.Number:
		return value
	default:
		return fmt.Sprint(value)
	}
}
