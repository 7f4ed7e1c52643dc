package clusters

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"helioscope/cmd/helio/cli"
	"helioscope/platform/cluster"
	"helioscope/provisioning/hosts/ec2"
	"helioscope/provisioning/lifecycle"
)

func onEC2(m *lifecycle.Manager) *ec2.Provider { return m.Machines[cluster.OnEC2].(*ec2.Provider) }

// addEC2Flags returns a function that puts the flags which were given into a cluster's order.
func addEC2Flags(command *cobra.Command, role cluster.Role) (fill func(wanted *cluster.Cluster) error) {
	var order ec2.LaunchSpec
	flags := pflag.NewFlagSet(cluster.OnEC2, pflag.ContinueOnError)
	flags.StringVar(&order.Region, "region", "", "the AWS `REGION` (default: that of your AWS settings)")
	flags.StringVar(&order.InstanceType, "instance-type", "", "each machine's `TYPE` (default: "+ec2.DefaultInstanceType[role]+")")
	flags.StringVar(&order.AMI, "ami", "", "the `ID` of the image (default: the account's newest from provisioning/packer)")
	flags.StringSliceVar(&order.Subnets, "subnet", nil, "the `IDS` of the subnets, which the machines take in turn (default: the default VPC's)")
	flags.StringSliceVar(&order.Zones, "zone", nil, "the `ZONES`, which the machines take in turn (default: all for an ensemble, else one)")
	flags.StringVar(&order.PlacementGroup, "placement-group", "", "the `NAME` of a placement group that exists")
	flags.StringVar(&order.InstanceProfile, "instance-profile", "", "the `NAME` of the machines' IAM instance profile, as for backups to S3")
	flags.Int32Var(&order.VolumeGiB, "volume-size", 0, fmt.Sprintf("each root volume's size in `GIB` (default: %d)", ec2.DefaultVolumeGiB[role]))
	flags.StringVar(&order.Lifetime, "lifetime", "", "the `TIME` from its creation, such as 12h or 30d, after which it is listed as overdue (default: never)")
	flags.StringVar(&order.SSHUser, "ssh-user", "", "the image's `USER` (default: "+ec2.DefaultUser+")")
	flags.StringVar(&order.Jump, "jump", "", "reach private addresses through this `[USER@]HOST[:PORT]`, or none")
	flags.StringSliceVar(&order.OperatorRanges, "operator-range", nil, "the `CIDRS` that you come from; needed unless --private is given without --jump")
	private := flags.Bool("private", false, "give the machines no public address (default: true with --jump)")
	acceptNew := flags.Bool("accept-new-host-keys", false, "trust a new machine's first answer, for an image that prints no host keys on its console")
	flags.VisitAll(func(flag *pflag.Flag) { flag.Usage = "on EC2, " + flag.Usage })
	command.Flags().AddFlagSet(flags)

	return func(wanted *cluster.Cluster) (err error) {
		var given *pflag.Flag
		flags.VisitAll(func(flag *pflag.Flag) {
			if !flag.Changed {
				return
			}
			// An unset variable must not quietly mean the default.
			given = flag
			if slices.Contains([]string{"", "0", "[]"}, flag.Value.String()) {
				err = cli.Usagef("--%s cannot be empty or 0; leave it out for the default", flag.Name)
			}
		})
		if given == nil || err != nil {
			return err
		}
		if wanted.Provider != "" && wanted.Provider != cluster.OnEC2 {
			return cli.Usagef("--%s is for --provider ec2", given.Name)
		}
		if flags.Changed("private") {
			order.Private = private
		}
		if flags.Changed("accept-new-host-keys") {
			order.AcceptNewHostKeys = acceptNew
		}
		if err := order.Check(); err != nil {
			return cli.Usage(err)
		}
		wanted.LaunchSpec, err = json.Marshal(order)
		return err
	}
}

func Ec2Command() *cobra.Command {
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
			recorded, err := m.Home.List()
			at := slices.IndexFunc(recorded, func(c *cluster.Cluster) bool { return c.ID == lost.ID })
			if at >= 0 {
				return fmt.Errorf("that is %s, which this home has; run `helio destroy %[1]s`", recorded[at].Name)
			} else if err != nil {
				cli.Note("warning: %v", err)
			}
			doomed, err := onEC2(m).PlanDestroy(ctx, lost)
			if err == nil && doomed == nil {
				return fmt.Errorf("nothing in %s has the id %s; check --region and your AWS account", cmp.Or(region, "your AWS region"), lost.ID)
			}
			if err != nil || m.DryRun {
				return printSteps(doomed, err)
			}
			cli.Note("This deletes:\n  %s", strings.Join(doomed, "\n  "))
			if !yes && !cli.Confirm(ctx, "Destroy?") {
				return errors.New("nothing was destroyed; answer yes, or give --yes")
			}
			return onEC2(m).Destroy(ctx, lost)
		}),
	}
	destroy.Flags().StringVar(&region, "region", "", "its AWS `REGION` (default: that of your AWS settings)")
	destroy.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	destroy.Flags().Bool("dry-run", false, "show what would be deleted, and change nothing")
	return cli.Parent("ec2", "Destroy what is left on EC2 of a cluster without a record", destroy)
}
