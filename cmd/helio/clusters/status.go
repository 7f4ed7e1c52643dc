package clusters

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	metanode "helioscope/meta-node"
	"helioscope/platform/cluster"
	"helioscope/provisioning/lifecycle"
)

func noteEmptyHome(m *lifecycle.Manager) {
	cli.Note("There are no clusters in %s. `helio demo` creates some.", m.Home.Dir)
}

// selectClusters returns the named clusters, or all of them, and tells the user if there are none.
func selectClusters(m *lifecycle.Manager, names []string) ([]*cluster.Cluster, error) {
	clusters, err := m.Home.Select(names...)
	if err == nil && len(clusters) == 0 {
		noteEmptyHome(m)
	}
	return clusters, err
}

// printStatuses returns cli.ErrUnhealthy unless every cluster is healthy.
func printStatuses(statuses []lifecycle.ClusterStatus, asJSON bool) error {
	healthy := !slices.ContainsFunc(statuses, func(status lifecycle.ClusterStatus) bool { return !status.Healthy() })
	if asJSON {
		return exitError(cli.PrintJSON(map[string]any{"clusters": statuses}), healthy)
	}
	return exitError(printStatusTable(statuses), healthy)
}

func printStatusTable(statuses []lifecycle.ClusterStatus) (err error) {
	var rows [][]any
	var notes []string
	for _, status := range statuses {
		for _, svc := range status.Services {
			pid := ""
			if svc.PID != 0 {
				pid = fmt.Sprint(svc.PID)
			}
			rows = append(rows, []any{status.Name, svc.Instance, svc.Host, svc.State, pid, svc.URL})
		}
		notes = append(notes, status.Notes()...)
	}
	if rows != nil {
		err = cli.PrintTable("CLUSTER SERVICE HOST STATE PID URL", rows)
	}
	for i, note := range notes {
		if slices.Index(notes, note) == i {
			cli.Note("%s", note)
		}
	}
	return err
}

// StatusCommand is `helio status`.
func StatusCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:               "status [NAME...]",
		Short:             "Show each service's state and address; exit 1 unless all are up and logs are being taken",
		Args:              cli.ClusterNames(0, -1),
		ValidArgsFunction: cli.CompleteClusters,
		RunE: cli.Reading(func(ctx context.Context, m *lifecycle.Manager, names []string) error {
			clusters, err := selectClusters(m, names)
			if err != nil {
				return err
			}
			statuses := make([]lifecycle.ClusterStatus, len(clusters))
			for i, c := range clusters {
				statuses[i], err = m.Status(ctx, c)
				if err != nil {
					return err
				}
				metanode.AddProblems(ctx, m, c, &statuses[i])
			}
			return printStatuses(statuses, asJSON)
		}),
	}
	cli.AddJSONFlag(command, &asJSON)
	return command
}
