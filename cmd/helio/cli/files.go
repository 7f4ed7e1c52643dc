package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"helioscope/pipelines/event"
	"helioscope/pipelines/parse"
	"helioscope/platform/render"
	"helioscope/platform/timerange"
)

const AboutFiles = `A FILE is a log of Solr 4 to 10, Jetty, ZooKeeper or the JVM, gzipped or not, a folder of them, or "-" for standard input.`

// LogFiles are the files that a command reads, and its flags about them.
type LogFiles struct {
	Options parse.Options
	start   string
	Sets    []parse.Set
	Meter   *Meter
	// read and failed count files.
	read, failed int
}

func (f *LogFiles) AddStartFlag(command *cobra.Command) {
	command.Flags().StringVar(&f.start, "start", "", "the `TIME` at which the JVM started, for a log that has only uptimes")
}

func (f *LogFiles) AddLabelFlags(command *cobra.Command, tz *ZoneFlag) {
	f.AddStartFlag(command)
	command.Flags().Var(tz, "tz", "the time zone of the times that name none")
	command.Flags().StringVar(&f.Options.Cluster, "cluster", "", "label the events with this cluster `NAME`")
	command.Flags().StringVar(&f.Options.Host, "host", "", "label the events with this host `NAME`")
	command.Flags().StringVar(&f.Options.Node, "node", "", "label the events with this node `NAME`, such as solr1:8983_solr")
}

func (f *LogFiles) Find(paths []string, zone *time.Location) error {
	span, err := timerange.Parse(f.start, "", time.Now(), zone)
	if err != nil {
		return Usagef("--start%s", strings.TrimPrefix(err.Error(), "since"))
	}
	f.Options.Zone, f.Options.Start, f.Meter = zone, span.Since, new(Meter)
	f.Sets = parse.Find(paths, zone)
	if f.Sets == nil {
		return fmt.Errorf("%s has no files; give the folder that has the logs", strings.Join(paths, ", "))
	}
	return nil
}

func (f *LogFiles) ShowProgress() {
	var total int64
	for _, set := range f.Sets {
		for _, file := range set {
			total += file.Size
		}
	}
	f.Meter = NewMeter(total, "% .0f / % .0f")
}

// Each visits every file. One that fails is reported, and the rest are still read.
func (f *LogFiles) Each(ctx context.Context, visit func(parse.File, parse.Source) error) error {
	defer f.Meter.Close()
	// A read from a terminal or a pipe cannot be cancelled, so Ctrl-C does not wait for it.
	done := make(chan struct{})
	go func() {
		defer close(done)
		for _, set := range f.Sets {
			_ = set.Each(f.Options, f.Meter.Add, func(file parse.File, read parse.Source) error {
				if err := visit(file, read); ctx.Err() == nil {
					f.judge(file, err)
				}
				return ctx.Err()
			})
		}
	}()
	select {
	case <-done:
		return f.Verdict()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Merge passes on the events of all files in order of time. It fails only if no file could be read: see verdict.
func (f *LogFiles) Merge(ctx context.Context, emit func(*event.Event)) error {
	f.ShowProgress()
	defer f.Meter.Close()
	f.Options.WithoutIDs = true
	var all parse.Summary
	err := parse.Merge(ctx, f.Sets, f.Options, f.Meter.Add, emit, func(outcome parse.Outcome) {
		f.judge(outcome.File, outcome.Err)
		if outcome.Err == nil && (outcome.Skipped > 0 || outcome.Anchor != "") {
			f.Meter.note("%s: %s", OneLine(outcome.Path), outcome.Describe())
		}
		if !errors.Is(outcome.Err, parse.ErrNoLog) {
			all.Lines, all.Events = all.Lines+outcome.Lines, all.Events+outcome.Events
		}
	})
	if err != nil {
		return err
	}
	if f.read == 0 && all.Events == 0 {
		return f.Verdict()
	}
	f.Meter.note("Read %s in %s of %s.", render.Counted(all.Events, "event"), render.Counted(all.Lines, "line"), render.Counted(f.read, "file"))
	return nil
}

func (f *LogFiles) judge(file parse.File, err error) {
	switch {
	case err == nil:
		f.read++
	case file.InFolder && errors.Is(err, parse.ErrNoLog):
		f.Meter.note("%s: left out, as it is no log", OneLine(file.Path))
	default:
		f.failed++
		f.Meter.note("helio: %s: %v", OneLine(file.Path), err)
	}
}

func (f *LogFiles) Verdict() error {
	switch {
	case f.failed > 0:
		return ErrUnhealthy
	case f.read == 0:
		return errors.New("none of the files is a log; name one to see why")
	}
	return nil
}

// DescribeSummary says what became of a file's lines.
//
// Deprecated: use Summary.Describe.
func DescribeSummary(s parse.Summary) string { return s.Describe() }
