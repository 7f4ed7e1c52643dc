package trials

import (
	"cmp"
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
		if err := f.connect(m); err != nil {
			return err
		}
		documents, err := f.documents()
		if err != nil {
			return err
		}
		plan.Documents = documents
		if err := f.confirm(ctx, "creates collections and indexes as fast as it can"); err != nil {
			return err
		}
		run, err := f.bench.Index(ctx, plan)
		return f.finish(ctx, run, err)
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

// checkIndexPlan checks the flags, and puts their values into the form that the plan takes.
func checkIndexPlan(command *cobra.Command, plan *loadtest.IndexPlan) error {
	err := cmp.Or(
		listInRange("batch", &plan.Batches, 1, maxBatch),
		listInRange("threads", &plan.Threads, 1, drive.MaxConnections),
		listInRange("shards", &plan.Shards, 1, maxShards),
		listInRange("replicas", &plan.Replicas, 1, maxReplicas))
	err = cmp.Or(err,
		fewCombinations(len(plan.Batches), len(plan.Threads), len(plan.Shards), len(plan.Replicas)),
		inRange("duration", plan.Duration, minDuration, maxDuration),
		inRange("warm-up", plan.WarmUp, 0, maxDuration))
	given := command.Flags().Changed
	if given("docs") {
		err = cmp.Or(err, inRange("docs", plan.Count, 1, math.MaxInt32))
		if !given("duration") {
			plan.Duration = 0
		}
	}
	if given("max-cpu") {
		err = cmp.Or(err, inRange("max-cpu", plan.MaxCPU, 5, 100))
		plan.MaxCPU /= 100
	}
	return err
}
