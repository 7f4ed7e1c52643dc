package main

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

const aboutFiles = `A FILE is a log of Solr 4 to 10, Jetty, ZooKeeper or the JVM, gzipped or not, a folder of them, or "-" for standard input.`

// logFiles are the files that a command reads, and its flags about them.
type logFiles struct {
	options parse.Options
	start   string
	sets    []parse.Set
	meter   *meter
	// read and failed count files.
	read, failed int
}

func (f *logFiles) addStartFlag(command *cobra.Command) {
	command.Flags().StringVar(&f.start, "start", "", "the `TIME` at which the JVM started, for a log that has only uptimes")
}

func (f *logFiles) addLabelFlags(command *cobra.Command, tz *zoneFlag) {
	f.addStartFlag(command)
	command.Flags().Var(tz, "tz", "the time zone of the times that name none")
	command.Flags().StringVar(&f.options.Cluster, "cluster", "", "label the events with this cluster `NAME`")
	command.Flags().StringVar(&f.options.Host, "host", "", "label the events with this host `NAME`")
	command.Flags().StringVar(&f.options.Node, "node", "", "label the events with this node `NAME`, such as solr1:8983_solr")
}

func (f *logFiles) find(paths []string, zone *time.Location) error {
	span, err := timerange.Parse(f.start, "", time.Now(), zone)
	if err != nil {
		return usagef("--start%s", strings.TrimPrefix(err.Error(), "since"))
	}
	f.options.Zone, f.options.Start, f.meter = zone, span.Since, new(meter)
	f.sets = parse.Find(paths, zone)
	if f.sets == nil {
		return fmt.Errorf("%s has no files; give the folder that has the logs", strings.Join(paths, ", "))
	}
	return nil
}

func (f *logFiles) showProgress() {
	var total int64
	for _, set := range f.sets {
		for _, file := range set {
			total += file.Size
		}
	}
	f.meter = newMeter(total, "% .0f / % .0f")
}

// each visits every file. One that fails is reported, and the rest are still read.
func (f *logFiles) each(ctx context.Context, visit func(parse.File, parse.Source) error) error {
	defer f.meter.close()
	// A read from a terminal or a pipe cannot be cancelled, so Ctrl-C does not wait for it.
	done := make(chan struct{})
	go func() {
		defer close(done)
		for _, set := range f.sets {
			_ = set.Each(f.options, f.meter.add, func(file parse.File, read parse.Source) error {
				if err := visit(file, read); ctx.Err() == nil {
					f.judge(file, err)
				}
				return ctx.Err()
			})
		}
	}()
	select {
	case <-done:
		return f.verdict()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// merge passes on the events of all files in order of time. It fails only if no file could be read: see verdict.
func (f *logFiles) merge(ctx context.Context, emit func(*event.Event)) error {
	f.showProgress()
	defer f.meter.close()
	f.options.WithoutIDs = true
	var all parse.Summary
	err := parse.Merge(ctx, f.sets, f.options, f.meter.add, emit, func(outcome parse.Outcome) {
		f.judge(outcome.File, outcome.Err)
		if outcome.Err == nil && (outcome.Skipped > 0 || outcome.Anchor != "") {
			f.meter.note("%s: %s", oneLine(outcome.Path), describeSummary(outcome.Summary))
		}
		if !errors.Is(outcome.Err, parse.ErrNoLog) {
			all.Lines, all.Events = all.Lines+outcome.Lines, all.Events+outcome.Events
		}
	})
	if err != nil {
		return err
	}
	if f.read == 0 && all.Events == 0 {
		return f.verdict()
	}
	f.meter.note("Read %s in %s of %s.", render.Counted(all.Events, "event"), render.Counted(all.Lines, "line"), render.Counted(f.read, "file"))
	return nil
}

func (f *logFiles) judge(file parse.File, err error) {
	switch {
	case err == nil:
		f.read++
	case file.InFolder && errors.Is(err, parse.ErrNoLog):
		f.meter.note("%s: left out, as it is no log", oneLine(file.Path))
	default:
		f.failed++
		f.meter.note("helio: %s: %v", oneLine(file.Path), err)
	}
}

func (f *logFiles) verdict() error {
	switch {
	case f.failed > 0:
		return errUnhealthy
	case f.read == 0:
		return errors.New("none of the files is a log; name one to see why")
	}
	return nil
}

func describeSummary(s parse.Summary) string {
	text := render.Counted(s.Events, "event") + " in " + render.Counted(s.Lines, "line")
	if s.Layouts != nil {
		text += " (" + strings.Join(s.Layouts, "; ") + ")"
	}
	text += fmt.Sprintf(", %d joined", s.Joined)
	if s.Other > 0 {
		text += fmt.Sprintf(", %d blank or detail", s.Other)
	}
	text += fmt.Sprintf(", %d not understood", s.Skipped)
	if s.Skipped > 0 {
		text += fmt.Sprintf(" (the first is line %d)", s.FirstSkipped)
	}
	if s.Anchor != "" {
		text += "; it has only uptimes: " + s.Anchor
	}
	return text
}
