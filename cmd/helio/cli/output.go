package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"helioscope/platform/render"
)

// AddJSONFlag adds --json.
func AddJSONFlag(command *cobra.Command, asJSON *bool) {
	command.Flags().BoolVar(asJSON, "json", false, "print JSON")
}

// PrintJSON prints a value as one line of JSON.
func PrintJSON(value any) error { return render.WriteJSONLine(os.Stdout, value) }

// PrintTable prints rows in columns, under headings that are separated by spaces.
func PrintTable(headings string, rows [][]any) error {
	return render.WriteTable(os.Stdout, headings, rows)
}

// Note writes a line to standard error, so that it does not mix with the data on standard output.
func Note(format string, args ...any) {
	fmt.Fprintln(os.Stderr, render.Printable(fmt.Sprintf(format, args...)))
}

// Confirm asks a question, and is true only if the answer is yes.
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
