package main

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"helioscope/platform/render"
)

func printable(text string) string { return render.Printable(text) }

var lineBreaks = strings.NewReplacer("\n", `\n`, "\t", " ")

func oneLine(text string) string { return lineBreaks.Replace(printable(text)) }

func addJSONFlag(command *cobra.Command, asJSON *bool) {
	command.Flags().BoolVar(asJSON, "json", false, "print JSON")
}

func printJSON(value any) error { return render.WriteJSONLine(os.Stdout, value) }

// printTable prints rows in columns, under headings that are separated by spaces.
func printTable(headings string, rows [][]any) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, strings.ReplaceAll(headings, " ", "\t"))
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = oneLine(fmt.Sprint(cell))
			if cells[i] == "" {
				cells[i] = "-"
			}
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	return table.Flush()
}

// note writes a line for the person, apart from the data.
func note(format string, args ...any) {
	fmt.Fprintln(os.Stderr, printable(fmt.Sprintf(format, args...)))
}
