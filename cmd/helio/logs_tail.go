package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	metanode "helioscope/meta-node"
	"helioscope/meta-node/console"
	"helioscope/pipelines/event"
	"helioscope/pipelines/store"
	"helioscope/platform/cluster"
)

func tailCommand() *cobra.Command {
	var (
		times   spanFlags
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
	times.addTo(command, "")
	command.Flags().Lookup("since").Usage = "start with no event older than this `TIME`"
	command.Flags().Lookup("until").Hidden = true
	addJSONFlag(command, &asJSON)
	command.Flags().IntVarP(&backlog, "limit", "n", 10, "start with at most `N` earlier events")
	command.SetFlagErrorFunc(explainLeadingMinus)
	return onMeta(command, func(ctx context.Context, meta *cluster.Cluster, args []string) error {
		if backlog < 0 || backlog > store.MaxPageSize {
			return usagef("--limit is from 0 to %d; `helio logs search` shows more", store.MaxPageSize)
		}
		if !times.span.Until.IsZero() {
			return usagef("a tail has no end; use `helio logs search --until`")
		}
		err := metanode.Console(meta).Tail(ctx, strings.Join(args, " "), times.span, backlog, console.Follower{
			Event: func(e *event.Event) error {
				if asJSON {
					return printJSON(e)
				}
				_, err := fmt.Println(eventText(e, times.show(e.Time)))
				return err
			},
			Trouble: func(reason string) {
				if reason == "" {
					note("Following again, from where it stopped.")
				} else {
					note("Waiting: %s", reason)
				}
			},
		})
		if ctx.Err() != nil {
			err = nil // Ctrl-C is how a tail ends.
		}
		return err
	})
}
