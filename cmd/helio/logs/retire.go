package logs

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	metanode "helioscope/meta-node"
	"helioscope/platform/cluster"
	"helioscope/platform/render"
	"helioscope/platform/timerange"
	"helioscope/provisioning/audit"
)

func retireCommand() *cobra.Command {
	var clusterName string
	command := &cobra.Command{
		Use:   "retire [NODE...]",
		Short: "Stop waiting for nodes that are gone for good",
		Long: `A node that ends without a goodbye is silent, and fails "helio logs verify" for as long as the ledger knows it.
Retire says that it will not be back. Its logs stay, and what it had not yet sent counts as shed.
If it does come back, it is in the ledger as before.

A NODE is named as "helio logs verify" names it. With --cluster alone, every silent node of that cluster is retired.
"helio destroy" and "helio detach" retire a cluster's nodes themselves.`,
		Example: `  helio logs retire solr3:8983_solr solr3:agent
  helio logs retire --cluster old`,
	}
	command.Flags().StringVar(&clusterName, "cluster", "", "the cluster `NAME` that the nodes belong to")
	return cli.OnMeta(command, func(ctx context.Context, meta *cluster.Cluster, names []string) error {
		if len(names) == 0 && clusterName == "" {
			return cli.Usagef("name the nodes to retire, or give --cluster")
		}
		report, err := metanode.Console(meta).Verify(ctx, timerange.Range{})
		if err != nil {
			return err
		}
		nodes, err := report.Retirable(clusterName, names)
		if err != nil {
			return err
		}
		if len(nodes) == 0 {
			cli.Note("No node of %s is silent, so none is retired.", render.OneLine(clusterName))
			return nil
		}
		if err := metanode.Indexer(meta).Retire(ctx, nodes, audit.Operator()); err != nil {
			return err
		}
		for _, node := range nodes {
			text := fmt.Sprintf("%s of %s: retired", node.Name(), node.Cluster)
			if node.Pending > 0 {
				text += fmt.Sprintf("; the %d events that it had not sent count as shed", node.Pending)
			}
			fmt.Println(render.OneLine(text))
		}
		return nil
	})
}
