package main

import (
	"os"

	"github.com/spf13/cobra"

	"helioscope/provisioning/runner/systemd/peercopy"
)

// spreadCommand is what helio runs on two hosts to pass a file between them. It is hidden, and not a public name.
func spreadCommand() *cobra.Command {
	command := parent("spread", "Pass a file from one host to another",
		&cobra.Command{Use: "offer", Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error {
			return peercopy.Offer(command.Context(), os.Stdin, os.Stdout)
		}},
		&cobra.Command{Use: "fetch FILE", Args: arguments(1, 1), RunE: func(command *cobra.Command, args []string) error {
			return peercopy.Fetch(command.Context(), os.Stdin, args[0])
		}})
	command.Hidden = true
	return command
}
