package trials

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/lab/drill"
	"helioscope/platform/cluster"
	"helioscope/provisioning/lifecycle"
	"helioscope/provisioning/runner/local"
)

const longestDrill = time.Hour

func DrillCommand() *cobra.Command {
	var (
		name           string
		seed           uint64
		lasts          time.Duration
		asJSON, dryRun bool
		drills         strings.Builder
	)
	for _, d := range drill.All {
		fmt.Fprintf(&drills, "  %-22s %s\n", d.Cause, d.About)
	}
	command := &cobra.Command{
		Use:   "drill CAUSE",
		Short: "Provoke a real fault on a local cluster, and undo it",
		Long: `Drill loads a collection of its own, sends it ordinary traffic, provokes a fault, waits for the cluster to recover and
removes the collection. That takes one to two minutes. It runs only on a cluster that helio made on this machine, and
undoes the fault after Ctrl-C too. CAUSE is one of:

` + drills.String() + fmt.Sprintf("  %-22s one of the faults, and it does not say which", drill.Random),
		Example: `  helio drill filter-cache-thrash
  helio drill random --for 10m`,
		Args: cli.Arguments(1, 1), ValidArgs: drill.Names(),
	}
	command.RunE = cli.Reading(func(ctx context.Context, m *lifecycle.Manager, args []string) error {
		if !command.Flags().Changed("seed") {
			seed = rand.Uint64N(1_000_000)
		}
		plan, err := drill.Choose(args[0], seed, lasts)
		switch {
		case err != nil:
			return cli.Usage(err)
		case lasts < 0 || lasts > longestDrill:
			return cli.Usagef("--for is at most %s", longestDrill)
		case dryRun && asJSON:
			return cli.PrintJSON(plan)
		case dryRun:
			_, err := fmt.Printf("%s: %s\n", plan.Cause, plan.Details)
			return err
		}
		var outcome drill.Outcome
		var solr *cluster.Cluster
		if err := cli.Locked(ctx, m, func() error {
			solr, err = m.Home.Pick(cluster.Solr, name, "--cluster")
			if err == nil {
				err = drill.Check(solr)
			}
			if err != nil {
				return err
			}
			if args[0] != drill.Random {
				cli.Note("Drill %s on %s: %s.", plan.Cause, solr.Name, plan.Details)
			}
			outcome, err = drill.Run(ctx, m, solr, plan)
			if ctx.Err() != nil && outcome.Undone {
				// Ctrl-C is how one ends a long drill, once the cause is found.
				return nil
			}
			return err
		}); err != nil {
			return err
		}
		if asJSON {
			return cli.PrintJSON(outcome)
		}
		printNextSteps(m.Home, solr, outcome, args[0] == drill.Random)
		return nil
	})
	flags := command.Flags()
	flags.StringVar(&name, "cluster", "", "the Solr cluster's `NAME` (default: the only one)")
	flags.Uint64Var(&seed, "seed", 0, "draw the same parameters as another run with this `N`")
	flags.DurationVar(&lasts, "for", 0, "keep the fault up this long, as most alerts wait for 5 to 15 minutes")
	flags.BoolVar(&dryRun, "dry-run", false, "only say what the drill would be")
	cli.AddJSONFlag(command, &asJSON)
	return command
}

func printNextSteps(home cluster.Home, solr *cluster.Cluster, outcome drill.Outcome, secret bool) {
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
	if secret {
		fmt.Printf("`%s drill random --seed %d --dry-run` tells what it was.\n", ownName(), outcome.Seed)
	}
}
