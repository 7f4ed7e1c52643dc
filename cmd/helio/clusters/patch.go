package clusters

import (
	"context"
	"errors"
	"path"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/platform/cluster"
	"helioscope/provisioning/lifecycle"
	"helioscope/provisioning/patch"
)

func PatchCommand() *cobra.Command {
	var rollback, list, asJSON bool
	command := &cobra.Command{
		Use:   "patch CLUSTER JAR... | --rollback | --list",
		Short: "Put jars into a cluster's Solr by a rolling restart, or take them out again",
		Long: `Each jar replaces its namesake, of whatever version, or is added to Solr's WEB-INF/lib. It is uploaded once, and
the hosts pass it on. If a node does not come back, the patch is rolled back. Other clusters on the hosts keep their Solr.`,
		Example: "  helio patch shop solr-core-9.10.1-fix.jar\n  helio patch shop --rollback",
		Args: cobra.MatchAll(clusterFirst(1, -1), func(_ *cobra.Command, args []string) error {
			if (rollback || list) == (len(args) > 1) || asJSON && !list {
				return errors.New("give jars, or --rollback, or --list with or without --json")
			}
			return nil
		}),
		RunE: cli.Reading(func(ctx context.Context, m *lifecycle.Manager, args []string) error {
			c, err := m.Home.LoadAs(cluster.Solr, args[0])
			switch {
			case err != nil:
				return err
			case list:
				return printPatches(c, asJSON)
			case rollback:
				return cli.Acting(ctx, m, c.Name, lifecycle.Action{Name: "patch", Detail: "--rollback"}, func(c *cluster.Cluster) error { return patch.Rollback(ctx, m, c) })
			}
			return applyPatch(ctx, m, c, args[1:])
		}),
	}
	command.Flags().BoolVar(&rollback, "rollback", false, "take off the last patch")
	command.Flags().BoolVar(&list, "list", false, "list the cluster's patches")
	command.Flags().Bool("dry-run", false, "show what each jar would replace, and change nothing")
	cli.AddJSONFlag(command, &asJSON)
	command.MarkFlagsMutuallyExclusive("rollback", "list", "dry-run")
	return AddForceFlag(command)
}

func applyPatch(ctx context.Context, m *lifecycle.Manager, c *cluster.Cluster, paths []string) error {
	files, err := patch.Read(paths)
	if err != nil {
		return err
	}
	var lines []string
	if m.DryRun {
		jars, err := patch.Plan(ctx, m, c, files)
		for _, jar := range jars {
			lines = append(lines, patch.Describe(jar))
		}
		return printSteps(lines, err)
	}
	for _, file := range files {
		lines = append(lines, file.Name)
	}
	return cli.Acting(ctx, m, c.Name, lifecycle.Action{Name: "patch", Detail: strings.Join(lines, " ")}, func(c *cluster.Cluster) error { return patch.Apply(ctx, m, c, files) })
}

func printPatches(c *cluster.Cluster, asJSON bool) error {
	if asJSON {
		return cli.PrintJSON(map[string]any{"patches": append([]cluster.Patch{}, c.Patches...)})
	}
	var rows [][]any
	for i, p := range c.Patches {
		for _, jar := range p.Jars {
			_, replaced := path.Split(jar.Replaces)
			rows = append(rows, []any{i + 1, p.State, p.Time.Format(time.RFC3339), p.Operator, path.Base(jar.Path), replaced})
		}
	}
	return cli.PrintTable("PATCH STATE TIME OPERATOR JAR REPLACES", rows)
}
