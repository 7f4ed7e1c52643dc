package ec2

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"helioscope/platform/cluster"
)

// Amend returns the cluster's spec with this command's changes. It changes nothing, and refuses a spec that cannot be met.
func (p *Provider) Amend(ctx context.Context, c *cluster.Cluster, changes cluster.LaunchSpec) (cluster.LaunchSpec, error) {
	recorded, err := readSpec(c)
	if err != nil {
		return nil, err
	}
	wanted, err := readSpec(c, changes)
	if err != nil {
		return nil, err
	}
	switch {
	case len(wanted.OperatorRanges) == 0 && wanted.hasJump():
		return nil, errors.New("give --operator-range with the jump host's private address, which is where the machines see you come from")
	case len(wanted.OperatorRanges) == 0 && !*wanted.Private:
		return nil, errors.New("give --operator-range with the public address or range that you come from, " +
			"or --private if you have a route into the VPC")
	case recorded.Account != "" && wanted.Region != recorded.Region:
		return nil, cannotChange(c, "--region", recorded.Region, wanted.Region)
	}
	s, found, err := p.openAndFind(ctx, c, changes)
	if err != nil {
		return nil, err
	}
	for i, before := range recorded.fixedAtLaunch() {
		after := wanted.fixedAtLaunch()[i]
		if len(found.instances) > 0 && before != after {
			return nil, cannotChange(c, before.flag, before.value, after.value)
		}
	}
	if _, err := s.plan(ctx, found); err != nil {
		return nil, err
	}
	return json.Marshal(s.spec)
}

type flagValue struct{ flag, value string }

// fixedAtLaunch lists the flags that cannot change once the cluster has a machine.
func (l LaunchSpec) fixedAtLaunch() []flagValue {
	volume := ""
	if l.VolumeGiB > 0 {
		volume = fmt.Sprint(l.VolumeGiB)
	}
	return []flagValue{
		{"--instance-type", l.InstanceType},
		{"--ami", l.AMI},
		{"--subnet", strings.Join(l.Subnets, ",")},
		{"--zone", strings.Join(l.Zones, ",")},
		{"--placement-group", l.PlacementGroup},
		{"--volume-size", volume},
		{"--private", fmt.Sprint(*l.Private)},
	}
}

func cannotChange(c *cluster.Cluster, flag, before, after string) error {
	return fmt.Errorf("%s already exists with %s %s, not %s; leave the flag out, choose another name, or run `helio destroy %[1]s` first",
		c.Name, flag, cmp.Or(before, "unset"), after)
}
