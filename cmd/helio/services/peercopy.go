package services

import (
	"os"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/provisioning/runner/systemd/peercopy"
)

// PeerCopyCommand is what helio runs on two hosts to pass a file between them. It is hidden, and not a public name.
func PeerCopyCommand() *cobra.Command {
	command := cli.Parent("spread", "Pass a file from one host to another",
		&cobra.Command{Use: "offer", Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error {
			return peercopy.Offer(command.Context(), os.Stdin, os.Stdout)
		}},
		&cobra.Command{Use: "fetch FILE", Args: cli.Arguments(1, 1), RunE: func(command *cobra.Command, args []string) error {
			return peercopy.Fetch(command.Context(), os.Stdin, args[0])
		}})
	command.Hidden = true
	return command
}
