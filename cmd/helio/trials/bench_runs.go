package trials

import (
	"cmp"
	"os"
	"time"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/lab/loadtest"
	"helioscope/platform/cluster"
)

func benchListCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use: "list", Short: "List the runs that are kept in the home", Args: cli.Arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			home, err := cluster.FindHome()
			if err != nil {
				return err
			}
			runs, err := loadtest.List(home, func(err error) { cli.Note("helio: %v", err) })
			switch {
			case err != nil:
				return err
			case asJSON:
				return cli.PrintJSON(map[string]any{"runs": runs})
			case len(runs) == 0:
				cli.Note("There is no run yet. `helio bench index` or `helio bench query` makes one.")
				return nil
			}
			var rows [][]any
			for _, run := range runs {
				rows = append(rows, []any{run.ID, run.Cluster, run.Ended.Sub(run.Started).Round(time.Second), run.Headline(), run.Stopped})
			}
			return cli.PrintTable("RUN CLUSTER TOOK BEST STOPPED", rows)
		},
	}
	cli.AddJSONFlag(command, &asJSON)
	return command
}

func benchCompareCommand() *cobra.Command {
	var asJSON bool
	var html string
	command := &cobra.Command{
		Use:     "compare BEFORE AFTER",
		Short:   "Compare two runs, each given by its id, folder or run.json",
		Example: "  helio bench compare old/ new/ --html compared.html",
		Args:    cli.Arguments(2, 2),
		RunE: func(_ *cobra.Command, names []string) error {
			if err := cli.CheckReportPath("html", html, ".html"); err != nil {
				return err
			}
			home, err := cluster.FindHome()
			if err != nil {
				return err
			}
			before, beforeErr := loadtest.Find(home, names[0])
			after, afterErr := loadtest.Find(home, names[1])
			if err := cmp.Or(beforeErr, afterErr); err != nil {
				return err
			}
			compared, err := loadtest.Compare(before, after)
			switch {
			case err != nil:
				return err
			case asJSON:
				return cli.PrintJSON(compared)
			case html != "":
				return cli.WriteReport(html, compared.WriteHTML)
			}
			return compared.WriteText(os.Stdout)
		},
	}
	cli.AddJSONFlag(command, &asJSON)
	command.Flags().StringVar(&html, "html", "", "write a page with charts to this `FILE`, or to standard output for -")
	command.MarkFlagsMutuallyExclusive("json", "html")
	return command
}
