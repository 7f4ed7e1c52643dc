package clusters

import (
	"context"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/platform/cluster"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

func solrAccessCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:               "access [CLUSTER]",
		Short:             "Show a cluster's addresses with its administrator's password",
		Args:              cli.ClusterNames(0, 1),
		ValidArgsFunction: cli.CompleteClusters,
		RunE: onCluster(func(_ context.Context, _ *lifecycle.Manager, c *cluster.Cluster, _ string) error {
			access := fleet.AdminAccess(c)
			if asJSON {
				return cli.PrintJSON(map[string]any{"urls": fleet.NodeURLs(c), "username": access.Username, "password": access.Password})
			}
			var rows [][]any
			for _, address := range fleet.NodeURLs(c) {
				rows = append(rows, []any{address, access.Username, access.Password})
			}
			return cli.PrintTable("URL USER PASSWORD", rows)
		}),
	}
	cli.AddJSONFlag(command, &asJSON)
	return command
}
