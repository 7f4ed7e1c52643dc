package investigate

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/pipelines/event"
	"helioscope/pipelines/parse"
)

// input has the flags that say what to read, which all three commands share.
type input struct {
	files  cli.LogFiles
	times  cli.SpanFlags
	asJSON bool
}

func (in *input) addFlags(command *cobra.Command) {
	in.times.AddTo(command, "")
	in.files.AddStartFlag(command)
	cli.AddMetaFlag(command)
	cli.AddJSONFlag(command, &in.asJSON)
}

func (in *input) zone() *time.Location { return in.times.Tz.Zone() }

// eventsOf returns the events of the files and folders that the user named.
func (in *input) eventsOf(ctx context.Context, paths []string) parse.Events {
	return func(emit func(*event.Event)) error {
		if err := in.files.Find(paths, in.zone()); err != nil {
			return err
		}
		return in.files.Merge(ctx, emit)
	}
}
