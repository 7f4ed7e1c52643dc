package investigate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/insight/trace"
	metanode "helioscope/meta-node"
	"helioscope/pipelines/enrich"
	"helioscope/pipelines/event"
	"helioscope/platform/cluster"
)

func TraceCommand() *cobra.Command {
	var (
		files  cli.LogFiles
		times  cli.SpanFlags
		asJSON bool
	)
	command := &cobra.Command{
		Use:   "trace ID [FILE...]",
		Short: "Show one request across its nodes, and which shard and phase was slow",
		Long: `Trace finds the lines with a rid or trace id, in the files or else on the meta node. Solr uses an id again after a
restart, and on the other nodes of a host, so each request that had it is shown apart.
` + cli.AboutFiles,
		Example: "  helio trace solr1-4711 --since 1h\n  helio trace solr1-4711 node1/ node2/",
		Args:    cli.Arguments(1, -1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			id, paths := strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(args[0]), "rid="), "t:"), args[1:]
			if id == "" {
				return cli.Usagef("give the id that a request's line has as rid= or t:")
			}
			var report trace.Report
			if len(paths) > 0 {
				report, err = traceInFiles(command.Context(), id, &files, paths, &times)
			} else {
				err = cli.WithMeta(command, func(meta *cluster.Cluster) (err error) {
					report, err = trace.FromStore(command.Context(), metanode.Console(meta), id, times.Span)
					return err
				})
			}
			switch {
			case err != nil:
				return err
			case len(report.Requests) == 0:
				return fmt.Errorf("no line has the id %.100q; take it from the rid= or t: of a request's line, and check --since", id)
			case asJSON:
				err = cli.PrintJSON(report)
			default:
				err = printTrace(report, &times)
			}
			if len(paths) > 0 {
				return cmp.Or(err, files.Verdict())
			}
			return err
		},
	}
	times.AddTo(command, "")
	files.AddStartFlag(command)
	cli.AddMetaFlag(command)
	cli.AddJSONFlag(command, &asJSON)
	return command
}

func traceInFiles(ctx context.Context, id string, files *cli.LogFiles, paths []string, times *cli.SpanFlags) (trace.Report, error) {
	if err := files.Find(paths, times.Tz.Zone()); err != nil {
		return trace.Report{}, err
	}
	var events []event.Event
	err := files.Merge(ctx, func(e *event.Event) {
		enrich.Classify(e)
		if trace.Has(e, id) && times.Span.Contains(e.Time) && len(events) < trace.MaxEvents {
			enrich.Complete(e)
			events = append(events, *e)
		}
	})
	return trace.Build(id, events), err
}

func printTrace(report trace.Report, times *cli.SpanFlags) (err error) {
	if len(report.Requests) > 1 {
		fmt.Printf("%d requests had this id. --since and --until choose one.\n\n", len(report.Requests))
	}
	for i, r := range report.Requests {
		if i > 0 {
			fmt.Println()
		}
		fmt.Println(cli.OneLine(strings.Join(strings.Fields(times.Show(r.Start)+" "+r.Collection+" "+r.Fingerprint), " ")))
		var rows [][]any
		if !r.Partial {
			rows = append(rows, stepRow("whole request", r.Step, r.QTime))
		}
		for _, step := range r.Steps {
			rows = append(rows, stepRow(step.Phase, step, r.QTime))
		}
		if rows != nil {
			err = errors.Join(err, cli.PrintTable("PHASE SHARD NODE START MS HITS STATUS TIMELINE", rows))
		}
		for _, e := range r.Events {
			headline, _, _ := strings.Cut(e.Stack, "\n")
			fmt.Println(cli.OneLine(event.Cut(fmt.Sprintf("  %s %s %s %s %s", times.Show(e.Time), e.Level, trace.NodeOf(&e), e.Message, headline), 400)))
		}
		fmt.Println(cli.OneLine(r.Verdict))
	}
	return err
}

func stepRow(phase string, step trace.Step, whole int64) []any {
	const width = 30
	place := func(millis int64) int { return int(min(max(millis, 0)*width/max(whole, 1), width)) }
	from, hits := min(place(step.OffsetMS), width-1), ""
	length := max(place(step.OffsetMS+step.QTime)-from, 1)
	if step.Hits != nil {
		hits = fmt.Sprint(*step.Hits)
	}
	bar := strings.Repeat("·", from) + strings.Repeat("█", length) + strings.Repeat("·", width-from-length)
	return []any{phase, cmp.Or(step.Shard, step.Core), step.Node, fmt.Sprintf("%+d", step.OffsetMS), step.QTime, hits, step.Status, bar}
}
