package trials

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/url"
	"time"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/lab/drill"
	"helioscope/platform/cluster"
	"helioscope/provisioning/lifecycle"
	"helioscope/provisioning/runner/local"
)

const maxDrillDuration = time.Hour

type drillFlags struct {
	cluster        string
	seed           uint64
	duration       time.Duration
	asJSON, dryRun bool
}

// DrillCommand is `helio drill`.
func DrillCommand() *cobra.Command {
	var f drillFlags
	long := `Drill loads a collection of its own, sends it ordinary traffic, provokes a fault, waits for the cluster to recover and
removes the collection. That takes one to two minutes. It runs only on a cluster that helio made on this machine, and
undoes the fault after Ctrl-C too. CAUSE is one of:
`
	for _, d := range drill.All {
		long += fmt.Sprintf("\n  %-22s %s", d.Cause, d.About)
	}
	long += fmt.Sprintf("\n  %-22s one of the faults, and it does not say which", drill.Random)
	command := &cobra.Command{
		Use:   "drill CAUSE",
		Short: "Provoke a real fault on a local cluster, and undo it",
		Long:  long,
		Example: `  helio drill filter-cache-thrash
  helio drill random --for 10m`,
		Args:      cli.Arguments(1, 1),
		ValidArgs: drill.Names(),
	}
	command.RunE = cli.Reading(func(ctx context.Context, m *lifecycle.Manager, args []string) error {
		if !command.Flags().Changed("seed") {
			f.seed = rand.Uint64N(1_000_000)
		}
		plan, err := drill.Choose(args[0], f.seed, f.duration)
		switch {
		case err != nil:
			return cli.Usage(err)
		case f.duration < 0 || f.duration > maxDrillDuration:
			return cli.Usagef("--for is at most %s", maxDrillDuration)
		case f.dryRun && f.asJSON:
			return cli.PrintJSON(plan)
		case f.dryRun:
			_, err := fmt.Printf("%s: %s\n", plan.Cause, plan.Details)
			return err
		}
		return cli.Locked(ctx, m, func() error { return f.run(ctx, m, plan) })
	})
	flags := command.Flags()
	flags.StringVar(&f.cluster, "cluster", "", "the Solr cluster's `NAME` (default: the only one)")
	flags.Uint64Var(&f.seed, "seed", 0, "draw the same parameters as another run with this `N`")
	flags.DurationVar(&f.duration, "for", 0, "keep the fault up this long, as most alerts wait for 5 to 15 minutes")
	flags.BoolVar(&f.dryRun, "dry-run", false, "only say what the drill would be")
	cli.AddJSONFlag(command, &f.asJSON)
	return command
}

func (f *drillFlags) run(ctx context.Context, m *lifecycle.Manager, plan drill.Plan) error {
	solr, err := m.Home.Pick(cluster.Solr, f.cluster, "--cluster")
	if err != nil {
		return err
	}
	outcome, err := drill.Run(ctx, m, solr, plan)
	if err != nil {
		return err
	}
	if f.asJSON {
		return cli.PrintJSON(outcome)
	}
	printNextSteps(m.Home, solr, outcome)
	return nil
}

// printNextSteps says how to diagnose the drill: on the cluster's meta node or, if it has none, from its log files.
func printNextSteps(home cluster.Home, solr *cluster.Cluster, outcome drill.Outcome) {
	since, until := outcome.Since.Format(time.RFC3339), outcome.Until.Format(time.RFC3339)
	fmt.Printf("\nThe drill is over and undone. Now have its cause named:\n\n  %s diagnose --since %s --until %s", ownName(), since, until)
	meta, err := home.Load(solr.Meta)
	if err == nil {
		fmt.Printf("\n  %s/diagnose?%s", meta.Member("console").URL(), url.Values{"since": {since}, "until": {until}}.Encode())
	} else {
		for _, node := range solr.MembersOf("solr") {
			fmt.Printf(" %q", local.MemberDir(home, solr.Name, node.Name)+"/logs")
		}
	}
	fmt.Print("\n\n")
	if outcome.Secret {
		fmt.Printf("`%s drill random --seed %d --dry-run` tells what it was.\n", ownName(), outcome.Seed)
	}
}
