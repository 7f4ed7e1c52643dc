package clusters

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	metanode "helioscope/meta-node"
	"helioscope/platform/cluster"
	"helioscope/platform/component"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

const maxNodes = 64

var providers = []string{lifecycle.DefaultProvider, cluster.OverSSH, cluster.OnEC2}

type defineFunc func(context.Context, *lifecycle.Manager, cluster.Cluster) (*cluster.Cluster, error)

// newCommand is the "new" of one role. Its flags fill in wanted.
func newCommand(role cluster.Role, short, example string, wanted *cluster.Cluster, define defineFunc) *cobra.Command {
	var fillOrder func(*cluster.Cluster) error
	command := &cobra.Command{
		Use:     "new NAME",
		Short:   short,
		Long:    short + ".\n\nIt returns when every service is ready. Running it again finishes or confirms the work.",
		Example: example,
		Args:    cli.ClusterNames(1, 1),
		PreRunE: func(command *cobra.Command, _ []string) error {
			if command.Flags().Changed("nodes") && (wanted.Nodes < 1 || wanted.Nodes > maxNodes) {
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
				var err error
				wanted.Inventory, err = filepath.Abs(wanted.Inventory)
				if err != nil {
					return err
				}
			}
			if command.Flags().Changed("nodes-per-host") && (wanted.NodesPerHost < 1 || wanted.NodesPerHost > maxNodes) {
				return cli.Usagef("--nodes-per-host is from 1 to %d", maxNodes)
			}
			if err := component.CheckSolrVersion(wanted.SolrVersion); wanted.SolrVersion != "" && err != nil {
				return cli.Usage(err)
			}
			return fillOrder(wanted)
		},
		RunE: cli.Changing(func(ctx context.Context, m *lifecycle.Manager, args []string) error {
			wanted.Name = args[0]
			c, err := define(ctx, m, *wanted)
			if err != nil {
				return err
			}
			if m.DryRun {
				return printSteps(m.Plan(ctx, c))
			}
			if err := m.Act(ctx, c, lifecycle.Action{Name: role.Command() + " new"}, func() error { return m.Start(ctx, c) }); err != nil {
				return err
			}
			return printStatus(ctx, m, args, false)
		}),
	}
	command.Flags().StringVar(&wanted.Provider, "provider", "", "where it runs: local, as processes on this machine's loopback (the default), ssh or ec2")
	command.Flags().StringVar(&wanted.Inventory, "inventory", "", "the `FILE` that lists its hosts for --provider ssh (default: inventory.yaml beside helio.yaml)")
	command.Flags().Bool("dry-run", false, "show the plan, and change nothing")
	fillOrder = addEC2Flags(command, role)
	cli.AddSetFlag(command)
	return AddForceFlag(command)
}

func printSteps(steps []string, err error) error {
	for _, step := range steps {
		fmt.Println(cli.Printable(step))
	}
	return err
}

func MetaCommand() *cobra.Command {
	var wanted cluster.Cluster
	create := newCommand(cluster.Meta, "Create a meta node, which takes, keeps and shows the logs and metrics of Solr clusters",
		"  helio meta new meta\n  helio meta new meta --set store.retention_days=90", &wanted, metanode.Define)
	create.Flags().String("route", "", "the `ROUTE` from the broker to the indexer: direct, or logstash for the site's own filters (default: logstash on a remote host that has it, else direct)")
	return cli.Parent("meta", "Create and repair a meta node, and show the ways into it",
		create, accessCommand(), bundleCommand(), repairCommand())
}

func ZkCommand() *cobra.Command {
	var wanted cluster.Cluster
	create := newCommand(cluster.ZooKeeper, "Create a ZooKeeper ensemble, which any number of Solr clusters can share", "  helio zk new zk --nodes 3", &wanted, fleet.DefineZooKeeper)
	create.Flags().IntVar(&wanted.Nodes, "nodes", 0, "how many servers (default: 1 on this machine, 3 on EC2, and one on each listed host)")
	return cli.Parent("zk", "Create a ZooKeeper ensemble", create)
}

func SolrCommand() *cobra.Command {
	var wanted cluster.Cluster
	var tarball string
	create := newCommand(cluster.Solr, "Create a SolrCloud cluster", "  helio solr new shop --zk zk --nodes 2 --meta meta\n  helio solr new shop --provider ssh --nodes-per-host 2", &wanted,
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

func attach(ctx context.Context, m *lifecycle.Manager, name, meta string, action lifecycle.Action) error {
	change := func() error { return fleet.Attach(ctx, m, name, meta) }
	c, err := m.Home.Load(name)
	if err == nil {
		return m.Act(ctx, c, action, change)
	}
	return change()
}

func AttachCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "attach CLUSTER META",
		Short: "Send a Solr cluster's logs and metrics to a meta node",
		Long: `Attach puts the Log4j appender and jmx_exporter into each Solr node, starts collectd, node_exporter and the agent,
on a remote ensemble's hosts too, and tells Prometheus. Running nodes restart one at a time,
each when the replicas of the one before are active.`,
		Example:           "  helio attach shop meta\n  helio attach shop meta --level WARN",
		Args:              cli.ClusterNames(2, 2),
		ValidArgsFunction: cli.CompleteClusters,
		RunE: cli.Changing(func(ctx context.Context, m *lifecycle.Manager, args []string) error {
			return attach(ctx, m, args[0], args[1], lifecycle.Action{Name: "attach", Detail: "to " + args[1]})
		}),
	}
	cli.AddLevelFlag(command)
	cli.AddSetFlag(command)
	return command
}

func DetachCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "detach CLUSTER",
		Short:             "Undo attach; the logs already stored stay",
		Args:              cli.ClusterNames(1, 1),
		ValidArgsFunction: cli.CompleteClusters,
		RunE: cli.Changing(func(ctx context.Context, m *lifecycle.Manager, args []string) error {
			return attach(ctx, m, args[0], "", lifecycle.Action{Name: "detach"})
		}),
	}
}
