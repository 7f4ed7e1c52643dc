package logs

import (
	"bufio"
	"cmp"
	"os"

	"github.com/go-faster/jx"
	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/pipelines/enrich"
	"helioscope/pipelines/event"
	"helioscope/pipelines/parse"
	"helioscope/platform/render"
)

func parseCommand() *cobra.Command {
	var files cli.LogFiles
	var tz cli.ZoneFlag
	command := &cobra.Command{
		Use:   "parse FILE...",
		Short: "Print the events of log files as JSON, one a line, with no server",
		Long:  cli.AboutFiles + "\nA summary of each file, on standard error, accounts for all its lines.",
		Args:  cli.Arguments(1, -1),
		RunE: func(command *cobra.Command, paths []string) error {
			if err := files.Find(paths, tz.Zone()); err != nil {
				return err
			}
			return files.Each(command.Context(), printEvents)
		},
	}
	files.AddLabelFlags(command, &tz)
	command.Flags().Bool("json", true, "print JSON, as it always does")
	return command
}

func printEvents(file parse.File, read parse.Source) error {
	out := bufio.NewWriterSize(os.Stdout, 64<<10)
	var line jx.Writer
	summary, err := read(func(e *event.Event) error {
		enrich.Apply(e)
		line.Reset()
		e.Write(&line)
		_, err := out.WriteString(render.Printable(string(line.Buf)) + "\n")
		// A pipe has no size. It may be a log that is being written, so each event is shown at once.
		if file.Size == 0 {
			return out.Flush()
		}
		return err
	})
	if err := cmp.Or(err, out.Flush()); err != nil {
		return err
	}
	cli.Note("%s: %s", render.OneLine(file.Name), summary.Describe())
	return nil
}
