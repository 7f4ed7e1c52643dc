package logs

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"helioscope/cmd/helio/cli"
	metanode "helioscope/meta-node"
	"helioscope/meta-node/api"
	"helioscope/platform/cluster"
	"helioscope/platform/render"
)

func rejectedCommand() *cobra.Command {
	var (
		asJSON, replay bool
		correctedFile  string
		limit          = cli.LimitFlag(api.MaxLimit)
	)
	command := &cobra.Command{
		Use:   "rejected [ID...]",
		Short: "List, show and replay the messages and events that could not be indexed",
		Long: `With no ID it lists what was rejected, with the reasons. With an ID it prints that message, with its secrets masked.
--replay indexes them again, and forgets each one that is now accepted in full.`,
		Example: `  helio logs rejected
  helio logs rejected --replay
  helio logs rejected 3f9a1c0b7d2e4a55 > event.json    # mend it, then:
  helio logs rejected 3f9a1c0b7d2e4a55 --replay --file event.json`,
	}
	cli.AddJSONFlag(command, &asJSON)
	command.Flags().BoolVar(&replay, "replay", false, "index the given ones again, or all that are listed")
	command.Flags().StringVar(&correctedFile, "file", "", "with --replay and one ID, index this mended `FILE` in its place")
	command.Flags().VarP(&limit, "limit", "n", "list at most this many")
	return cli.OnMeta(command, func(ctx context.Context, meta *cluster.Cluster, ids []string) error {
		if correctedFile != "" && (!replay || len(ids) != 1) {
			return cli.Usagef("--file goes with --replay and one ID")
		}
		if len(ids) == 0 {
			listed, err := metanode.Console(meta).Rejects(ctx, int(limit))
			if err != nil {
				return err
			}
			if listed.Total > int64(len(listed.Rejects)) {
				defer cli.Note("These are the newest %d of %d. --limit takes more.", len(listed.Rejects), listed.Total)
			}
			if !replay || (listed.Total == 0 && !asJSON) {
				return printRejects(listed, asJSON)
			}
			for _, reject := range listed.Rejects {
				ids = append(ids, reject.ID)
			}
		}
		if replay {
			return replayRejects(ctx, meta, ids, correctedFile, asJSON)
		}
		for _, id := range ids {
			if err := showReject(ctx, meta, id, asJSON); err != nil {
				return fmt.Errorf("%s: %w", id, err)
			}
		}
		return nil
	})
}

func printRejects(listed api.Rejects, asJSON bool) error {
	if asJSON {
		return cli.PrintJSON(listed)
	}
	if listed.Total == 0 {
		cli.Note("Nothing has been rejected.")
		return nil
	}
	var rows [][]any
	for _, r := range listed.Rejects {
		size := humanize.Bytes(uint64(r.Size))
		rows = append(rows, []any{r.ID, r.Received.Format(time.RFC3339), r.Via, size, r.Reason, fmt.Sprintf("%.40s", r.Preview)})
	}
	return cli.PrintTable("ID RECEIVED VIA SIZE REASON START", rows)
}

func showReject(ctx context.Context, meta *cluster.Cluster, id string, asJSON bool) error {
	reject, err := metanode.Console(meta).Reject(ctx, id)
	if err != nil {
		return err
	}
	if asJSON {
		return cli.PrintJSON(reject)
	}
	// A file or a pipe gets the exact bytes, so that they can be corrected and replayed.
	body := string(reject.Body)
	if term.IsTerminal(int(os.Stdout.Fd())) {
		body = render.Printable(body) + "\n"
	}
	_, err = fmt.Print(body)
	return err
}

func replayRejects(ctx context.Context, meta *cluster.Cluster, ids []string, correctedFile string, asJSON bool) (verdict error) {
	var corrected []byte
	if correctedFile != "" {
		var err error
		corrected, err = os.ReadFile(correctedFile)
		if err != nil {
			return err
		}
		if len(bytes.TrimSpace(corrected)) == 0 {
			return fmt.Errorf("%s is empty; to discard the message, put [] in the file", correctedFile)
		}
	}
	for _, id := range ids {
		replayed, err := metanode.Indexer(meta).Replay(ctx, id, corrected)
		if err != nil {
			return fmt.Errorf("%s: %w", id, err)
		}
		outcome := "it is off the list"
		if replayed.Rejected > 0 {
			verdict = cli.ErrUnhealthy
			outcome = fmt.Sprintf("%d rejected again: %s", replayed.Rejected, strings.Join(replayed.Reasons, "; "))
		}
		if asJSON {
			err = cli.PrintJSON(map[string]any{
				"id": id, "accepted": replayed.Accepted, "rejected": replayed.Rejected, "reasons": replayed.Reasons,
			})
		} else {
			_, err = fmt.Printf("%s: %d indexed, %s\n", render.OneLine(id), replayed.Accepted, render.OneLine(outcome))
		}
		if err != nil {
			return err
		}
	}
	return verdict
}
