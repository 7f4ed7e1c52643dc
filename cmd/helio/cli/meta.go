package cli

import (
	"context"

	"github.com/spf13/cobra"

	"helioscope/platform/cluster"
)

// OnMeta adds --meta to a command, and runs an action on that meta node.
func OnMeta(command *cobra.Command, action func(ctx context.Context, meta *cluster.Cluster, args []string) error) *cobra.Command {
	AddMetaFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		return WithMeta(command, func(meta *cluster.Cluster) error { return action(command.Context(), meta, args) })
	}
	return command
}

// AddMetaFlag adds --meta to a command.
func AddMetaFlag(command *cobra.Command) {
	command.Flags().String("meta", "", "the `META` node (default: the only one)")
}

// WithMeta runs an action on the meta node that --meta names, or on the home's only one.
func WithMeta(command *cobra.Command, action func(*cluster.Cluster) error) error {
	name, _ := command.Flags().GetString("meta")
	if err := cluster.CheckName(name); name != "" && err != nil {
		return Usage(err)
	}
	home, pool, err := findHome()
	if err != nil {
		return err
	}
	defer pool.Close()
	meta, err := home.Pick(cluster.Meta, name, "--meta")
	if err != nil {
		return err
	}
	return action(meta)
}
