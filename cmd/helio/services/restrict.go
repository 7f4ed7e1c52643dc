package services

import (
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/lab/loadtest/limits"
)

// RestrictCommand is what a load test runs on each host.
func RestrictCommand() *cobra.Command {
	var limit limits.Limits
	command := &cobra.Command{
		Use:    limits.Command + " PID...",
		Short:  "Take cores and memory from processes until standard input ends",
		Hidden: true,
		Args:   cli.Arguments(1, -1),
		RunE: func(command *cobra.Command, args []string) error {
			// If the load test is gone, a write to it must not kill this process before it has lifted the limits.
			signal.Ignore(syscall.SIGPIPE)
			var pids []int
			for _, arg := range args {
				pid, err := strconv.Atoi(arg)
				if err != nil || pid <= 1 {
					return cli.Usagef("%q is not a process id", arg)
				}
				pids = append(pids, pid)
			}
			return limit.Restrict(command.Context(), pids, os.Stdin, os.Stdout)
		},
	}
	command.Flags().IntVar(&limit.Cores, "cores", 0, "the cores that they keep")
	command.Flags().Uint64Var(&limit.PageCache, "page-cache", 0, "the bytes of memory to leave available")
	return command
}
