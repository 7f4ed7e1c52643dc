package render

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"
)

var lineBreaks = strings.NewReplacer("\n", `\n`, "\t", " ")

// OneLine makes any text Printable on a single line.
func OneLine(text string) string { return lineBreaks.Replace(Printable(text)) }

// Timestamp writes a time for a terminal, to the millisecond and with its offset from UTC.
func Timestamp(at time.Time, zone *time.Location) string {
	return at.In(zone).Format("2006-01-02 15:04:05.000Z07:00")
}

// WriteTable writes rows in aligned columns, under headings that are separated by spaces. An empty cell shows "-".
func WriteTable(out io.Writer, headings string, rows [][]any) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, strings.ReplaceAll(headings, " ", "\t"))
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = cmp.Or(OneLine(fmt.Sprint(cell)), "-")
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	return table.Flush()
}
