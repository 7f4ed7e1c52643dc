package ec2

import (
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"helioscope/platform/cluster"
)

func TestCheckNamesTheFlag(t *testing.T) {
	from := func(ranges ...string) LaunchSpec { return LaunchSpec{OperatorRanges: ranges} }
	for flag, specs := range map[string][]LaunchSpec{
		"--operator-range": {
			from("0.0.0.0/0"), from("8.8.8.8/0"), from("128.0.0.0/1"), from("0.0.0.0"),
			from("::/0"), from("::ffff:0:0/96"), from("::1"), from(""), from(strings.Fields(strings.Repeat(office+" ", 17))...),
		},
		"--region":          {{Region: "eu-west-1.example.com/"}, {Region: "EU"}},
		"--instance-type":   {{InstanceType: "r6i.*"}},
		"--ami":             {{AMI: "debian"}},
		"--subnet":          {{Subnets: []string{"*"}}},
		"--zone":            {{Zones: []string{"a"}}},
		"--placement-group": {{PlacementGroup: "a\nb"}},
		"--volume-size":     {{VolumeGiB: -1}},
		"--lifetime":        {{Lifetime: "12"}, {Lifetime: "-1h"}, {Lifetime: "0"}, {Lifetime: "9999999y"}},
		"--ssh-user":        {{SSHUser: "a;b"}},
		"--jump":            {{Jump: "-oProxyCommand=x"}},
	} {
		for _, spec := range specs {
			mentions(t, spec.Check(), flag)
		}
	}
	check(t, LaunchSpec{
		Region: "us-gov-west-1", Zones: []string{"us-west-2-lax-1a"}, InstanceType: "u-6tb1.metal", Lifetime: "1w2d",
		OperatorRanges: []string{"10.0.0.0/8", "192.0.2.7"},
	}.Check())
}

func TestARangeThatIsTakenIsNarrowAndAsEC2WritesIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		address := netip.AddrFrom4([4]byte(rapid.SliceOfN(rapid.Byte(), 4, 4).Draw(t, "address")))
		given := netip.PrefixFrom(address, rapid.IntRange(0, 32).Draw(t, "bits"))
		parsed, err := parseRange(given.String())
		if err == nil && (parsed != given.Masked() || parsed.Bits() < 8) || err != nil && given.Bits() >= 8 && address.As4()[0] != 0 {
			t.Fatalf("%s gives %s, %v", given, parsed, err)
		}
	})
}

func TestASpecThatCannotBeMetIsRefused(t *testing.T) {
	r := newRig(t)
	elsewhere := r.add("subnet", "availability-zone", "eu-west-1b", "vpc-id", "vpc-other").id
	for want, spec := range map[string]LaunchSpec{
		"give --operator-range with the public":      {OperatorRanges: []string{}},
		"give --operator-range with the jump host's": {OperatorRanges: []string{}, Jump: "bastion"},
		"has no instance type r6i.lrage":             {InstanceType: "r6i.lrage"},
		"which r7g.large does not run":               {InstanceType: "r7g.large"},
		"can launch no image ami-12345678":           {AMI: "ami-12345678"},
		"--volume-size of at least 30":               {VolumeGiB: 8},
		"has no subnet-12345678":                     {Subnets: []string{"subnet-12345678"}},
		"different VPCs":                             {Subnets: []string{"subnet-00000000", elsewhere}},
		"no default subnet in the zone eu-west-1z":   {Zones: []string{"eu-west-1z"}},
		"eu-west-1a has no t3.medium":                {Zones: []string{"eu-west-1a"}},
		`no placement group "rack"`:                  {PlacementGroup: "rack"},
		"packs its machines into one zone":           {PlacementGroup: "cluster", Zones: []string{"eu-west-1b", "eu-west-1c"}},
	} {
		mentions(t, r.amend(draft("zk", cluster.ZooKeeper, 3, spec), LaunchSpec{}), want)
	}
	r.all("ami", "tag:helio:image", "meta")[0].kind = ""
	mentions(t, r.amend(draft("meta", cluster.Meta, 1, LaunchSpec{}), LaunchSpec{}), "helio:image=meta", "Packer")
	t.Setenv("AWS_REGION", "")
	mentions(t, r.amend(draft("zk", cluster.ZooKeeper, 3, LaunchSpec{}), LaunchSpec{}), "--region")
	equal(t, "changes", r.changes(), nil)
}

func TestASpecIsFixedOnceItHasAMachine(t *testing.T) {
	r := newRig(t)
	r.refuse = func(call url.Values) string {
		return map[string]string{"t3.medium": "InsufficientInstanceCapacity"}[call.Get("InstanceType")]
	}
	c := draft("zk", cluster.ZooKeeper, 1, LaunchSpec{})
	mentions(t, r.tryNew(c, LaunchSpec{}), "could not launch zk-1", "another --zone or --instance-type")
	elsewhere := r.add("subnet", "availability-zone", "eu-west-1b", "vpc-id", "vpc-other").id
	mentions(t, r.amend(c, LaunchSpec{Subnets: []string{elsewhere}}), "was begun in vpc-default")
	check(t, r.tryNew(c, LaunchSpec{InstanceType: "m6i.large"}))

	for want, changes := range map[string]LaunchSpec{
		"--instance-type m6i.large, not t3.large": {InstanceType: "t3.large"},
		"--region eu-west-1, not us-east-1":       {Region: "us-east-1"},
		"--zone unset, not eu-west-1c":            {Zones: []string{"eu-west-1c"}},
		"--volume-size unset, not 99":             {VolumeGiB: 99},
		"--private false, not true":               {Private: new(true)},
	} {
		mentions(t, r.amend(c, changes), want, "helio destroy zk")
	}

	t.Setenv("AWS_REGION", "us-east-1")
	for lifetime, want := range map[string]string{"90m": "2026-05-01T11:30:00Z", "never": "never"} {
		check(t, r.tryNew(c, LaunchSpec{InstanceType: "m6i.large", Lifetime: lifetime}))
		equal(t, "expiry", r.all("i")[0].facts["tag:"+tagExpires], want)
	}
	equal(t, "region", Recorded(c).Region, "eu-west-1")
}
