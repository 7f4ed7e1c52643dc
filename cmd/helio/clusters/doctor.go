package clusters

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/meta-node/doctor"
	"helioscope/provisioning/lifecycle"
)

func DoctorCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "doctor [NAME...]",
		Short: "Check clusters, and follow a log line from each Solr node to the store; exit 1 if a check fails",
		Long: `Doctor checks the services, the agents' jars and security policy, the ports between hosts, Prometheus's scrapes, the
clocks and the limits. It then has each Solr node log a line, searches for that, and names the stage where it stopped.`,
		Args:              cli.ClusterNames(0, -1),
		ValidArgsFunction: cli.CompleteClusters,
		RunE: cli.Reading(func(ctx context.Context, m *lifecycle.Manager, names []string) error {
			clusters, err := m.Select(names...)
			if err != nil {
				return err
			}
			if len(clusters) == 0 {
				noteEmptyHome(m)
			}
			all := []doctor.Finding{}
			for _, c := range clusters {
				m.Report.Say("%s: checking", c.Name)
				findings, err := doctor.Examine(ctx, m, c)
				if err != nil {
					return err
				}
				all = append(all, findings...)
			}
			if err := printFindings(all, asJSON); err != nil {
				return err
			}
			if slices.ContainsFunc(all, func(f doctor.Finding) bool { return f.Result == doctor.Failed }) {
				return cli.ErrUnhealthy
			}
			return nil
		}),
	}
	cli.AddJSONFlag(command, &asJSON)
	return command
}

func printFindings(findings []doctor.Finding, asJSON bool) error {
	if asJSON {
		return cli.PrintJSON(map[string]any{"checks": findings})
	}
	var rows [][]any
	for _, f := range findings {
		if f.Advice != "" {
			f.Detail += "; " + f.Advice
		}
		rows = append(rows, []any{f.Cluster, f.Check, f.Target, f.Result, f.Detail})
	}
	if rows == nil {
		return nil
	}
	return cli.PrintTable("CLUSTER CHECK TARGET RESULT DETAIL", rows)
}
