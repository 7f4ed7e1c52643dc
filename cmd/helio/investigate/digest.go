package investigate

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/insight/digest"
	metanode "helioscope/meta-node"
	"helioscope/pipelines/enrich"
	"helioscope/pipelines/event"
	"helioscope/pipelines/query"
	"helioscope/platform/cluster"
	"helioscope/platform/timerange"
)

type digestFlags struct {
	files                        cli.LogFiles
	times                        cli.SpanFlags
	baselineSince, baselineUntil string
	cluster, collection, query   string
	limit                        cli.LimitFlag
	asJSON                       bool
	sort                         string
	csv, html                    string
}

func DigestCommand() *cobra.Command {
	f := digestFlags{limit: 20}
	command := &cobra.Command{
		Use:   "digest [FILE...]",
		Short: "Say which queries, filters and errors cost the most",
		Long: `Digest ranks the shapes of queries by their total time, finds the filters that waste the cache, and groups errors by
their root cause. With no FILE it reads the meta node's logs, by default of the last hour.
` + cli.AboutFiles,
		Example: `  helio digest /var/solr/logs
  helio digest --since 15m --baseline-since 2h
  helio digest node1/ node2/ --html digest.html`,
		RunE: f.run,
	}
	f.times.AddTo(command, "")
	f.files.AddStartFlag(command)
	cli.AddMetaFlag(command)
	cli.AddJSONFlag(command, &f.asJSON)
	flags := command.Flags()
	flags.VarP(&f.limit, "limit", "n", "list at most this many of each (with --json and --csv, 1000 unless given)")
	flags.StringVar(&f.sort, "sort", "total_ms", "rank the queries by this `FIGURE`: "+digest.OrderNames())
	flags.StringVar(&f.baselineSince, "baseline-since", "", "compare with the logs from this `TIME`")
	flags.StringVar(&f.baselineUntil, "baseline-until", "", "up to this `TIME` (default: --since)")
	flags.StringVar(&f.collection, "collection", "", "only the collection or the core of this `NAME`")
	flags.StringVar(&f.cluster, "cluster", "", "on the meta node, only this cluster's `NAME`")
	flags.StringVar(&f.query, "query", "", "on the meta node, only the events that match this `QUERY`")
	flags.StringVar(&f.csv, "csv", "", "print one `TABLE` as CSV: --csv, or --csv="+strings.Join(digest.Tables[1:], "|"))
	flags.Lookup("csv").NoOptDefVal = digest.Tables[0]
	flags.StringVar(&f.html, "html", "", "write a page with charts to this `FILE`, or to standard output for -")
	command.MarkFlagsMutuallyExclusive("json", "csv", "html")
	return command
}

// spans returns the span to digest, and then the baseline if there is one.
func (f *digestFlags) spans(onMeta bool) ([]timerange.Range, error) {
	span := f.times.Span
	if onMeta && span == (timerange.Range{}) {
		span.Since = time.Now().Add(-time.Hour)
	}
	if f.baselineSince == "" && f.baselineUntil == "" {
		return []timerange.Range{span}, nil
	}
	baseline, err := timerange.Parse(f.baselineSince, f.baselineUntil, time.Now(), f.times.Tz.Zone())
	switch {
	case err != nil:
		return nil, cli.Usagef("--baseline-%w", err)
	case span == (timerange.Range{}):
		return nil, cli.Usagef("a baseline needs a time to be compared with; give --since or --until too")
	case baseline.Until.IsZero() && baseline.Since.Before(span.Since):
		baseline.Until = span.Since.Add(-time.Millisecond)
	}
	return []timerange.Range{span, baseline}, nil
}

func (f *digestFlags) check(command *cobra.Command, paths []string) error {
	if err := cli.CheckReportPath("html", f.html, ".html"); err != nil {
		return err
	}
	switch {
	case f.csv != "" && !slices.Contains(digest.Tables, f.csv):
		return cli.Usagef("--csv is one of %s", strings.Join(digest.Tables, ", "))
	case f.csv == "changes" && f.baselineSince+f.baselineUntil == "":
		return cli.Usagef("--csv=changes needs --baseline-since")
	case len(paths) > 0 && (f.cluster+f.query != "" || command.Flags().Changed("meta")):
		return cli.Usagef("--meta, --cluster and --query are for the meta node's logs; leave them out, or the files")
	}
	if (f.asJSON || f.csv != "") && !command.Flags().Changed("limit") {
		f.limit = 1000
	}
	return nil
}

func (f *digestFlags) run(command *cobra.Command, paths []string) error {
	if err := f.check(command, paths); err != nil {
		return err
	}
	order, err := digest.ParseOrder(f.sort)
	if err != nil {
		return cli.Usagef("--%w", err)
	}
	spans, err := f.spans(len(paths) == 0)
	if err != nil {
		return err
	}
	// Lines are short-lived, so collecting them less often is much faster. The limit bounds what that costs.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(150 << 20)
	digests, source := make([]*digest.Digest, len(spans)), strings.Join(paths, ", ")
	if len(paths) > 0 {
		err = f.readFiles(command.Context(), paths, spans, digests)
	} else {
		err = cli.WithMeta(command, func(meta *cluster.Cluster) error {
			source = "The logs on " + meta.Name
			return f.readStore(command.Context(), meta, spans, digests)
		})
	}
	if err != nil {
		return err
	}
	digests[0].Sort = order
	report := digests[0].Report(int(f.limit))
	if len(spans) > 1 {
		report = digests[0].Compare(spans[0], digests[1], spans[1], int(f.limit))
	}
	if err := f.write(report, source); err != nil || len(paths) == 0 {
		return err
	}
	return f.files.Verdict()
}

func (f *digestFlags) readFiles(ctx context.Context, paths []string, spans []timerange.Range, digests []*digest.Digest) error {
	if err := f.files.Find(paths, f.times.Tz.Zone()); err != nil {
		return err
	}
	for i := range digests {
		digests[i] = digest.New()
	}
	return f.files.Merge(ctx, func(e *event.Event) {
		if f.collection != "" {
			enrich.Classify(e)
			if e.Collection != f.collection && e.Core != f.collection {
				return
			}
		}
		for i, span := range spans {
			if span.Contains(e.Time) {
				digests[i].Add(e)
			}
		}
	})
}

func (f *digestFlags) readStore(ctx context.Context, meta *cluster.Cluster, spans []timerange.Range, digests []*digest.Digest) (err error) {
	text := f.query
	if f.cluster != "" {
		text = query.Join(text, "cluster:"+query.Quote(f.cluster))
	}
	if f.collection != "" {
		text = query.Join(text, fmt.Sprintf("collection:%s OR core:%[1]s", query.Quote(f.collection)))
	}
	for i := 0; i < len(spans) && err == nil; i++ {
		// A fixed end, as more keeps arriving.
		spans[i].Until = cmp.Or(spans[i].Until, time.Now())
		bar := new(cli.Meter)
		digests[i], _, err = digest.FromStore(ctx, metanode.Console(meta), digest.Scope{Query: text, Span: spans[i], MostEvents: math.MaxInt, Progress: func(total int64) func() {
			bar = cli.NewMeter(total, "")
			return func() { bar.Add(1) }
		}})
		bar.Close()
	}
	return err
}

func (f *digestFlags) write(report digest.Report, source string) error {
	switch {
	case f.asJSON:
		return cli.PrintJSON(report)
	case f.csv != "":
		for _, text := range report.Notes {
			cli.Note("%s", text)
		}
		shortfall := report.Shortfall(f.csv)
		if shortfall != "" {
			cli.Note("These are the first rows%s. A higher --limit lists more.", shortfall)
		}
		return report.WriteCSV(os.Stdout, f.csv)
	case f.html == "":
		return printDigest(report, &f.times)
	}
	return cli.WriteReport(f.html, func(out io.Writer) error { return report.WriteHTML(out, source, f.times.Tz.Zone()) })
}
