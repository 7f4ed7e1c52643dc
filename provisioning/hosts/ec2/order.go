package ec2

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/prometheus/common/model"

	"helioscope/platform/cluster"
	"helioscope/platform/remote"
)

// LaunchSpec is what a cluster asks of EC2. In the order of one command, a zero field was not given.
type LaunchSpec struct {
	// Account is noted when the cluster is first recorded.
	Account        string   `json:"account,omitempty"`
	Region         string   `json:"region,omitempty"`
	InstanceType   string   `json:"instance_type,omitempty"`
	AMI            string   `json:"ami,omitempty"`
	Subnets        []string `json:"subnets,omitempty"`
	Zones          []string `json:"zones,omitempty"`
	PlacementGroup string   `json:"placement_group,omitempty"`
	VolumeGiB      int32    `json:"volume_gib,omitempty"`
	// Private machines get no public address.
	Private *bool `json:"private,omitempty"`

	// The rest may change while the machines run.
	Lifetime          string   `json:"lifetime,omitempty"`
	SSHUser           string   `json:"ssh_user,omitempty"`
	Jump              string   `json:"jump,omitempty"`
	OperatorRanges    []string `json:"operator_ranges,omitempty"`
	AcceptNewHostKeys *bool    `json:"accept_new_host_keys,omitempty"`
	// InstanceProfile names the IAM instance profile whose role the machines get.
	InstanceProfile string `json:"instance_profile,omitempty"`
}

// The sizes that a role's machines have unless the order says otherwise.
var (
	DefaultInstanceType = map[cluster.Role]string{cluster.Meta: "m6i.xlarge", cluster.ZooKeeper: "t3.medium", cluster.Solr: "r6i.large"}
	DefaultVolumeGiB    = map[cluster.Role]int32{cluster.Meta: 200, cluster.ZooKeeper: 20, cluster.Solr: 100}
)

const (
	// DefaultUser is the login of Debian's images, and so of ours.
	DefaultUser = "admin"
	// MaxVolumeGiB is the largest gp3 volume.
	MaxVolumeGiB = 64 << 10

	never  = "never"
	noJump = "none"
	// maxListed keeps the operator's rules well within a security group's 60.
	maxListed = 16
	// widestRange lets all of 10.0.0.0/8 in. No maxListed of such ranges add up to the internet.
	widestRange = 8
)

var (
	validPlace          = regexp.MustCompile(`^[a-z]{2,4}(-[a-z0-9]{1,20}){2,6}$`)
	validInstanceType   = regexp.MustCompile(`^[a-z0-9-]{1,30}\.[a-z0-9-]{1,30}$`)
	validAMI            = regexp.MustCompile(`^ami-[0-9a-f]{8,17}$`)
	validSubnet         = regexp.MustCompile(`^subnet-[0-9a-f]{8,17}$`)
	validPlacementGroup = regexp.MustCompile(`^[ -~]{1,255}$`)
	validProfile        = regexp.MustCompile(`^[\w+=,.@-]{1,128}$`)
)

// Check refuses the values that are wrong whatever the account has. Its errors name the flags.
func (o LaunchSpec) Check() error {
	if max(len(o.Subnets), len(o.Zones), len(o.OperatorRanges)) > maxListed {
		return fmt.Errorf("--subnet, --zone and --operator-range take at most %d values each", maxListed)
	}
	for _, field := range []struct {
		flag, example string
		form          *regexp.Regexp
		values        []string
	}{
		{"--region", "eu-west-1", validPlace, ifGiven(o.Region)},
		{"--instance-type", "r6i.large", validInstanceType, ifGiven(o.InstanceType)},
		{"--ami", "ami-0123456789abcdef0", validAMI, ifGiven(o.AMI)},
		{"--placement-group", "search-rack", validPlacementGroup, ifGiven(o.PlacementGroup)},
		{"--instance-profile", "solr-backups", validProfile, ifGiven(o.InstanceProfile)},
		{"--subnet", "subnet-0123456789abcdef0", validSubnet, o.Subnets},
		{"--zone", "eu-west-1a", validPlace, o.Zones},
	} {
		for _, value := range field.values {
			if !field.form.MatchString(value) {
				return fmt.Errorf("%s takes a value such as %s, not %.100q", field.flag, field.example, value)
			}
		}
	}
	if o.VolumeGiB < 0 || o.VolumeGiB > MaxVolumeGiB {
		return fmt.Errorf("--volume-size is from 1 to %d GiB", MaxVolumeGiB)
	}
	if err := remote.CheckLogin(cluster.Login{Destination: "host", User: o.SSHUser, Jump: o.Jump}); err != nil {
		return fmt.Errorf("--ssh-user or --jump: %w", err)
	}
	for _, text := range o.OperatorRanges {
		if _, err := parseRange(text); err != nil {
			return err
		}
	}
	_, err := o.lifetime()
	return err
}

func ifGiven(value string) []string {
	if value == "" {
		return nil
	}
	return []string{value}
}

func parseRange(text string) (netip.Prefix, error) {
	prefix, err := netip.ParsePrefix(text)
	address, notBare := netip.ParseAddr(text)
	if notBare == nil {
		prefix, err = address.Prefix(address.BitLen())
	}
	if err != nil || !prefix.Addr().Is4() {
		return prefix, fmt.Errorf("--operator-range takes an IPv4 address or range such as 203.0.113.0/24, not %.100q", text)
	}
	prefix = prefix.Masked()
	if prefix.Bits() < widestRange || prefix.Addr().IsUnspecified() {
		return prefix, fmt.Errorf("--operator-range %s is not one operator's; give your own address or network, no wider than /%d", text, widestRange)
	}
	return prefix, nil
}

// lifetime is 0 for a cluster that is never overdue.
func (o LaunchSpec) lifetime() (time.Duration, error) {
	if o.Lifetime == "" || o.Lifetime == never {
		return 0, nil
	}
	lifetime, err := model.ParseDuration(o.Lifetime)
	if err != nil || lifetime == 0 {
		return 0, fmt.Errorf("--lifetime takes a time such as 12h or 30d, or %s, not %.100q", never, o.Lifetime)
	}
	return time.Duration(lifetime), nil
}

// expiry is the zero time for a cluster that is never overdue.
func (o LaunchSpec) expiry(created time.Time) time.Time {
	lifetime, _ := o.lifetime()
	if lifetime > 0 {
		return created.Add(lifetime).UTC().Truncate(time.Second)
	}
	return time.Time{}
}

func (o LaunchSpec) jumps() bool { return o.Jump != "" && o.Jump != noJump }

// fixed lists what is given to a machine at its launch, as flags.
func (o LaunchSpec) fixed() [][2]string {
	volume := ""
	if o.VolumeGiB > 0 {
		volume = fmt.Sprint(o.VolumeGiB)
	}
	return [][2]string{
		{"--instance-type", o.InstanceType}, {"--ami", o.AMI}, {"--subnet", strings.Join(o.Subnets, ",")}, {"--zone", strings.Join(o.Zones, ",")},
		{"--placement-group", o.PlacementGroup}, {"--volume-size", volume}, {"--private", fmt.Sprint(aws.ToBool(o.Private))},
	}
}

// readOrder reads a cluster's order, and then what later ones change in it.
func readOrder(c *cluster.Cluster, changes ...cluster.LaunchSpec) (LaunchSpec, error) {
	var order LaunchSpec
	var err error
	for _, text := range append([]cluster.LaunchSpec{c.LaunchSpec}, changes...) {
		if len(text) > 0 {
			err = errors.Join(err, json.Unmarshal(text, &order))
		}
	}
	if err = cmp.Or(err, order.Check()); err != nil {
		return order, fmt.Errorf("the order in the cluster.json of %s is damaged (%w); correct it, or restore it from a backup", c.Name, err)
	}
	order.InstanceType, order.SSHUser = cmp.Or(order.InstanceType, DefaultInstanceType[c.Role]), cmp.Or(order.SSHUser, DefaultUser)
	order.Private = cmp.Or(order.Private, new(order.jumps()))
	return order, nil
}

// Amend returns the cluster's order with this command's changes. It changes nothing, and refuses an order that cannot be met.
func (p *Provider) Amend(ctx context.Context, c *cluster.Cluster, changes cluster.LaunchSpec) (cluster.LaunchSpec, error) {
	recorded, err := readOrder(c)
	if err != nil {
		return nil, err
	}
	wanted, err := readOrder(c, changes)
	if err != nil {
		return nil, err
	}
	if len(wanted.OperatorRanges) == 0 && wanted.jumps() {
		return nil, errors.New("give --operator-range with the jump host's private address, which is where the machines see you come from")
	}
	if len(wanted.OperatorRanges) == 0 && !*wanted.Private {
		return nil, errors.New("give --operator-range with the public address or range that you come from, or --private if you have a route into the VPC")
	}
	if recorded.Account != "" && wanted.Region != recorded.Region {
		return nil, cannotChange(c, "--region", recorded.Region, wanted.Region)
	}
	s, err := p.openWith(ctx, c, wanted)
	if err != nil {
		return nil, err
	}
	found, err := s.find(ctx)
	if err != nil {
		return nil, err
	}
	if len(found.instances) > 0 {
		for i, has := range recorded.fixed() {
			wants := wanted.fixed()[i]
			if has != wants {
				return nil, cannotChange(c, has[0], has[1], wants[1])
			}
		}
	}
	if _, err := s.decide(ctx, found); err != nil {
		return nil, err
	}
	return json.Marshal(s.order)
}

func cannotChange(c *cluster.Cluster, flag, has, wants string) error {
	return fmt.Errorf("%s already exists with %s %s, not %s; leave the flag out, choose another name, or run `helio destroy %[1]s` first",
		c.Name, flag, cmp.Or(has, "unset"), wants)
}
