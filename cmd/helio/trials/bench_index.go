package trials

import (
	"context"
	"math"
	"time"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/lab/loadtest"
	"helioscope/lab/loadtest/drive"
	"helioscope/provisioning/lifecycle"
)

func benchIndexCommand() *cobra.Command {
	var f benchFlags
	var plan loadtest.IndexPlan
	command := &cobra.Command{
		Use:   "index",
		Short: "Measure documents a second, by batch size, threads, shards and replicas",
		Long: `Index runs every combination of its lists, each in a scratch collection that it removes. It sends to the shard
leaders, times the last commit too, and checks each replica's count. The exit code is 1 if a count is wrong.`,
		Example: `  helio bench index
  helio bench index --batch 100 --threads 1,2,4 --replicas 1,2
  helio bench index --file products.ndjson --config conf/ --batch 500 --threads 4 --max-cpu 85`,
		Args: cli.Arguments(0, 0),
	}
	command.RunE = cli.Reading(func(ctx context.Context, m *lifecycle.Manager, _ []string) error {
		if err := checkIndexPlan(command, &plan); err != nil {
			return err
		}
		b, err := f.bench(m)
		if err == nil {
			plan.Documents, err = f.documents()
		}
		if err == nil {
			err = f.consent(ctx, b, "creates collections and indexes as fast as it can")
		}
		if err != nil {
			return err
		}
		run, err := b.Index(ctx, plan)
		return f.conclude(ctx, b, run, err)
	})
	f.addTo(command)
	flags := command.Flags()
	flags.IntSliceVar(&plan.Batches, "batch", []int{1, 10, 100, 1000}, "the documents in a request, as a `LIST`")
	flags.IntSliceVar(&plan.Threads, "threads", []int{1}, "the requests at a time, as a `LIST`")
	flags.IntSliceVar(&plan.Shards, "shards", []int{1}, "the shards, as a `LIST`")
	flags.IntSliceVar(&plan.Replicas, "replicas", []int{1}, "the copies of each shard, as a `LIST`")
	flags.DurationVar(&plan.Duration, "duration", 20*time.Second, "the longest that each cell sends")
	flags.Int64Var(&plan.Count, "docs", 0, "send this `COUNT` in each cell, however long that takes unless --duration is given")
	flags.DurationVar(&plan.WarmUp, "warm-up", 20*time.Second, "how long to index before the first cell, or with --max-cpu before each")
	flags.Float64Var(&plan.MaxCPU, "max-cpu", 0, "find the highest rate that keeps every host's CPU under this `PERCENT`")
	return command
}

func checkIndexPlan(command *cobra.Command, plan *loadtest.IndexPlan) error {
	r, given := new(ranges), command.Flags().Changed
	allWithin(r, "batch", &plan.Batches, 1, mostBatch)
	allWithin(r, "threads", &plan.Threads, 1, drive.MostConnections)
	allWithin(r, "shards", &plan.Shards, 1, mostShards)
	allWithin(r, "replicas", &plan.Replicas, 1, mostReplicas)
	r.combinations(len(plan.Batches), len(plan.Threads), len(plan.Shards), len(plan.Replicas))
	within(r, "duration", plan.Duration, 100*time.Millisecond, longestLoad)
	within(r, "warm-up", plan.WarmUp, 0, longestLoad)
	if given("docs") {
		within(r, "docs", plan.Count, 1, math.MaxInt32)
		if !given("duration") {
			plan.Duration = 0
		}
	}
	if given("max-cpu") {
		within(r, "max-cpu", plan.MaxCPU, 5, 100)
		plan.MaxCPU /= 100
	}
	return r.err
}
