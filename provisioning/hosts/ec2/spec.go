package ec2

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/netip"
	"regexp"
	"strings"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/remote"
	"helioscope/platform/timerange"
)

// LaunchSpec is what a cluster asks of EC2. In the spec of one command, a zero field is a flag that was not given.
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

// The sizes that a role's machines have unless the spec says otherwise.
var (
	DefaultInstanceType = map[cluster.Role]string{cluster.Meta: "m6i.xlarge", cluster.ZooKeeper: "t3.medium", cluster.Solr: "r6i.large"}
	DefaultVolumeGiB    = map[cluster.Role]int32{cluster.Meta: 200, cluster.ZooKeeper: 20, cluster.Solr: 100}
)

const (
	// DefaultUser is the login of Debian's images, and so of ours.
	DefaultUser = "admin"

	// maxVolumeGiB is the size of the largest gp3 volume.
	maxVolumeGiB = 64 << 10
	// maxValues bounds each list in a spec. It keeps the operator's rules well within the 60 that a security group may have.
	maxValues = 16
	// minPrefixBits lets all of 10.0.0.0/8 in, while even maxValues such ranges are far from the whole internet.
	minPrefixBits = 8

	never = "never"
)

var (
	validRegionOrZone   = regexp.MustCompile(`^[a-z]{2,4}(-[a-z0-9]{1,20}){2,6}$`)
	validInstanceType   = regexp.MustCompile(`^[a-z0-9-]{1,30}\.[a-z0-9-]{1,30}$`)
	validAMI            = regexp.MustCompile(`^ami-[0-9a-f]{8,17}$`)
	validSubnet         = regexp.MustCompile(`^subnet-[0-9a-f]{8,17}$`)
	validPlacementGroup = regexp.MustCompile(`^[ -~]{1,255}$`)
	validProfile        = regexp.MustCompile(`^[\w+=,.@-]{1,128}$`)
)

// Check refuses the values that are wrong whatever the account has. Its errors name the flags.
func (l LaunchSpec) Check() error {
	if max(len(l.Subnets), len(l.Zones), len(l.OperatorRanges)) > maxValues {
		return fmt.Errorf("--subnet, --zone and --operator-range take at most %d values each", maxValues)
	}
	for _, field := range []struct {
		flag, example string
		valid         *regexp.Regexp
		values        []string
	}{
		{"--region", "eu-west-1", validRegionOrZone, ifGiven(l.Region)},
		{"--instance-type", "r6i.large", validInstanceType, ifGiven(l.InstanceType)},
		{"--ami", "ami-0123456789abcdef0", validAMI, ifGiven(l.AMI)},
		{"--placement-group", "search-rack", validPlacementGroup, ifGiven(l.PlacementGroup)},
		{"--instance-profile", "solr-backups", validProfile, ifGiven(l.InstanceProfile)},
		{"--subnet", "subnet-0123456789abcdef0", validSubnet, l.Subnets},
		{"--zone", "eu-west-1a", validRegionOrZone, l.Zones},
	} {
		for _, value := range field.values {
			if !field.valid.MatchString(value) {
				return fmt.Errorf("%s takes a value such as %s, not %.100q", field.flag, field.example, value)
			}
		}
	}
	if l.VolumeGiB < 0 || l.VolumeGiB > maxVolumeGiB {
		return fmt.Errorf("--volume-size is from 1 to %d GiB", maxVolumeGiB)
	}
	if err := remote.CheckLogin(cluster.Login{Destination: "host", User: l.SSHUser, Jump: l.Jump}); err != nil {
		return fmt.Errorf("--ssh-user or --jump: %w", err)
	}
	if _, err := parseRanges(l.OperatorRanges); err != nil {
		return err
	}
	_, err := l.lifetime()
	return err
}

func ifGiven(value string) []string {
	if value == "" {
		return nil
	}
	return []string{value}
}

// parseRanges returns IPv4 addresses or ranges in the form in which EC2 writes them.
func parseRanges(texts []string) (ranges []string, _ error) {
	for _, text := range texts {
		prefix, err := parseRange(text)
		if err != nil {
			return nil, err
		}
		ranges = append(ranges, prefix.String())
	}
	return ranges, nil
}

// parseRange reads an IPv4 range, or an address as a range of one.
func parseRange(text string) (netip.Prefix, error) {
	cidr := text
	if !strings.Contains(text, "/") {
		cidr += "/32"
	}
	prefix, err := netip.ParsePrefix(cidr)
	if err != nil || !prefix.Addr().Is4() {
		return prefix, fmt.Errorf("--operator-range takes an IPv4 address or range such as 203.0.113.0/24, not %.100q", text)
	}
	prefix = prefix.Masked()
	if prefix.Bits() < minPrefixBits || prefix.Addr().IsUnspecified() {
		return prefix, fmt.Errorf("--operator-range %s is not one operator's; give your own address or network, no wider than /%d",
			text, minPrefixBits)
	}
	return prefix, nil
}

// lifetime is 0 for a cluster that is never overdue.
func (l LaunchSpec) lifetime() (time.Duration, error) {
	if l.Lifetime == "" || l.Lifetime == never {
		return 0, nil
	}
	lifetime, err := timerange.ParseDuration(l.Lifetime)
	if err != nil || lifetime == 0 {
		return 0, fmt.Errorf("--lifetime takes a time such as 12h or 30d, or %s, not %.100q", never, l.Lifetime)
	}
	return lifetime, nil
}

// expiry is the zero time for a cluster that is never overdue.
func (l LaunchSpec) expiry(created time.Time) time.Time {
	lifetime, _ := l.lifetime()
	if lifetime == 0 {
		return time.Time{}
	}
	return created.Add(lifetime).UTC().Truncate(time.Second)
}

func (l LaunchSpec) hasJump() bool { return l.Jump != "" && l.Jump != "none" }

// readSpec returns the spec in a cluster's record, with any changes laid over it, and with the defaults filled in.
func readSpec(c *cluster.Cluster, changes ...cluster.LaunchSpec) (spec LaunchSpec, _ error) {
	if err := spec.decode(append([]cluster.LaunchSpec{c.LaunchSpec}, changes...)); err != nil {
		return spec, fmt.Errorf("the order in the cluster.json of %s is damaged (%w); correct it, or restore it from a backup", c.Name, err)
	}
	spec.InstanceType = cmp.Or(spec.InstanceType, DefaultInstanceType[c.Role])
	spec.SSHUser = cmp.Or(spec.SSHUser, DefaultUser)
	spec.Private = cmp.Or(spec.Private, new(spec.hasJump()))
	return spec, nil
}

func (l *LaunchSpec) decode(layers []cluster.LaunchSpec) error {
	for _, layer := range layers {
		if len(layer) == 0 {
			continue
		}
		if err := json.Unmarshal(layer, l); err != nil {
			return err
		}
	}
	return l.Check()
}
