package investigate

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/insight/diagnose"
	"helioscope/insight/evidence"
	metanode "helioscope/meta-node"
	"helioscope/platform/cluster"
)

type diagnoseFlags struct {
	files          cli.LogFiles
	times          cli.SpanFlags
	cluster        string
	asJSON         bool
	html, markdown string
}

func DiagnoseCommand() *cobra.Command {
	var f diagnoseFlags
	command := &cobra.Command{
		Use:   "diagnose [FILE...]",
		Short: "Name the likely causes of an incident",
		Long: `Diagnose puts pauses, sessions, elections, commits, restarts, alerts, latency and errors on one timeline, and ranks the
likely causes, each with its evidence and its fix. With no FILE it reads the meta node's logs and metrics, by default of
the last hour. With files, give each node's solr.log with its GC log and any crash file, and ZooKeeper's log.
` + cli.AboutFiles,
		Example: `  helio diagnose --since 30m
  helio diagnose node1/ node2/ zookeeper.log
  helio diagnose --since "2026-01-31 09:00" --until "2026-01-31 10:00" --markdown post-mortem.md`,
		RunE: f.run,
	}
	f.times.AddTo(command, "")
	f.files.AddStartFlag(command)
	cli.AddMetaFlag(command)
	cli.AddJSONFlag(command, &f.asJSON)
	command.Flags().StringVar(&f.cluster, "cluster", "", "on the meta node, only this cluster's `NAME`")
	command.Flags().StringVar(&f.html, "html", "", "write a page with the timeline to this `FILE`, or to standard output for -")
	command.Flags().StringVar(&f.markdown, "markdown", "", "write Markdown to this `FILE`, or to standard output for -")
	command.MarkFlagsMutuallyExclusive("json", "html", "markdown")
	return command
}

func (f *diagnoseFlags) run(command *cobra.Command, paths []string) error {
	if len(paths) > 0 && (f.cluster != "" || command.Flags().Changed("meta")) {
		return cli.Usagef("--meta and --cluster are for the meta node's logs; leave them out, or the files")
	}
	err := cmp.Or(cli.CheckReportPath("html", f.html, ".html"), cli.CheckReportPath("markdown", f.markdown, ".md"))
	view := diagnose.View{Source: strings.Join(paths, ", "), Zone: f.times.Tz.Zone()}
	switch {
	case err != nil:
	case len(paths) > 0:
		view.Report, err = f.readFiles(command.Context(), paths)
	default:
		err = cli.WithMeta(command, func(meta *cluster.Cluster) error {
			diagnosis, err := metanode.Console(meta).Diagnose(command.Context(), f.cluster, f.times.Span)
			view = diagnosis.View(view.Zone)
			return err
		})
	}
	if err == nil {
		err = f.write(view)
	}
	if err != nil || len(paths) == 0 {
		return err
	}
	return f.files.Verdict()
}

func (f *diagnoseFlags) readFiles(ctx context.Context, paths []string) (diagnose.Report, error) {
	reader := evidence.NewReader(f.times.Span)
	err := f.files.Find(paths, f.times.Tz.Zone())
	if err == nil {
		err = f.files.Merge(ctx, reader.Add)
	}
	if err != nil {
		return diagnose.Report{}, err
	}
	found := reader.Evidence()
	if found.Span.Until.IsZero() {
		return diagnose.Report{}, errors.New("the files have no events in that time; check --since and --until, and give --tz if their times are not in UTC")
	}
	return diagnose.Diagnose(found), nil
}

func (f *diagnoseFlags) write(view diagnose.View) error {
	switch {
	case f.asJSON:
		return cli.PrintJSON(struct {
			diagnose.Report
			Console string `json:"console,omitempty"`
		}{view.Report, view.Console})
	case f.html != "":
		return cli.WriteReport(f.html, view.WriteHTML)
	case f.markdown != "":
		return cli.WriteReport(f.markdown, view.WriteMarkdown)
	}
	return view.WriteText(os.Stdout)
}
