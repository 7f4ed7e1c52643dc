package clusters

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"helioscope/cmd/helio/cli"
	metanode "helioscope/meta-node"
	"helioscope/platform/cluster"
	"helioscope/platform/component"
	"helioscope/platform/render"
	"helioscope/provisioning/audit"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

const maxNodes = 64

var providers = []string{cluster.Local, cluster.OverSSH, cluster.OnEC2}

type defineFunc func(context.Context, *lifecycle.Manager, cluster.Cluster) (*cluster.Cluster, error)

// newCommand is the "new" of one role. Its flags fill in wanted.
func newCommand(role cluster.Role, short, example string, wanted *cluster.Cluster, define defineFunc) *cobra.Command {
	command := &cobra.Command{
		Use:     "new NAME",
		Short:   short,
		Long:    short + ".\n\nIt returns when every service is ready. Running it again finishes or confirms the work.",
		Example: example,
		Args:    cli.ClusterNames(1, 1),
		RunE: cli.Changing(func(ctx context.Context, m *lifecycle.Manager, args []string) error {
			wanted.Name = args[0]
			c, err := define(ctx, m, *wanted)
			if err != nil {
				return err
			}
			if m.DryRun {
				return printSteps(m.Plan(ctx, c))
			}
			action := audit.Action{Name: role.Command() + " new"}
			if err := m.Audit.Record(ctx, c, action, func() error { return m.Start(ctx, c) }); err != nil {
				return err
			}
			// The problems are left out, so that a cluster that has started does not fail for a fault of its meta node.
			status, err := m.Status(ctx, c)
			if err != nil {
				return err
			}
			return printStatuses([]lifecycle.ClusterStatus{status}, false)
		}),
	}
	flags := command.Flags()
	flags.StringVar(&wanted.Provider, "provider", "",
		"where it runs: local, as processes on this machine's loopback (the default), ssh or ec2")
	flags.StringVar(&wanted.Inventory, "inventory", "",
		"the `FILE` that lists its hosts for --provider ssh (default: inventory.yaml beside helio.yaml)")
	flags.Bool("dry-run", false, "show the plan, and change nothing")
	fillLaunchSpec := addEC2Flags(command, role)
	command.PreRunE = func(*cobra.Command, []string) error {
		if err := checkCreateFlags(flags, wanted); err != nil {
			return err
		}
		return fillLaunchSpec(wanted)
	}
	cli.AddSetFlag(command)
	return AddForceFlag(command)
}

// checkCreateFlags also completes what --inventory implies: the provider, and a path that holds from any folder.
func checkCreateFlags(flags *pflag.FlagSet, wanted *cluster.Cluster) (err error) {
	if flags.Changed("nodes") && (wanted.Nodes < 1 || wanted.Nodes > maxNodes) {
		return cli.Usagef("--nodes is from 1 to %d", maxNodes)
	}
	if wanted.Provider != "" && !slices.Contains(providers, wanted.Provider) {
		return cli.Usagef("this helio has no provider %q; use one of %s", wanted.Provider, strings.Join(providers, ", "))
	}
	if wanted.Inventory != "" {
		wanted.Provider = cmp.Or(wanted.Provider, cluster.OverSSH)
		if wanted.Provider != cluster.OverSSH {
			return cli.Usagef("--inventory is for --provider ssh")
		}
		wanted.Inventory, err = filepath.Abs(wanted.Inventory)
		if err != nil {
			return err
		}
	}
	if flags.Changed("nodes-per-host") && (wanted.NodesPerHost < 1 || wanted.NodesPerHost > maxNodes) {
		return cli.Usagef("--nodes-per-host is from 1 to %d", maxNodes)
	}
	if err := component.CheckSolrVersion(wanted.SolrVersion); wanted.SolrVersion != "" && err != nil {
		return cli.Usage(err)
	}
	return nil
}

// printSteps prints a plan, and then returns the error that came with it.
func printSteps(steps []string, err error) error {
	for _, step := range steps {
		fmt.Println(render.Printable(step))
	}
	return err
}

// MetaCommand is `helio meta`.
func MetaCommand() *cobra.Command {
	var wanted cluster.Cluster
	create := newCommand(cluster.Meta, "Create a meta node, which takes, keeps and shows the logs and metrics of Solr clusters",
		"  helio meta new meta\n  helio meta new meta --set store.retention_days=90", &wanted, metanode.Define)
	create.Flags().String("route", "", "the `ROUTE` from the broker to the indexer: direct, or logstash for the site's own filters "+
		"(default: logstash on a remote host that has it, else direct)")
	return cli.Parent("meta", "Create and repair a meta node, and show the ways into it",
		create, accessCommand(), bundleCommand(), repairCommand())
}

// ZkCommand is `helio zk`.
func ZkCommand() *cobra.Command {
	var wanted cluster.Cluster
	create := newCommand(cluster.ZooKeeper, "Create a ZooKeeper ensemble, which any number of Solr clusters can share",
		"  helio zk new zk --nodes 3", &wanted, fleet.DefineZooKeeper)
	create.Flags().IntVar(&wanted.Nodes, "nodes", 0, "how many servers (default: 1 on this machine, 3 on EC2, and one on each listed host)")
	return cli.Parent("zk", "Create a ZooKeeper ensemble", create)
}

// SolrCommand is `helio solr`.
func SolrCommand() *cobra.Command {
	var wanted cluster.Cluster
	var tarball string
	const example = "  helio solr new shop --zk zk --nodes 2 --meta meta\n  helio solr new shop --provider ssh --nodes-per-host 2"
	create := newCommand(cluster.Solr, "Create a SolrCloud cluster", example, &wanted,
		func(ctx context.Context, m *lifecycle.Manager, wanted cluster.Cluster) (*cluster.Cluster, error) {
			if tarball != "" {
				return fleet.DefineOwnSolr(ctx, m, wanted, tarball)
			}
			return fleet.DefineSolr(ctx, m, wanted)
		})
	flags := create.Flags()
	flags.IntVar(&wanted.Nodes, "nodes", 0, "how many Solr nodes (default: 2, or as many as the listed hosts take)")
	flags.IntVar(&wanted.NodesPerHost, "nodes-per-host", 0, "how many nodes share a remote host (default: 1)")
	flags.StringVar(&tarball, "solr-tarball", "", "run your own build of Solr 9.7 or later from this `FILE`")
	flags.StringVar(&wanted.ZooKeeper, "zk", "", "the `ENSEMBLE` to use (default: the only one)")
	flags.StringVar(&wanted.Meta, "meta", "", "attach it to this `META` node from the start, which saves a restart")
	flags.StringVar(&wanted.SolrVersion, "solr-version", "", "Solr's `VERSION` (default: "+component.SolrVersions[0]+")")
	flags.String("heap", "", "each node's heap `SIZE` (default: solr.heap, which leaves most of a host to the page cache)")
	create.MarkFlagsMutuallyExclusive("solr-version", "solr-tarball")
	cli.AddLevelFlag(create)
	return cli.Parent("solr", "Create a SolrCloud cluster, and show the way into it", create, solrAccessCommand())
}
