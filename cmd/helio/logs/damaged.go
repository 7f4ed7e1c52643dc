package logs

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	metanode "helioscope/meta-node"
	"helioscope/pipelines/indexer"
	"helioscope/pipelines/store"
	"helioscope/platform/cluster"
	"helioscope/platform/render"
)

func damagedCommand() *cobra.Command {
	var asJSON, setAside, putBack, remove bool
	command := &cobra.Command{
		Use:   "damaged [PART...]",
		Short: "List the parts of the store that cannot be read, and set them aside",
		Long: `A part is one collection of the store, such as a day of logs. While one is damaged, new logs go to another,
and each answer that needs it says that it lacks it. The list exits 1 until every damaged part is set aside.

--set-aside takes a part out of all answers, and keeps its files until retention or --delete removes them.`,
		Example: `  helio logs damaged
  helio logs damaged logs_20260131 --set-aside
  helio logs damaged logs_20260131 --delete`,
	}
	cli.AddJSONFlag(command, &asJSON)
	command.Flags().BoolVar(&setAside, "set-aside", false, "go on without the given parts")
	command.Flags().BoolVar(&putBack, "put-back", false, "use the given parts again, after --set-aside")
	command.Flags().BoolVar(&remove, "delete", false, "delete the files of the given parts, which must have been set aside")
	return cli.OnMeta(command, func(ctx context.Context, meta *cluster.Cluster, parts []string) error {
		client := metanode.Indexer(meta)
		switch {
		case setAside && !putBack && !remove:
			return changeParts(ctx, client, parts, "set-aside", "is set aside, and its files are kept. `helio logs verify` names the "+
				"events that are now missing, and `helio logs import` brings them back from the nodes' files.")
		case putBack && !setAside && !remove:
			return changeParts(ctx, client, parts, "put-back", "is in use again.")
		case remove && !setAside && !putBack:
			return changeParts(ctx, client, parts, "delete", "is deleted.")
		case setAside, putBack, len(parts) > 0:
			return cli.Usagef("give one of --set-aside, --put-back and --delete")
		}
		return listDamaged(ctx, client, asJSON)
	})
}

func changeParts(ctx context.Context, client indexer.Client, parts []string, action, outcome string) error {
	if len(parts) == 0 {
		return cli.Usagef("name the parts; `helio logs damaged` lists them")
	}
	for _, part := range parts {
		if err := client.ChangePart(ctx, part, action); err != nil {
			return err
		}
		cli.Note("%s %s", part, outcome)
	}
	return nil
}

func listDamaged(ctx context.Context, client indexer.Client, asJSON bool) error {
	parts, err := client.Damaged(ctx)
	if err != nil {
		return err
	}
	if err := printDamaged(parts, asJSON); err != nil {
		return err
	}
	if slices.ContainsFunc(parts, func(part store.Damaged) bool { return !part.SetAside }) {
		return cli.ErrUnhealthy
	}
	return nil
}

func printDamaged(parts []store.Damaged, asJSON bool) error {
	if asJSON {
		return cli.PrintJSON(indexer.DamagedParts{Parts: parts})
	}
	if len(parts) == 0 {
		cli.Note("No part of the store is damaged.")
		return nil
	}
	var rows [][]any
	for _, part := range parts {
		state := "damaged"
		if part.SetAside {
			state = "set aside"
		}
		rows = append(rows, []any{part.Part, state, part.Reason})
	}
	return cli.PrintTable("PART STATE REASON", rows)
}

// WarnOfUnread tells the operator that a command's answer lacks a damaged part of the store.
func WarnOfUnread(part string) {
	cli.Note("helio: this answer lacks what is in %[1]s, a damaged part of the store. "+
		"To go on without it, run `helio logs damaged %[1]s --set-aside`.", render.Printable(part))
}
