package clusters

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	metanode "helioscope/meta-node"
	"helioscope/provisioning/lifecycle"
)

func noteEmptyHome(m *lifecycle.Manager) {
	cli.Note("There are no clusters in %s. `helio demo` creates some.", m.Home.Dir)
}

func readStatuses(ctx context.Context, m *lifecycle.Manager, names []string, withProblems bool) ([]lifecycle.ClusterStatus, error) {
	clusters, err := m.Select(names...)
	if err != nil {
		return nil, err
	}
	if len(clusters) == 0 {
		noteEmptyHome(m)
	}
	statuses := make([]lifecycle.ClusterStatus, len(clusters))
	for i, c := range clusters {
		statuses[i], err = m.Status(ctx, c)
		if err != nil {
			return nil, err
		}
		if withProblems {
			metanode.AddProblems(ctx, m, c, &statuses[i])
		}
	}
	return statuses, nil
}

// printStatus shows the services alone, for a command that has just started them and must not fail for another's fault.
func printStatus(ctx context.Context, m *lifecycle.Manager, names []string, asJSON bool) error {
	statuses, err := readStatuses(ctx, m, names, false)
	if err != nil {
		return err
	}
	return showStatuses(statuses, asJSON)
}

func showStatuses(statuses []lifecycle.ClusterStatus, asJSON bool) (err error) {
	var rows [][]any
	var details []string
	var verdict error
	for _, status := range statuses {
		if status.Up() < max(len(status.Services), 1) || len(status.Problems) > 0 {
			verdict = cli.ErrUnhealthy
		}
		for _, svc := range status.Services {
			pid := ""
			if svc.PID != 0 {
				pid = fmt.Sprint(svc.PID)
			}
			rows = append(rows, []any{status.Name, svc.Instance, svc.Host, svc.State, pid, svc.URL})
			if svc.State == lifecycle.Unreachable {
				details = append(details, svc.Detail)
			} else if svc.Detail != "" {
				details = append(details, fmt.Sprintf("%s/%s: %s", status.Name, svc.Instance, svc.Detail))
			}
			if svc.Login != "" {
				details = append(details, fmt.Sprintf("%s/%s: log in as %s", status.Name, svc.Instance, svc.Login))
			}
		}
		for _, problem := range status.Problems {
			details = append(details, fmt.Sprintf("%s: problem: %s", status.Name, problem))
		}
		for _, warning := range status.Warnings {
			details = append(details, fmt.Sprintf("%s: warning: %s", status.Name, warning))
		}
	}
	if asJSON {
		err = cli.PrintJSON(map[string]any{"clusters": statuses})
	} else {
		if rows != nil {
			err = cli.PrintTable("CLUSTER SERVICE HOST STATE PID URL", rows)
		}
		for i, detail := range details {
			if slices.Index(details, detail) == i {
				cli.Note("%s", detail)
			}
		}
	}
	if err != nil {
		return err
	}
	return verdict
}

func StatusCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:               "status [NAME...]",
		Short:             "Show each service's state and address; exit 1 unless all are up and logs are being taken",
		Args:              cli.ClusterNames(0, -1),
		ValidArgsFunction: cli.CompleteClusters,
		RunE: cli.Reading(func(ctx context.Context, m *lifecycle.Manager, names []string) error {
			statuses, err := readStatuses(ctx, m, names, true)
			if err != nil {
				return err
			}
			return showStatuses(statuses, asJSON)
		}),
	}
	cli.AddJSONFlag(command, &asJSON)
	return command
}
