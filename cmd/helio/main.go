// Command helio watches, explains and operates SolrCloud fleets.
package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	_ "time/tzdata" // --tz works on a host without a zone database.

	"github.com/spf13/cobra"

	"helioscope/platform/httpapi"
)

// The exit codes.
const (
	exitFailed = 1
	exitUsage  = 2
)

// usageError is a mistake in the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// errUnhealthy ends a command whose output has already said what is wrong.
var errUnhealthy = errors.New("unhealthy")

func main() {
	os.Exit(run())
}

func run() (code int) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A second Ctrl-C ends the program at once.
	context.AfterFunc(ctx, stop)
	defer func() {
		fault := recover()
		if fault != nil {
			fmt.Fprintf(os.Stderr, "helio: this is a bug in helio, please report it with the command that you ran: %v\n", fault)
			code = exitFailed
		}
	}()

	root, began := newRootCommand(), false
	root.PersistentPreRun = func(*cobra.Command, []string) { began = true }
	command, err := root.ExecuteContextC(httpapi.OnUnread(ctx, warnOfUnread))
	_, isUsage := errors.AsType[usageError](err)
	refused, ok := errors.AsType[*httpapi.Error](err)
	if ok && refused.Status == http.StatusBadRequest {
		isUsage = true
	}
	if code, own := errors.AsType[exitWith](err); own {
		return int(code)
	}
	switch {
	case err == nil:
		return 0
	case isUsage || !began:
		fmt.Fprintf(os.Stderr, "helio: %s\nSee `%s --help`.\n", printable(err.Error()), command.CommandPath())
		return exitUsage
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "\nhelio: interrupted. Run the same command again to finish. `helio status` shows what is running, and `helio stop` stops it.")
	case !errors.Is(err, errUnhealthy):
		fmt.Fprintf(os.Stderr, "helio: %s\n", printable(err.Error()+advice(err)))
	}
	return exitFailed
}

// advice is the next step for the errors that any command can meet.
func advice(err error) string {
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return "\nThe disk is full. Free some space, or set HELIO_HOME and HELIO_CACHE to a larger disk, and run the same command again."
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS), errors.Is(err, syscall.ENOTDIR):
		return "\nCheck that path's owner and mode. HELIO_HOME and HELIO_CACHE must be folders that you can write to."
	}
	return ""
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "helio",
		Short: "Watch, explain and operate SolrCloud fleets",
		Long: `Helioscope watches, explains and operates SolrCloud fleets.

Start with "helio demo". State is in $HELIO_HOME, with the settings in helio.yaml, and downloads are in
$HELIO_CACHE. Exit codes: 0 fine, 1 failed or unhealthy, 2 wrong usage.`,
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Create:", []*cobra.Command{demoCommand(), metaCommand(), zkCommand(), solrCommand(), addForceFlag(attachCommand()), addForceFlag(detachCommand()), adoptCommand()}},
		{"Operate:", []*cobra.Command{listCommand(), statusCommand(), addForceFlag(startCommand()), stopCommand(), restartCommand(), destroyCommand(), collectionCommand(), configCommand(), patchCommand(), backupCommand(), restoreCommand(), sshCommand(), execCommand(), agentCommand(), ec2Command()}},
		{"Investigate:", []*cobra.Command{logsCommand(), diagnoseCommand(), digestCommand(), traceCommand(), doctorCommand(), drillCommand()}},
		{"Size:", []*cobra.Command{benchCommand(), capacityCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	root.AddCommand(versionCommand(), serveCommand(), spreadCommand(), restrictCommand(), containerCommand(), imageCommand())
	root.SetVersionTemplate(versionLine())
	return root
}

// parent is a command that only holds others. Cobra would answer a mistyped one of them with help and exit code 0.
func parent(use, short string, children ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error {
		return command.Help()
	}}
	command.AddCommand(children...)
	return command
}

// arguments checks the count of a command's arguments, and names them when it is wrong. A most of -1 is no limit.
func arguments(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("wrong number of arguments; the form is: %s", command.UseLine())
		}
		return nil
	}
}
