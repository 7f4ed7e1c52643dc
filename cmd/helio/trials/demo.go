package trials

import (
	"context"
	"fmt"
	"os"
	"os/exec"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/lab/demo"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

// DemoCommand is `helio demo`.
func DemoCommand() *cobra.Command {
	var detach bool
	command := &cobra.Command{
		Use:   "demo",
		Short: "Run the whole stack on this machine, with a small SolrCloud under light traffic",
		Long: `Demo creates the meta node "meta", the ensemble "zk", the two-node cluster "demo" and its collection
"products", and sends it queries and updates, some of them slow or wrong. Running it again finishes or confirms
the work. Without --detach it stays until Ctrl-C, and then stops the three clusters and keeps their data.`,
		Args: cobra.NoArgs,
		RunE: cli.Reading(func(ctx context.Context, m *lifecycle.Manager, _ []string) error {
			var stack demo.Stack
			err := cli.Locked(ctx, m, func() (err error) {
				stack, err = demo.Start(ctx, m)
				return err
			})
			if err != nil {
				return err
			}
			printWelcome(stack)
			if detach {
				fmt.Printf("It runs in the background. `%[1]s stop` stops it, and `%[1]s destroy --all` removes it.\n", ownName())
				return nil
			}
			fmt.Println("Press Ctrl-C to stop it. Its logs are kept.")
			<-ctx.Done()
			ctx = context.WithoutCancel(ctx)
			return cli.Locked(ctx, m, func() error { return m.Stop(ctx, stack.Clusters()...) })
		}),
	}
	command.Flags().BoolVarP(&detach, "detach", "d", false, "leave it running in the background")
	cli.AddLevelFlag(command)
	cli.AddSetFlag(command)
	return command
}

// ownName is how the user can call this program again.
func ownName() string {
	if _, err := exec.LookPath(os.Args[0]); err != nil {
		return "helio"
	}
	return shellescape.Quote(os.Args[0])
}

func printWelcome(stack demo.Stack) {
	solr := fleet.NodeURLs(stack.Solr)
	fmt.Printf(`
Helioscope is running.

  Logs        %[1]s
  Dashboards  %[1]s/dashboards
  Banana      %s
  Prometheus  %s
`, stack.Meta.Member("console").URL(), stack.Meta.Member("banana").URL(), stack.Meta.Member("prometheus").URL())
	for i, address := range solr {
		fmt.Printf("  Solr %-6d %s\n", i+1, address)
	}
	fmt.Printf(`
Send a bad query, find its error, and find the slow queries:

  curl '%s/%s/select?q=nosuchfield:1' && sleep 2
  %[3]s logs search 'SolrException nosuchfield'
  %[3]s logs search 'kind:query qtime>1000' --limit 5

Then provoke a real incident, and have its cause named:

  %[3]s drill filter-cache-thrash

`, solr[0], demo.Collection, ownName())
}
