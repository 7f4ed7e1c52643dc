package clusters

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/platform/cluster"
	"helioscope/platform/solrapi"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

func CollectionCommand() *cobra.Command {
	return cli.Parent("collection", "Create, list, check, reload and delete a Solr cluster's collections",
		collectionCreateCommand(), collectionListCommand(), collectionHealthCommand(), collectionReloadCommand(), collectionDeleteCommand())
}

// onCluster makes a command whose arguments are a Solr cluster and, perhaps, a collection.
func onCluster(action func(ctx context.Context, m *lifecycle.Manager, c *cluster.Cluster, collection string) error) func(*cobra.Command, []string) error {
	return cli.Reading(func(ctx context.Context, m *lifecycle.Manager, args []string) error {
		args = append(args, "", "")
		if err := fleet.CheckCollectionName(args[1]); len(args) > 3 && err != nil {
			return cli.Usage(err)
		}
		c, err := m.Home.Pick(cluster.Solr, args[0], "its name")
		if err != nil {
			return err
		}
		if err = action(ctx, m, c, args[1]); errors.Is(err, solrapi.ErrNoAnswer) {
			return fmt.Errorf("%w; `helio start %s` starts the cluster", err, c.Name)
		}
		return err
	})
}

func collectionCreateCommand() *cobra.Command {
	var wanted fleet.NewCollection
	command := &cobra.Command{
		Use:     "create CLUSTER NAME",
		Short:   "Create a collection, or confirm the one that exists",
		Example: "  helio collection create demo books --shards 2 --replicas 2",
		Args:    cli.Arguments(2, 2),
		RunE: onCluster(func(ctx context.Context, m *lifecycle.Manager, c *cluster.Cluster, name string) error {
			if wanted.Shards < 0 || wanted.Replicas < 0 || wanted.Shards > 1024 || wanted.Replicas > 64 {
				return cli.Usagef("--shards is from 1 to 1024, and --replicas from 1 to 64")
			}
			wanted.Name = name
			return cli.Acting(ctx, m, c.Name, lifecycle.Action{Name: "collection create", Detail: name}, func(c *cluster.Cluster) error {
				return m.Report.During("Creating "+name, func() error { return fleet.CreateCollection(ctx, m, c, wanted) })
			})
		}),
	}
	command.Flags().IntVar(&wanted.Shards, "shards", 0, "how many shards (default: 1)")
	command.Flags().IntVar(&wanted.Replicas, "replicas", 0, "how many replicas of each shard (default: 1)")
	command.Flags().StringVar(&wanted.ConfigDir, "config", "", "the `FOLDER` with solrconfig.xml and the schema (default: a copy of Solr's _default)")
	return command
}

func collectionListCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "list [CLUSTER]",
		Short: "List the collections with their true health; exit 1 unless all are healthy",
		Args:  cli.Arguments(0, 1),
		RunE: onCluster(func(ctx context.Context, _ *lifecycle.Manager, c *cluster.Cluster, _ string) error {
			summaries, err := fleet.ListCollections(ctx, fleet.Client(c))
			if err != nil {
				return err
			}
			if asJSON {
				err = cli.PrintJSON(map[string]any{"collections": summaries})
			} else {
				var rows [][]any
				for _, s := range summaries {
					rows = append(rows, []any{s.Name, s.Health, s.Shards, fmt.Sprintf("%d/%d", s.ActiveReplicas, s.Replicas), s.ConfigSet})
				}
				err = cli.PrintTable("NAME HEALTH SHARDS ACTIVE CONFIGSET", rows)
			}
			if err == nil && slices.ContainsFunc(summaries, func(s fleet.CollectionSummary) bool { return s.Health != solrapi.Healthy }) {
				return cli.ErrUnhealthy
			}
			return err
		}),
	}
	cli.AddJSONFlag(command, &asJSON)
	return command
}

func collectionReloadCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "reload CLUSTER NAME",
		Short: "Make a collection read its configset again",
		Args:  cli.Arguments(2, 2),
		RunE: onCluster(func(ctx context.Context, m *lifecycle.Manager, c *cluster.Cluster, name string) error {
			return cli.Acting(ctx, m, c.Name, lifecycle.Action{Name: "collection reload", Detail: name}, func(c *cluster.Cluster) error {
				return m.Report.During("Reloading "+name, func() error { return fleet.Client(c).ReloadCollection(ctx, name) })
			})
		}),
	}
}

func collectionDeleteCommand() *cobra.Command {
	var yes bool
	command := &cobra.Command{
		Use:   "delete CLUSTER NAME",
		Short: "Delete a collection with its documents",
		Args:  cli.Arguments(2, 2),
		RunE: onCluster(func(ctx context.Context, m *lifecycle.Manager, c *cluster.Cluster, name string) error {
			state, err := fleet.Client(c).State(ctx)
			if err != nil {
				return err
			}
			_, exists := state.Collections[name]
			if !exists {
				cli.Note("%s has no collection %s, so there is nothing to delete", c.Name, name)
				return nil
			}
			if !yes && !cli.Confirm(ctx, fmt.Sprintf("Delete %s of %s, with its documents?", name, c.Name)) {
				return errors.New("nothing was deleted; answer yes, or give --yes")
			}
			return cli.Acting(ctx, m, c.Name, lifecycle.Action{Name: "collection delete", Detail: name}, func(c *cluster.Cluster) error {
				return m.Report.During("Deleting "+name, func() error { return fleet.Client(c).DeleteCollection(ctx, name) })
			})
		}),
	}
	command.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return command
}

func collectionHealthCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "health [CLUSTER [NAME]]",
		Short: "Show each shard and replica as its node tells it; exit 1 unless all are healthy",
		Args:  cli.Arguments(0, 2),
		RunE: onCluster(func(ctx context.Context, _ *lifecycle.Manager, c *cluster.Cluster, name string) error {
			collections, err := fleet.Health(ctx, c, name)
			if err != nil {
				return err
			}
			if asJSON {
				err = cli.PrintJSON(map[string]any{"collections": collections})
			} else {
				err = cli.PrintTable("COLLECTION SHARD HEALTH CORE TYPE STATE LEADER MEMBER NODE", replicaRows(collections))
			}
			if err == nil && slices.ContainsFunc(collections, func(h solrapi.CollectionHealth) bool { return h.Health != solrapi.Healthy }) {
				return cli.ErrUnhealthy
			}
			return err
		}),
	}
	cli.AddJSONFlag(command, &asJSON)
	return command
}

func replicaRows(collections []solrapi.CollectionHealth) (rows [][]any) {
	for _, collection := range collections {
		for _, shard := range collection.Shards {
			if shard.Replicas == nil {
				shard.Replicas = make([]solrapi.ReplicaHealth, 1)
			}
			for _, r := range shard.Replicas {
				rows = append(rows, []any{collection.Name, shard.Name, shard.Health, r.Core, r.Type, r.State, map[bool]string{true: "yes"}[r.Leader], r.Member, r.Node})
			}
		}
	}
	return rows
}
