package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"helioscope/platform/render"
)

func Printable(text string) string { return render.Printable(text) }

var lineBreaks = strings.NewReplacer("\n", `\n`, "\t", " ")

func OneLine(text string) string { return lineBreaks.Replace(Printable(text)) }

func AddJSONFlag(command *cobra.Command, asJSON *bool) {
	command.Flags().BoolVar(asJSON, "json", false, "print JSON")
}

func PrintJSON(value any) error { return render.WriteJSONLine(os.Stdout, value) }

// PrintTable prints rows in columns, under headings that are separated by spaces.
func PrintTable(headings string, rows [][]any) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, strings.ReplaceAll(headings, " ", "\t"))
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = OneLine(fmt.Sprint(cell))
			if cells[i] == "" {
				cells[i] = "-"
			}
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	return table.Flush()
}

// Note writes a line for the person, apart from the data.
func Note(format string, args ...any) {
	fmt.Fprintln(os.Stderr, Printable(fmt.Sprintf(format, args...)))
}

func Confirm(ctx context.Context, question string) bool {
	fmt.Fprintf(os.Stderr, "%s [y/N] ", question)
	answers := make(chan string, 1)
	go func() {
		answer, err := bufio.NewReader(os.Stdin).ReadString('\n')
		if err != nil {
			fmt.Fprintln(os.Stderr)
		}
		answers <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case answer := <-answers:
		return answer == "y" || answer == "yes"
	case <-ctx.Done():
		return false
	}
}
