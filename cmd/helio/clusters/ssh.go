package clusters

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/platform/remote"
	"helioscope/platform/render"
	"helioscope/provisioning/audit"
	"helioscope/provisioning/hostexec"
	"helioscope/provisioning/lifecycle"
)

// beforeDashes splits arguments at "--", and checks those before it.
func beforeDashes(command *cobra.Command, args []string, maxBefore int) (before, after []string, _ error) {
	before = args
	if command.ArgsLenAtDash() >= 0 {
		before, after = args[:command.ArgsLenAtDash()], args[command.ArgsLenAtDash():]
	}
	if err := clusterFirst(1, maxBefore)(command, before); err != nil {
		return nil, nil, cli.Usage(err)
	}
	return before, after, nil
}

// SSHCommand is `helio ssh`.
func SSHCommand() *cobra.Command {
	command := &cobra.Command{
		Use:               "ssh CLUSTER [HOST|MEMBER|NUMBER] [-- COMMAND...]",
		Short:             "Log in to one of a cluster's hosts, by default the first",
		Example:           "  helio ssh shop solr-2\n  helio ssh meta -- sudo journalctl -f",
		ValidArgsFunction: cli.CompleteClusters,
	}
	command.RunE = cli.Reading(func(ctx context.Context, m *lifecycle.Manager, args []string) error {
		names, words, err := beforeDashes(command, args, 2)
		if err != nil {
			return err
		}
		c, err := m.Home.Load(names[0])
		if err != nil {
			return err
		}
		hosts, err := hostexec.PickHosts(c, names[1:]...)
		if err != nil {
			return err
		}
		action := audit.Action{Name: "ssh", Detail: strings.TrimSpace(hosts[0].Name + " " + hostexec.ProgramOf(words))}
		err = m.Audit.Record(ctx, c, action, func() error { return hostexec.Shell(ctx, m.SSH.Host(hosts[0]), words) })
		exit, ran := errors.AsType[*remote.ExitError](err)
		if ran {
			return cli.ExitWith(exit.Code)
		}
		return err
	})
	return command
}

// ExecCommand is `helio exec`.
func ExecCommand() *cobra.Command {
	var only []string
	var asRoot, asJSON bool
	command := &cobra.Command{
		Use:   "exec CLUSTER -- COMMAND...",
		Short: "Run a command on all of a cluster's hosts at once; exit 1 if it fails on any",
		Long: `Exec runs a command on a cluster's hosts, and prints each line behind its host's name when all have ended.
One word is a script for the shell. Several are a program and its arguments, which no shell reads.`,
		Example:           "  helio exec shop -- uptime\n  helio exec shop --sudo -- 'du -sh /srv/helio/shop/*'",
		ValidArgsFunction: cli.CompleteClusters,
	}
	command.RunE = cli.Reading(func(ctx context.Context, m *lifecycle.Manager, args []string) error {
		names, words, err := beforeDashes(command, args, 1)
		if err != nil {
			return err
		}
		if len(words) == 0 {
			return cli.Usagef("give the command after --")
		}
		c, err := m.Home.Load(names[0])
		if err != nil {
			return err
		}
		hosts, err := hostexec.PickHosts(c, only...)
		if err != nil {
			return err
		}
		return m.Audit.Record(ctx, c, audit.Action{Name: "exec", Detail: hostexec.ProgramOf(words)}, func() error {
			outcomes := hostexec.Run(ctx, m.SSH, hosts, words, asRoot)
			return cmp.Or(printOutcomes(outcomes, asJSON), hostexec.Failure(outcomes))
		})
	})
	command.Flags().StringSliceVar(&only, "host", nil, "only on these `HOSTS`, given by name, by a member's name or by number")
	command.Flags().BoolVar(&asRoot, "sudo", false, "run it as root")
	cli.AddJSONFlag(command, &asJSON)
	return command
}

func printOutcomes(outcomes []hostexec.Outcome, asJSON bool) error {
	if asJSON {
		return cli.PrintJSON(map[string]any{"hosts": outcomes})
	}
	for _, outcome := range outcomes {
		printWithHost(os.Stdout, outcome.Host, outcome.Stdout)
		printWithHost(os.Stderr, outcome.Host, outcome.Stderr)
		if outcome.Truncated {
			cli.Note("%s: the output is cut at 16 MiB; `helio ssh` has no limit", outcome.Host)
		}
	}
	return nil
}

func printWithHost(out *os.File, host, text string) {
	for line := range strings.Lines(text) {
		fmt.Fprintf(out, "%s: %s\n", host, render.Printable(strings.TrimRight(line, "\r\n")))
	}
}
