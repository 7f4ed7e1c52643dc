package clusters

import (
	"context"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/meta-node/doctor"
	"helioscope/provisioning/lifecycle"
)

// DoctorCommand is `helio doctor`.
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
			clusters, err := selectClusters(m, names)
			if err != nil {
				return err
			}
			findings, err := doctor.Examine(ctx, m, clusters)
			if err != nil {
				return err
			}
			return exitError(printFindings(findings, asJSON), !doctor.AnyFailed(findings))
		}),
	}
	cli.AddJSONFlag(command, &asJSON)
	return command
}

func printFindings(findings []doctor.Finding, asJSON bool) error {
	if len(findings) == 0 && !asJSON {
		return nil
	}
	var rows [][]any
	for _, f := range findings {
		if f.Advice != "" {
			f.Detail += "; " + f.Advice
		}
		rows = append(rows, []any{f.Cluster, f.Check, f.Target, f.Result, f.Detail})
	}
	return printItems(asJSON, "checks", findings, "CLUSTER CHECK TARGET RESULT DETAIL", rows)
}
