package clusters

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	metanode "helioscope/meta-node"
	"helioscope/platform/cluster"
	"helioscope/provisioning/audit"
	"helioscope/provisioning/lifecycle"
)

func repairCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "repair [NAME]",
		Short: "Rebuild a broker that has a dead queue or cannot start, with the messages that it holds",
		Long: `Rebuild a broker that has a dead queue or cannot start, with the messages that it holds.

The broker's data is set aside, the broker starts with empty queues, and every message that can still be read in the old
data is published again. Nothing is deleted, and a broker that is whole is left alone. Running it again finishes the work.`,
		Args:              cli.ClusterNames(0, 1),
		ValidArgsFunction: cli.CompleteClusters,
		RunE: cli.Reading(func(ctx context.Context, m *lifecycle.Manager, args []string) error {
			picked, err := m.Home.Pick(cluster.Meta, cmp.Or(args...), "its name")
			if err != nil {
				return err
			}
			return cli.Acting(ctx, m, picked.Name, audit.Action{Name: "meta repair"}, func(meta *cluster.Cluster) error {
				return metanode.RepairBroker(ctx, m, meta)
			})
		}),
	}
}
