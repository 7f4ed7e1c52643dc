package services

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/lab/demo"
	"helioscope/meta-node/compose"
	"helioscope/provisioning/lifecycle"
	"helioscope/provisioning/runner/container"
)

// ContainerCommand is what docker-compose.yml runs. It is hidden, and not a public name.
func ContainerCommand() *cobra.Command {
	step := func(name string, run func(context.Context, *lifecycle.Manager) error) *cobra.Command {
		action := func(ctx context.Context, m *lifecycle.Manager, _ []string) error { return run(ctx, m) }
		return &cobra.Command{Use: name, Args: cobra.NoArgs, RunE: cli.Changing(action)}
	}
	setUp := func(ctx context.Context, m *lifecycle.Manager) error {
		return compose.SetUpMeta(ctx, m, demo.SolrName, demo.ZooKeeperName)
	}
	command := cli.Parent("container", "Prepare and check the services of docker-compose.yml",
		step("setup", setUp), step("setup-demo", demo.SetUpContainers), step("load-demo", demo.Load),
		&cobra.Command{Use: "folders", Args: cobra.NoArgs, RunE: func(*cobra.Command, []string) error {
			folders, err := compose.MetaFolders()
			fmt.Println(strings.Join(append(folders, demo.ContainerFolders()...), "\n"))
			return err
		}},
		&cobra.Command{Use: "check", Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error {
			return container.Check(command.Context(), ".")
		}})
	command.Hidden = true
	return command
}
