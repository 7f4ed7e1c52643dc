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

	"helioscope/cmd/helio/cli"
	"helioscope/cmd/helio/clusters"
	"helioscope/cmd/helio/investigate"
	"helioscope/cmd/helio/logs"
	"helioscope/cmd/helio/services"
	"helioscope/cmd/helio/trials"
	"helioscope/platform/httpapi"
)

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
			code = cli.ExitFailed
		}
	}()

	root, began := newRootCommand(), false
	root.PersistentPreRun = func(*cobra.Command, []string) { began = true }
	command, err := root.ExecuteContextC(httpapi.OnUnread(ctx, logs.WarnOfUnread))
	_, isUsage := errors.AsType[cli.UsageError](err)
	refused, ok := errors.AsType[*httpapi.Error](err)
	if ok && refused.Status == http.StatusBadRequest {
		isUsage = true
	}
	if code, own := errors.AsType[cli.ExitWith](err); own {
		return int(code)
	}
	switch {
	case err == nil:
		return 0
	case isUsage || !began:
		fmt.Fprintf(os.Stderr, "helio: %s\nSee `%s --help`.\n", cli.Printable(err.Error()), command.CommandPath())
		return cli.ExitUsage
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "\nhelio: interrupted. Run the same command again to finish. `helio status` shows what is running, and `helio stop` stops it.")
	case !errors.Is(err, cli.ErrUnhealthy):
		fmt.Fprintf(os.Stderr, "helio: %s\n", cli.Printable(err.Error()+advice(err)))
	}
	return cli.ExitFailed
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
		{"Create:", []*cobra.Command{trials.DemoCommand(), clusters.MetaCommand(), clusters.ZkCommand(), clusters.SolrCommand(), clusters.AddForceFlag(clusters.AttachCommand()), clusters.AddForceFlag(clusters.DetachCommand()), clusters.AdoptCommand()}},
		{"Operate:", []*cobra.Command{clusters.ListCommand(), clusters.StatusCommand(), clusters.AddForceFlag(clusters.StartCommand()), clusters.StopCommand(), clusters.RestartCommand(), clusters.DestroyCommand(), clusters.CollectionCommand(), clusters.ConfigCommand(), clusters.PatchCommand(), clusters.BackupCommand(), clusters.RestoreCommand(), clusters.SshCommand(), clusters.ExecCommand(), services.AgentCommand(), clusters.Ec2Command()}},
		{"Investigate:", []*cobra.Command{logs.Command(), investigate.DiagnoseCommand(), investigate.DigestCommand(), investigate.TraceCommand(), clusters.DoctorCommand(), trials.DrillCommand()}},
		{"Size:", []*cobra.Command{trials.BenchCommand(), trials.CapacityCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	root.AddCommand(versionCommand(), services.ServeCommand(), services.SpreadCommand(), services.RestrictCommand(), services.ContainerCommand(), services.ImageCommand())
	root.SetVersionTemplate(versionLine())
	return root
}
