package clusters

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/platform/cluster"
	"helioscope/provisioning/audit"
	"helioscope/provisioning/lifecycle"
)

// AddForceFlag adds --force to a command that may restart servers.
func AddForceFlag(command *cobra.Command) *cobra.Command {
	command.Flags().Bool("force", false, "restart a server even if it has a shard's last active replica, or is needed for the quorum")
	return command
}

// clusterFirst checks the count of a command's arguments, and that the first can be a cluster.
func clusterFirst(minCount, maxCount int) cobra.PositionalArgs {
	checkName := func(_ *cobra.Command, args []string) error { return cluster.CheckName(args[0]) }
	return cobra.MatchAll(cli.Arguments(minCount, maxCount), checkName)
}

// RestartCommand is `helio restart`.
func RestartCommand() *cobra.Command {
	var abandon bool
	command := &cobra.Command{
		Use:   "restart CLUSTER [MEMBER|HOST...]",
		Short: "Restart a cluster's servers one at a time, without an outage",
		Long: `Restart takes one Solr node at a time, the overseer last, and waits for its replicas to be active again.
It refuses to stop a shard's last active replica. An ensemble restarts its followers and then its leader, and keeps
its quorum. A meta node restarts its services in their order.

After an interruption, the same command goes on with the members that have not restarted.`,
		Example:           "  helio restart shop --dry-run\n  helio restart shop solr-2\n  helio restart zk",
		Args:              clusterFirst(1, -1),
		ValidArgsFunction: cli.CompleteClusters,
		RunE: cli.Reading(func(ctx context.Context, m *lifecycle.Manager, args []string) error {
			name, members := args[0], args[1:]
			switch {
			case abandon && len(members) > 0:
				return cli.Usagef("--abandon takes no members")
			case abandon:
				return cli.Acting(ctx, m, name, audit.Action{Name: "restart", Detail: "--abandon"}, m.AbandonRestart)
			case m.DryRun:
				c, err := m.Home.Load(name)
				if err != nil {
					return err
				}
				return printSteps(m.PlanRestart(ctx, c, members...))
			}
			action := audit.Action{Name: "restart", Detail: strings.Join(members, " ")}
			return cli.Acting(ctx, m, name, action, func(c *cluster.Cluster) error { return m.Restart(ctx, c, members...) })
		}),
	}
	command.Flags().BoolVar(&abandon, "abandon", false, "forget a restart that was interrupted")
	command.Flags().Bool("dry-run", false, "show the order with its reasons, and change nothing")
	command.MarkFlagsMutuallyExclusive("abandon", "dry-run")
	return AddForceFlag(command)
}
