package main

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
)

// `make build` sets these from git.
var version, commit = "unknown", "unknown"

func versionLine() string {
	return fmt.Sprintf("helio %s, commit %s, %s\n", version, commit, runtime.Version())
}

func versionCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use: "version", Short: "Show the version, and the commit that it was built from", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if asJSON {
				return cli.PrintJSON(map[string]string{"version": version, "commit": commit, "go": runtime.Version()})
			}
			_, err := fmt.Print(versionLine())
			return err
		},
	}
	cli.AddJSONFlag(command, &asJSON)
	return command
}
