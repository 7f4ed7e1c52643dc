package clusters

import (
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"helioscope/cmd/helio/cli"
	"helioscope/platform/solrapi"
	"helioscope/provisioning/adopt"
	"helioscope/provisioning/audit"
	"helioscope/provisioning/lifecycle"
)

// AdoptCommand is `helio adopt`.
func AdoptCommand() *cobra.Command {
	var request adopt.Request
	var address, username, passwordFile, authorityFile string
	command := &cobra.Command{
		Use:   "adopt NAME META --url URL",
		Short: "Attach a SolrCloud that someone else installed",
		Long: `Adopt finds a SolrCloud's nodes from one of them, logs in to their hosts, and installs the agents by a rolling restart.
It adds one line to each node's solr.in.sh, and changes nothing else of Solr's. "helio detach" takes that out again.
With --bundle it logs in nowhere, and prints the same files as a tar archive for your own configuration management.`,
		Example: `  helio adopt legacy meta --url http://solr1:8983/solr --dry-run
  helio adopt legacy meta --url https://solr1:8983/solr --username ops --password-file pw --ca-file ca.pem
  helio adopt legacy meta --url http://solr1:8983/solr --bundle > agents.tar`,
		Args: cli.ClusterNames(2, 2),
		RunE: cli.Changing(func(ctx context.Context, m *lifecycle.Manager, args []string) (err error) {
			request.Name, request.Meta = args[0], args[1]
			if request.Bundle && !m.DryRun && term.IsTerminal(int(os.Stdout.Fd())) {
				return cli.Usagef("the archive would go to a terminal; add `> agents.tar`")
			}
			if address != "" {
				request.URL, err = adopt.ParseURL(address)
				if err != nil {
					return cli.Usage(err)
				}
			}
			if request.Inventory != "" {
				request.Inventory, err = filepath.Abs(request.Inventory)
				if err != nil {
					return err
				}
			}
			request.Access, err = solrapi.ReadAccess(username, passwordFile, authorityFile)
			if err != nil {
				return err
			}
			return runAdopt(ctx, m, request)
		}),
	}
	flags := command.Flags()
	flags.StringVar(&address, "url", "", "the `ADDRESS` of any one node; a rerun needs none")
	flags.StringVar(&username, "username", "", "the `USER` for Basic authentication")
	flags.StringVar(&passwordFile, "password-file", "", "the `FILE` with that user's password")
	flags.StringVar(&authorityFile, "ca-file", "",
		"the PEM `FILE` with the authority of the nodes' certificates (default: the system's)")
	flags.StringVar(&request.Inventory, "inventory", "",
		"the `FILE` that lists its hosts (default: inventory.yaml if it lists NAME, else the nodes' own host names)")
	flags.BoolVar(&request.Bundle, "bundle", false, "print the files as a tar archive, and touch no host")
	flags.Bool("dry-run", false, "show what was found, and change nothing")
	flags.Bool("force", false, "restart a node even if it has a shard's last active replica")
	command.MarkFlagsRequiredTogether("username", "password-file")
	cli.AddLevelFlag(command)
	cli.AddSetFlag(command)
	return command
}

func runAdopt(ctx context.Context, m *lifecycle.Manager, request adopt.Request) error {
	c, err := adopt.Find(ctx, m, request)
	if err != nil {
		return err
	}
	if m.DryRun {
		return printSteps(adopt.Plan(c), nil)
	}
	return m.Audit.Record(ctx, c, audit.Action{Name: "adopt", Detail: request.Meta}, func() error {
		if request.Bundle {
			return adopt.Bundle(ctx, m, c, request.Meta, os.Stdout)
		}
		if err := adopt.Attach(ctx, m, c, request.Meta); err != nil {
			return err
		}
		cli.Note("%s is attached to %s. `helio doctor %[1]s` follows a line from each node to the store.", c.Name, request.Meta)
		return nil
	})
}
