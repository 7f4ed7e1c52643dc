package clusters

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/platform/cluster"
	"helioscope/provisioning/audit"
	"helioscope/provisioning/lifecycle"
)

// onSelected is a command that changes the named clusters, or all of them.
func onSelected(use, short string, change func(*lifecycle.Manager, context.Context, ...*cluster.Cluster) error) *cobra.Command {
	var all bool
	command := &cobra.Command{
		Use: use + " [NAME...]", Short: short, Args: cli.ClusterNames(0, -1), ValidArgsFunction: cli.CompleteClusters,
		RunE: cli.Changing(func(ctx context.Context, m *lifecycle.Manager, names []string) error {
			if all && len(names) > 0 {
				return cli.Usagef("give names or --all, not both")
			}
			clusters, err := selectClusters(m, names)
			if err != nil {
				return err
			}
			return m.Audit.RecordEach(ctx, clusters, audit.Action{Name: use}, func() error { return change(m, ctx, clusters...) })
		}),
	}
	command.Flags().BoolVar(&all, "all", false, "every cluster, which is also what no name means")
	return command
}

// StartCommand is `helio start`.
func StartCommand() *cobra.Command {
	return onSelected("start", "Start clusters, and restart the services whose settings have changed", (*lifecycle.Manager).Start)
}

// StopCommand is `helio stop`.
func StopCommand() *cobra.Command {
	return onSelected("stop", "Stop clusters, and keep their data", (*lifecycle.Manager).Stop)
}

// DestroyCommand is `helio destroy`.
func DestroyCommand() *cobra.Command {
	var all, yes bool
	command := &cobra.Command{
		Use:               "destroy NAME... | --all",
		Short:             "Stop clusters, and delete them with their data",
		ValidArgsFunction: cli.CompleteClusters,
		Args: cobra.MatchAll(cli.ClusterNames(0, -1), func(_ *cobra.Command, names []string) error {
			if all == (len(names) > 0) {
				return errors.New("name the clusters to destroy, or give --all")
			}
			return nil
		}),
		RunE: cli.Changing(func(ctx context.Context, m *lifecycle.Manager, names []string) error {
			names = withoutMissing(m.Home, names)
			if !all && len(names) == 0 {
				return nil
			}
			clusters, err := m.Home.Select(names...)
			if err != nil {
				return err
			}
			if len(clusters) == 0 {
				return nil
			}
			return destroyClusters(ctx, m, clusters, yes)
		}),
	}
	flags := command.Flags()
	flags.BoolVar(&all, "all", false, "every cluster of this home")
	flags.BoolVarP(&yes, "yes", "y", false, "do not ask")
	flags.Bool("dry-run", false, "show what would be deleted, and change nothing")
	flags.Bool("force", false, "go on without the hosts that do not answer, and leave what is on them")
	return command
}

// withoutMissing drops the names of clusters that do not exist, so that a destroy can be repeated.
func withoutMissing(home cluster.Home, names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool {
		_, err := home.Load(name)
		missing := errors.Is(err, cluster.ErrNotFound)
		if missing {
			cli.Note("%s: there is no such cluster, so nothing to destroy", name)
		}
		return missing
	})
}

func destroyClusters(ctx context.Context, m *lifecycle.Manager, clusters []*cluster.Cluster, confirmed bool) error {
	if err := m.CheckDestroy(clusters); err != nil {
		return err
	}
	if m.DryRun {
		return printSteps(m.PlanDestroy(ctx, clusters...))
	}
	if !confirmed {
		doomed, err := m.PlanDestroy(ctx, clusters...)
		if err != nil {
			return err
		}
		cli.Note("This deletes, with all their indexes, logs and metrics:\n  %s", strings.Join(doomed, "\n  "))
		if !cli.Confirm(ctx, "Destroy?") {
			return errors.New("nothing was destroyed; answer yes, or give --yes")
		}
	}
	return m.Audit.RecordEach(ctx, clusters, audit.Action{Name: "destroy"}, func() error { return m.Destroy(ctx, clusters...) })
}
