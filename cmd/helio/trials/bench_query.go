package trials

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/lab/loadtest"
	"helioscope/lab/loadtest/drive"
	"helioscope/lab/loadtest/limits"
	"helioscope/lab/loadtest/workload"
	metanode "helioscope/meta-node"
	"helioscope/pipelines/event"
	"helioscope/pipelines/query"
	"helioscope/platform/cluster"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

type benchQueryFlags struct {
	benchFlags
	plan              loadtest.QueryPlan
	heaps, pageCaches []string
	times             cli.SpanFlags
	fromMeta          bool
	search            string
}

func benchQueryCommand() *cobra.Command {
	f := benchQueryFlags{plan: loadtest.QueryPlan{Target: loadtest.Target{Measure: "p99", MS: 150}}}
	command := &cobra.Command{
		Use:   "query [LOG...]",
		Short: "Find the highest query rate within a latency target",
		Long: `Query replays the searches in Solr's LOG files or on the meta node, or generates some from the collection's own words.
They arrive at random, as users' do, whether or not earlier ones were answered. Without --rates or --concurrency it
searches for the highest rate within --target. A --collection is only read. Without one, it loads a scratch collection.`,
		Example: `  helio bench query
  helio bench query /var/solr/logs --collection products --target p99=150ms
  helio bench query --from-meta --since 1h --collection products --rates 50,100,200
  helio bench query --cores 1,2,4,8 --rates 100 --updates 200`,
	}
	command.RunE = cli.Reading(func(ctx context.Context, m *lifecycle.Manager, logs []string) error {
		return f.run(ctx, command, m, logs)
	})
	f.addTo(command)
	f.times.AddTo(command, "")
	cli.AddMetaFlag(command)
	flags, p := command.Flags(), &f.plan
	flags.StringVar(&p.Collection, "collection", "", "query this existing collection or alias, by `NAME`")
	flags.BoolVar(&f.fromMeta, "from-meta", false, "replay the newest searches in the meta node's logs, by default of the last hour")
	flags.StringVar(&f.search, "query", "", "with --from-meta, only the events that match this `QUERY`")
	flags.Float64SliceVar(&p.Rates, "rates", nil, "the queries a second of each step, as a `LIST`")
	flags.IntSliceVar(&p.Concurrency, "concurrency", nil, "in place of rates, the clients of each step, as a `LIST`; each waits for its reply")
	flags.Var(&p.Target, "target", "the latency to stay under: mean, p50, p95 or p99, and a time")
	flags.DurationVar(&p.Duration, "duration", 20*time.Second, "how long each step is measured")
	flags.DurationVar(&p.WarmUp, "warm-up", 5*time.Second, "how long each step runs before that")
	flags.DurationVar(&p.Timeout, "timeout", 10*time.Second, "give up on a query this long after it was due")
	flags.IntVar(&p.Connections, "connections", 256, "the most queries under way, as a `COUNT`; others wait, and that counts as latency")
	flags.Int64Var(&p.Count, "docs", 0, "load this `COUNT` into the scratch collection (default: 100,000, or all of --file)")
	flags.IntSliceVar(&p.Shards, "shards", []int{1}, "the scratch collection's shards, as a `LIST`")
	flags.IntVar(&p.Replicas, "replicas", 1, "the `COUNT` of copies of each")
	flags.Float64Var(&p.Updates, "updates", 0, "meanwhile update this `COUNT` of its documents a second")
	flags.DurationVar(&p.CommitEvery, "commit-every", 5*time.Second, "with --updates, the time between soft commits")
	flags.IntSliceVar(&p.Cores, "cores", nil, "hold Solr to this many of each host's cores, as a `LIST`")
	flags.StringSliceVar(&f.heaps, "heap", nil, "restart the nodes with each heap of a `LIST`, such as 1GB,2GB")
	flags.StringSliceVar(&f.pageCaches, "page-cache", nil, "take all of each host's available memory but this, as a `LIST`")
	flags.Bool("force", false, "with --heap, restart a node even if that takes a shard down")
	command.MarkFlagsMutuallyExclusive("rates", "concurrency")
	return command
}

func (f *benchQueryFlags) check(command *cobra.Command, logs []string) error {
	// Each query's time is kept, so that percentiles are exact.
	const mostQueriesInStep = 20e6
	r, p, given := new(ranges), &f.plan, command.Flags().Changed
	allWithin(r, "rates", &p.Rates, 0.01, loadtest.MostRate)
	allWithin(r, "concurrency", &p.Concurrency, 1, drive.MostConnections)
	allWithin(r, "shards", &p.Shards, 1, mostShards)
	allWithin(r, "cores", &p.Cores, 1, 1024)
	p.Heaps, p.PageCaches, p.Seed = r.sizes("heap", f.heaps, 128e6), r.sizes("page-cache", f.pageCaches, 200e6), f.seed
	r.combinations(len(p.Rates)+len(p.Concurrency), len(p.Shards), len(p.Cores), len(p.Heaps), len(p.PageCaches))
	within(r, "replicas", p.Replicas, 1, mostReplicas)
	within(r, "connections", p.Connections, 1, drive.MostConnections)
	within(r, "duration", p.Duration, 100*time.Millisecond, time.Hour)
	within(r, "warm-up", p.WarmUp, 0, time.Hour)
	within(r, "timeout", p.Timeout, time.Millisecond, 5*time.Minute)
	within(r, "updates", p.Updates, 0, loadtest.MostRate)
	within(r, "commit-every", p.CommitEvery, 100*time.Millisecond, longestLoad)
	within(r, "docs", p.Count, 0, math.MaxInt32)
	r.require(slices.Max(append([]float64{0}, p.Rates...))*(p.WarmUp+p.Duration).Seconds() <= mostQueriesInStep, "a step has at most 20 million queries; give a shorter --duration")
	r.require(p.Target.MS < float64(p.Timeout.Milliseconds()), "the --target must be under the --timeout, which is %s", p.Timeout)
	r.require(!f.fromMeta || len(logs) == 0, "give log files or --from-meta, not both")
	r.require(f.fromMeta || !given("query") && !given("meta"), "--query and --meta choose the searches to replay, so they need --from-meta")
	r.require(f.fromMeta || len(logs) > 0 || !given("since") && !given("until"), "--since and --until choose the searches to replay; give log files or --from-meta")
	r.require(p.Updates > 0 || !given("commit-every"), "--commit-every needs --updates")
	if given("collection") {
		err := fleet.CheckCollectionName(p.Collection)
		r.require(err == nil, "%w", err)
		for _, flag := range []string{"updates", "shards", "replicas", "docs", "file", "config"} {
			r.require(!given(flag), "a --collection is only read, so --%s cannot go with it; for a scratch copy, give --file and --config in its place", flag)
		}
	}
	return r.err
}

func (f *benchQueryFlags) run(ctx context.Context, command *cobra.Command, m *lifecycle.Manager, logs []string) error {
	if err := f.check(command, logs); err != nil {
		return err
	}
	p := &f.plan
	b, err := f.bench(m)
	if err == nil && p.Varies() {
		err = limits.Check(b.Cluster)
	}
	if err == nil {
		p.Documents, err = f.documents()
	}
	if err == nil && (f.fromMeta || len(logs) > 0) {
		err = f.gather(ctx, command, logs)
	}
	if err == nil {
		err = f.consent(ctx, b, map[bool]string{true: "creates a collection and ", false: ""}[p.Collection == ""]+"sends queries until it may fall behind")
	}
	if err != nil {
		return err
	}
	all := p.Documents.Len()
	if all > 0 {
		p.Count = min(cmp.Or(p.Count, all), all)
	}
	p.Count = cmp.Or(p.Count, 100_000)
	var run *loadtest.Run
	if !p.Varies() {
		run, err = b.Query(ctx, *p)
		return f.conclude(ctx, b, run, err)
	}
	err = cli.Locked(ctx, m, func() error {
		// Another command may have changed the record while this one waited.
		c, err := m.Home.Load(b.Name())
		if err == nil {
			b.Cluster, err = c, m.Claim(ctx, c)
		}
		if err == nil {
			run, err = b.Query(ctx, *p)
		}
		return err
	})
	return f.conclude(ctx, b, run, err)
}

// gather reads the searches to replay.
func (f *benchQueryFlags) gather(ctx context.Context, command *cobra.Command, logs []string) error {
	replay, span := new(workload.Replay), f.times.Span
	f.plan.Replay = replay
	if !f.fromMeta {
		var files cli.LogFiles
		if err := files.Find(logs, f.times.Tz.Zone()); err != nil {
			return err
		}
		if err := files.Merge(ctx, func(e *event.Event) {
			if span.Contains(e.Time) {
				replay.Add(e)
			}
		}); err != nil {
			return err
		}
		return files.Verdict()
	}
	if span.Since.IsZero() && span.Until.IsZero() {
		span.Since = time.Now().Add(-time.Hour)
	}
	return cli.WithMeta(command, func(meta *cluster.Cluster) error {
		_, err := metanode.Console(meta).Search(ctx, query.Join(workload.ReplaySearch, f.search), span, workload.MostReplayed, func(e *event.Event) error {
			replay.Add(e)
			return nil
		})
		return err
	})
}
