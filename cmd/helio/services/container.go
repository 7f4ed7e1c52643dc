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
		return &cobra.Command{Use: name, Args: cobra.NoArgs, RunE: cli.Changing(func(ctx context.Context, m *lifecycle.Manager, _ []string) error { return run(ctx, m) })}
	}
	command := cli.Parent("container", "Prepare and check the services of docker-compose.yml",
		step("setup", compose.SetUpMeta), step("setup-demo", compose.SetUpDemo), step("load-demo", demo.Load),
		&cobra.Command{Use: "folders", Args: cobra.NoArgs, RunE: func(*cobra.Command, []string) error {
			folders, err := compose.Folders()
			fmt.Println(strings.Join(folders, "\n"))
			return err
		}},
		&cobra.Command{Use: "check", Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error { return container.Check(command.Context(), ".") }})
	command.Hidden = true
	return command
}
