package clusters

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/provisioning/hosts/ec2"
	"helioscope/provisioning/lifecycle"
)

// EC2Command is `helio ec2`.
func EC2Command() *cobra.Command {
	var region string
	var yes bool
	destroy := &cobra.Command{
		Use:   "destroy ID",
		Short: "Destroy a cluster on EC2 that this home has no record of",
		Long: `Destroy terminates the instances whose tag helio:id is ID, and deletes their security group and key pair.
It is for a cluster whose record is lost, or whose owner has left it. "helio list --all-users" shows the ids.`,
		Args: cli.Arguments(1, 1),
		RunE: cli.Reading(func(ctx context.Context, m *lifecycle.Manager, args []string) error {
			lost, err := ec2.Lost(region, args[0])
			if err != nil {
				return cli.Usage(err)
			}
			provider := ec2.New(m.Home, m.SSH, m.Report)
			resources, err := provider.PlanDestroyLost(ctx, lost)
			if err != nil {
				return err
			}
			if m.DryRun {
				return printSteps(resources, nil)
			}
			cli.Note("This deletes:\n  %s", strings.Join(resources, "\n  "))
			if !yes && !cli.Confirm(ctx, "Destroy?") {
				return errors.New("nothing was destroyed; answer yes, or give --yes")
			}
			return provider.Destroy(ctx, lost)
		}),
	}
	flags := destroy.Flags()
	flags.StringVar(&region, "region", "", "its AWS `REGION` (default: that of your AWS settings)")
	flags.BoolVarP(&yes, "yes", "y", false, "do not ask")
	flags.Bool("dry-run", false, "show what would be deleted, and change nothing")
	return cli.Parent("ec2", "Destroy what is left on EC2 of a cluster without a record", destroy)
}
