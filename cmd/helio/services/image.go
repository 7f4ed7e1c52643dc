package services

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/provisioning/image"
	"helioscope/provisioning/lifecycle"
)

// ImageCommand is what the Dockerfile and Packer run. It is hidden, and not a public name.
func ImageCommand() *cobra.Command {
	var withoutMakers bool
	command := &cobra.Command{
		Use:       "image " + strings.Join(image.Kinds(), "|"),
		Short:     "Install, as root, everything that an image of one kind runs",
		Hidden:    true,
		ValidArgs: image.Kinds(),
		Args:      cobra.MatchAll(cli.Arguments(1, 1), cobra.OnlyValidArgs),
		RunE: cli.Reading(func(ctx context.Context, m *lifecycle.Manager, args []string) error {
			return image.Install(ctx, args[0], withoutMakers, m.Report)
		}),
	}
	command.Flags().BoolVar(&withoutMakers, "without-makers", false,
		"leave out Logstash and Grafana, which come from their makers' repositories")
	return command
}
