package clusters

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"helioscope/cmd/helio/cli"
	"helioscope/platform/cluster"
	"helioscope/provisioning/hosts/ec2"
)

// addEC2Flags adds the flags for EC2 to a command. It returns a function that puts those that were given into a cluster's LaunchSpec.
func addEC2Flags(command *cobra.Command, role cluster.Role) (fill func(wanted *cluster.Cluster) error) {
	var spec ec2.LaunchSpec
	flags := pflag.NewFlagSet(cluster.OnEC2, pflag.ContinueOnError)
	flags.StringVar(&spec.Region, "region", "", "the AWS `REGION` (default: that of your AWS settings)")
	flags.StringVar(&spec.InstanceType, "instance-type", "", "each machine's `TYPE` (default: "+ec2.DefaultInstanceType[role]+")")
	flags.StringVar(&spec.AMI, "ami", "", "the `ID` of the image (default: the account's newest from provisioning/packer)")
	flags.StringSliceVar(&spec.Subnets, "subnet", nil,
		"the `IDS` of the subnets, which the machines take in turn (default: the default VPC's)")
	flags.StringSliceVar(&spec.Zones, "zone", nil, "the `ZONES`, which the machines take in turn (default: all for an ensemble, else one)")
	flags.StringVar(&spec.PlacementGroup, "placement-group", "", "the `NAME` of a placement group that exists")
	flags.StringVar(&spec.InstanceProfile, "instance-profile", "", "the `NAME` of the machines' IAM instance profile, as for backups to S3")
	flags.Int32Var(&spec.VolumeGiB, "volume-size", 0,
		fmt.Sprintf("each root volume's size in `GIB` (default: %d)", ec2.DefaultVolumeGiB[role]))
	flags.StringVar(&spec.Lifetime, "lifetime", "",
		"the `TIME` from its creation, such as 12h or 30d, after which it is listed as overdue (default: never)")
	flags.StringVar(&spec.SSHUser, "ssh-user", "", "the image's `USER` (default: "+ec2.DefaultUser+")")
	flags.StringVar(&spec.Jump, "jump", "", "reach private addresses through this `[USER@]HOST[:PORT]`, or none")
	flags.StringSliceVar(&spec.OperatorRanges, "operator-range", nil,
		"the `CIDRS` that you come from; needed unless --private is given without --jump")
	private := flags.Bool("private", false, "give the machines no public address (default: true with --jump)")
	acceptNew := flags.Bool("accept-new-host-keys", false,
		"trust a new machine's first answer, for an image that prints no host keys on its console")
	flags.VisitAll(func(flag *pflag.Flag) { flag.Usage = "on EC2, " + flag.Usage })
	command.Flags().AddFlagSet(flags)

	return func(wanted *cluster.Cluster) (err error) {
		var given *pflag.Flag
		flags.VisitAll(func(flag *pflag.Flag) {
			if !flag.Changed {
				return
			}
			given = flag
			// A shell variable that is unset must not quietly select the default.
			if slices.Contains([]string{"", "0", "[]"}, flag.Value.String()) {
				err = cli.Usagef("--%s cannot be empty or 0; leave it out for the default", flag.Name)
			}
		})
		if err != nil {
			return err
		}
		if given == nil {
			return nil
		}
		if wanted.Provider != "" && wanted.Provider != cluster.OnEC2 {
			return cli.Usagef("--%s is for --provider ec2", given.Name)
		}
		if flags.Changed("private") {
			spec.Private = private
		}
		if flags.Changed("accept-new-host-keys") {
			spec.AcceptNewHostKeys = acceptNew
		}
		if err := spec.Check(); err != nil {
			return cli.Usage(err)
		}
		wanted.LaunchSpec, err = json.Marshal(spec)
		return err
	}
}
