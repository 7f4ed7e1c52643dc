package render

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"helioscope/platform/timerange"
)

// Sheet writes CSV that is safe to open: no cell runs as a spreadsheet's formula, or as a terminal's escape sequence.
type Sheet struct{ writer *csv.Writer }

// NewSheet writes the headings.
func NewSheet(out io.Writer, headings []string) Sheet {
	sheet := Sheet{csv.NewWriter(out)}
	_ = sheet.writer.Write(headings) // Close reports a failure.
	return sheet
}

// Add writes a row.
func (s Sheet) Add(values ...any) {
	cells := make([]string, len(values))
	for i, value := range values {
		switch value := value.(type) {
		case string:
			cells[i] = safeCell(value)
		case time.Time:
			cells[i] = timerange.Format(value)
		case float64:
			cells[i] = strconv.FormatFloat(math.Round(value*1e4)/1e4, 'f', -1, 64)
		default:
			cells[i] = fmt.Sprint(value)
		}
	}
	_ = s.writer.Write(cells)
}

// Err is the first failure to write, if there was one.
func (s Sheet) Err() error { return s.writer.Error() }

// Close writes what is buffered, and returns the first failure to write.
func (s Sheet) Close() error {
	s.writer.Flush()
	return s.Err()
}

// safeCell replaces control characters, and puts an apostrophe before text that a spreadsheet would take for a formula.
func safeCell(text string) string {
	text = strings.Map(func(r rune) rune {
		if actsOnTerminal(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
	start := strings.TrimSpace(text)
	if start != "" && strings.ContainsRune("=+-@", rune(start[0])) {
		return "'" + text
	}
	return text
}
