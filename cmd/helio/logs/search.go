package logs

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	metanode "helioscope/meta-node"
	"helioscope/pipelines/event"
	"helioscope/pipelines/query"
	"helioscope/platform/cluster"
)

func searchCommand() *cobra.Command {
	var (
		times                    cli.SpanFlags
		limit                    = cli.LimitFlag(100)
		asJSON, asCSV, countOnly bool
	)
	command := &cobra.Command{
		Use:   "search [QUERY]",
		Short: "Find log events",
		Long: `Search shows the newest events that match, with their stack traces. The newest is last, next to the prompt.
With --json it is first, and each event is one line.

Every term must match. A term is a word, a "phrase", field:value or a comparison such as qtime>500.
A * stands for any characters, -term excludes, OR joins the terms on either side of it, and brackets group.
A line or a part of one that is pasted from solr.log finds itself.`,
		Example: `  helio logs search SolrException --since 15m
  helio logs search 'level:ERROR OR level:WARN -"Client exception"'
  helio logs search 'collection:products qtime>500' --count`,
	}
	times.AddTo(command, "")
	cli.AddJSONFlag(command, &asJSON)
	command.Flags().VarP(&limit, "limit", "n", "show at most this many events")
	command.Flags().BoolVar(&countOnly, "count", false, "print only how many events match")
	command.Flags().BoolVar(&asCSV, "csv", false, "print CSV, the newest first")
	command.MarkFlagsMutuallyExclusive("json", "csv")
	command.SetFlagErrorFunc(explainLeadingMinus)
	return cli.OnMeta(command, func(ctx context.Context, meta *cluster.Cluster, args []string) error {
		console, text := metanode.Console(meta), strings.Join(args, " ")
		if countOnly {
			count, err := console.Count(ctx, text, times.Span)
			if err == nil {
				fmt.Println(count)
			}
			hints := query.Hints(text)
			if err == nil && count == 0 && hints != nil {
				cli.Note("%s", strings.Join(hints, " "))
			}
			return err
		}
		var texts []string
		shown := 0
		sheet := event.NewSheet(os.Stdout)
		more, err := console.Search(ctx, text, times.Span, int(limit), func(e *event.Event) error {
			shown++
			switch {
			case asJSON:
				return cli.PrintJSON(e)
			case asCSV:
				return sheet.Write(e)
			}
			texts = append(texts, eventText(e, times.Show(e.Time)))
			return nil
		})
		if asCSV && (err == nil || shown > 0) {
			err = cmp.Or(err, sheet.Close())
		}
		for _, text := range slices.Backward(texts) {
			fmt.Println(text)
		}
		switch {
		case err != nil:
			return err
		case shown == 0 && query.Hints(text) != nil:
			cli.Note("No events match. %s", strings.Join(query.Hints(text), " "))
		case shown == 0:
			cli.Note("No events match. A line takes up to 2 s to arrive, and `helio logs verify` shows whether any are held up.")
		case more:
			cli.Note("These are the newest %d. --limit shows more, and --count counts them all.", shown)
		}
		return nil
	})
}

func explainLeadingMinus(_ *cobra.Command, err error) error {
	if strings.Contains(err.Error(), "unknown shorthand") {
		return fmt.Errorf("%w; to start a query with -, put -- before it, or write NOT", err)
	}
	return err
}

// eventText indents every line but the first, so that no text in an event can pass for another event.
func eventText(e *event.Event, time string) string {
	where := strings.Trim(e.Cluster+"/"+cmp.Or(e.Node, e.Host), "/")
	class := e.Logger[strings.LastIndexByte(e.Logger, '.')+1:]
	head := slices.DeleteFunc([]string{time, fmt.Sprintf("%-5s", e.Level), where, cmp.Or(e.Core, e.Collection), class}, func(part string) bool { return part == "" })
	body := strings.TrimRight(e.Message+"\n"+e.Stack, "\n")
	return cli.OneLine(strings.Join(head, " ")) + " " + strings.ReplaceAll(cli.Printable(body), "\n", "\n    ")
}
