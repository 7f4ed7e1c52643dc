package logs

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	metanode "helioscope/meta-node"
	"helioscope/meta-node/api"
	"helioscope/meta-node/api/client"
	"helioscope/pipelines/event"
	"helioscope/platform/cluster"
)

func tailCommand() *cobra.Command {
	var (
		times   cli.SpanFlags
		backlog int
		asJSON  bool
	)
	command := &cobra.Command{
		Use:   "tail [QUERY]",
		Short: "Show log events as they arrive",
		Long: `Tail shows the newest events that match, and then each one as it arrives, until Ctrl-C. It takes the queries of
"helio logs search". It goes by arrival, so it also shows what a node has had to hold back, and it picks up where
it was after the meta node has been away.`,
		Example: "  helio logs tail level:ERROR\n  helio logs tail 'collection:products qtime>500' --json",
	}
	times.AddTo(command, "")
	command.Flags().Lookup("since").Usage = "start with no event older than this `TIME`"
	command.Flags().Lookup("until").Hidden = true
	cli.AddJSONFlag(command, &asJSON)
	command.Flags().IntVarP(&backlog, "limit", "n", 10, "start with at most `N` earlier events")
	command.SetFlagErrorFunc(explainLeadingMinus)
	return cli.OnMeta(command, func(ctx context.Context, meta *cluster.Cluster, args []string) error {
		if backlog < 0 || backlog > api.MaxLimit {
			return cli.Usagef("--limit is from 0 to %d; `helio logs search` shows more", api.MaxLimit)
		}
		if !times.Span.Until.IsZero() {
			return cli.Usagef("a tail has no end; use `helio logs search --until`")
		}
		err := metanode.Console(meta).Tail(ctx, strings.Join(args, " "), times.Span, backlog, client.Follower{
			Event: func(e *event.Event) error {
				if asJSON {
					return cli.PrintJSON(e)
				}
				_, err := fmt.Println(eventText(e, times.Show(e.Time)))
				return err
			},
			Trouble: func(reason string) {
				if reason == "" {
					cli.Note("Following again, from where it stopped.")
				} else {
					cli.Note("Waiting: %s", reason)
				}
			},
		})
		if ctx.Err() != nil {
			err = nil // Ctrl-C is the normal way to end a tail.
		}
		return err
	})
}
