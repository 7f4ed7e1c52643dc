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
	flags := command.Flags()
	p := &f.plan
	flags.StringVar(&p.Collection, "collection", "", "query this existing collection or alias, by `NAME`")
	flags.BoolVar(&f.fromMeta, "from-meta", false, "replay the newest searches in the meta node's logs, by default of the last hour")
	flags.StringVar(&f.search, "query", "", "with --from-meta, only the events that match this `QUERY`")
	flags.Float64SliceVar(&p.Rates, "rates", nil, "the queries a second of each step, as a `LIST`")
	flags.IntSliceVar(&p.Concurrency, "concurrency", nil,
		"in place of rates, the clients of each step, as a `LIST`; each waits for its reply")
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

// checkValues checks each flag's value, and puts it into the plan.
func (f *benchQueryFlags) checkValues() error {
	// The time of each query is kept in memory, so that percentiles are exact.
	const maxQueriesInStep = 20e6
	p := &f.plan
	p.Seed = f.seed
	if err := cmp.Or(
		listInRange("rates", &p.Rates, 0.01, loadtest.MaxRate),
		listInRange("concurrency", &p.Concurrency, 1, drive.MaxConnections),
		listInRange("shards", &p.Shards, 1, maxShards),
		listInRange("cores", &p.Cores, 1, 1024),
		parseSizes("heap", f.heaps, 128e6, &p.Heaps),
		parseSizes("page-cache", f.pageCaches, 200e6, &p.PageCaches),
	); err != nil {
		return err
	}
	queriesInStep := slices.Max(append([]float64{0}, p.Rates...)) * (p.WarmUp + p.Duration).Seconds()
	return cmp.Or(
		fewCombinations(len(p.Rates)+len(p.Concurrency), len(p.Shards), len(p.Cores), len(p.Heaps), len(p.PageCaches)),
		inRange("replicas", p.Replicas, 1, maxReplicas),
		inRange("connections", p.Connections, 1, drive.MaxConnections),
		inRange("duration", p.Duration, minDuration, time.Hour),
		inRange("warm-up", p.WarmUp, 0, time.Hour),
		inRange("timeout", p.Timeout, time.Millisecond, 5*time.Minute),
		inRange("updates", p.Updates, 0, loadtest.MaxRate),
		inRange("commit-every", p.CommitEvery, minDuration, maxDuration),
		inRange("docs", p.Count, 0, math.MaxInt32),
		require(queriesInStep <= maxQueriesInStep, "a step has at most 20 million queries; give a shorter --duration"),
		require(p.Target.MS < float64(p.Timeout.Milliseconds()), "the --target must be under the --timeout, which is %s", p.Timeout))
}

// checkConflicts refuses flags that cannot go together, or that mean nothing without another.
func (f *benchQueryFlags) checkConflicts(given func(flag string) bool, hasLogs bool) error {
	switch {
	case f.fromMeta && hasLogs:
		return cli.Usagef("give log files or --from-meta, not both")
	case !f.fromMeta && (given("query") || given("meta")):
		return cli.Usagef("--query and --meta choose the searches to replay, so they need --from-meta")
	case !f.fromMeta && !hasLogs && (given("since") || given("until")):
		return cli.Usagef("--since and --until choose the searches to replay; give log files or --from-meta")
	case f.plan.Updates == 0 && given("commit-every"):
		return cli.Usagef("--commit-every needs --updates")
	case !given("collection"):
		return nil
	}
	if err := fleet.CheckCollectionName(f.plan.Collection); err != nil {
		return cli.Usage(err)
	}
	for _, flag := range []string{"updates", "shards", "replicas", "docs", "file", "config"} {
		if given(flag) {
			return cli.Usagef("a --collection is only read, so --%s cannot go with it; "+
				"for a scratch copy, give --file and --config in its place", flag)
		}
	}
	return nil
}

func (f *benchQueryFlags) run(ctx context.Context, command *cobra.Command, m *lifecycle.Manager, logs []string) error {
	if err := cmp.Or(f.checkValues(), f.checkConflicts(command.Flags().Changed, len(logs) > 0)); err != nil {
		return err
	}
	if err := f.connect(m); err != nil {
		return err
	}
	plan := f.plan
	if plan.ChangesCluster() {
		if err := limits.Check(f.bench.Cluster); err != nil {
			return err
		}
	}
	documents, err := f.documents()
	if err != nil {
		return err
	}
	plan.Documents = documents
	if f.fromMeta {
		plan.Replay, err = f.replayFromMeta(ctx, command)
	} else if len(logs) > 0 {
		plan.Replay, err = f.replayFromFiles(ctx, logs)
	}
	if err != nil {
		return err
	}
	effect := "sends queries until it may fall behind"
	if plan.Collection == "" {
		effect = "creates a collection and " + effect
	}
	if err := f.confirm(ctx, effect); err != nil {
		return err
	}

	var run *loadtest.Run
	test := func() (err error) {
		run, err = f.bench.Query(ctx, plan)
		return err
	}
	if plan.ChangesCluster() {
		err = cli.Locked(ctx, m, test)
	} else {
		err = test()
	}
	return f.finish(ctx, run, err)
}

func (f *benchQueryFlags) replayFromFiles(ctx context.Context, logs []string) (*workload.Replay, error) {
	var files cli.LogFiles
	if err := files.Find(logs, f.times.Tz.Zone()); err != nil {
		return nil, err
	}
	replay := new(workload.Replay)
	err := files.Merge(ctx, func(e *event.Event) {
		if f.times.Span.Contains(e.Time) {
			replay.Add(e)
		}
	})
	return replay, cmp.Or(err, files.Verdict())
}

func (f *benchQueryFlags) replayFromMeta(ctx context.Context, command *cobra.Command) (*workload.Replay, error) {
	span := f.times.Span
	if span.Since.IsZero() && span.Until.IsZero() {
		span.Since = time.Now().Add(-time.Hour)
	}
	replay := new(workload.Replay)
	return replay, cli.WithMeta(command, func(meta *cluster.Cluster) error {
		search := query.Join(workload.ReplaySearch, f.search)
		_, err := metanode.Console(meta).Search(ctx, search, span, workload.MaxReplayed, func(e *event.Event) error {
			replay.Add(e)
			return nil
		})
		return err
	})
}
