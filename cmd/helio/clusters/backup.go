package clusters

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/platform/cluster"
	"helioscope/provisioning/backup"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

const aboutLocations = `

LOCATION is a folder that all the cluster's hosts share, or s3://BUCKET/PREFIX. The first use of one restarts the nodes,
one at a time, after asking. After an interruption the work goes on in Solr, and the same command waits for it.`

// onStore makes a command whose arguments are a Solr cluster, a collection and a location.
func onStore(command *cobra.Command, action func(ctx context.Context, store backup.Store, collection string) error) *cobra.Command {
	yes := command.Flags().BoolP("yes", "y", false, "do not ask before restarting the nodes")
	cli.AddSetFlag(command)
	command.Args = clusterFirst(3, 3)
	command.RunE = onCluster(func(ctx context.Context, m *lifecycle.Manager, c *cluster.Cluster, collection string) error {
		location, err := backup.ParseLocation(c, command.Flags().Arg(2))
		if err != nil {
			return cli.Usage(err)
		}
		return action(ctx, backup.Store{Manager: m, Cluster: c, Location: location, Confirm: func(question string) bool { return *yes || cli.Confirm(ctx, question) }}, collection)
	})
	return AddForceFlag(command)
}

func BackupCommand() *cobra.Command {
	var list, asJSON bool
	command := onStore(&cobra.Command{
		Use:     "backup CLUSTER COLLECTION LOCATION",
		Short:   "Back a collection up to a shared folder or to S3",
		Long:    "Backup saves a collection's documents and configset. Each backup copies only the files that are new." + aboutLocations,
		Example: "  helio backup shop products /mnt/backups\n  helio backup shop products s3://backups/shop --list",
	}, func(ctx context.Context, store backup.Store, collection string) (err error) {
		points := make([]backup.Point, 1)
		if list {
			points, err = store.List(ctx, collection)
		} else {
			action := lifecycle.Action{Name: "backup", Detail: fmt.Sprint(collection, " to ", store.Location)}
			err = cli.Acting(ctx, store.Manager, store.Cluster.Name, action, func(c *cluster.Cluster) (err error) {
				store.Cluster = c
				points[0], err = store.Save(ctx, collection)
				return err
			})
		}
		if err != nil {
			return err
		}
		return printPoints(points, asJSON)
	})
	command.Flags().BoolVar(&list, "list", false, "list the collection's backups there, and make none")
	cli.AddJSONFlag(command, &asJSON)
	return command
}

func printPoints(points []backup.Point, asJSON bool) error {
	if asJSON {
		return cli.PrintJSON(map[string]any{"backups": points})
	}
	var rows [][]any
	for _, p := range points {
		rows = append(rows, []any{p.ID, p.Started, p.Files, fmt.Sprintf("%.1f MB", p.Megabytes), p.ConfigSet})
	}
	return cli.PrintTable("ID STARTED FILES SIZE CONFIGSET", rows)
}

func RestoreCommand() *cobra.Command {
	var from, configSet string
	var id uint32
	command := &cobra.Command{
		Use:     "restore CLUSTER COLLECTION LOCATION",
		Short:   "Create a collection from a backup",
		Long:    "Restore creates a collection from a backup, with its configset, and refuses a name that is in use." + aboutLocations,
		Example: "  helio restore shop products /mnt/backups\n  helio restore shop products_old s3://backups/shop --from products --id 3",
	}
	command.Flags().StringVar(&from, "from", "", "the `COLLECTION` that was backed up (default: the one of the same name)")
	command.Flags().StringVar(&configSet, "configset", "", "use the cluster's configset of this `NAME` in place of the backup's")
	command.Flags().Uint32Var(&id, "id", 0, "the backup's `NUMBER` in helio backup --list (default: the newest)")
	return onStore(command, func(ctx context.Context, store backup.Store, collection string) error {
		if err := fleet.CheckCollectionName(from); from != "" && err != nil {
			return cli.Usage(err)
		}
		wanted := backup.Latest
		if command.Flags().Changed("id") {
			wanted = int(id)
		}
		action := lifecycle.Action{Name: "restore", Detail: fmt.Sprint(collection, " from ", store.Location)}
		return cli.Acting(ctx, store.Manager, store.Cluster.Name, action, func(c *cluster.Cluster) error {
			store.Cluster, store.ConfigSet = c, configSet
			return store.Restore(ctx, collection, from, wanted)
		})
	})
}
