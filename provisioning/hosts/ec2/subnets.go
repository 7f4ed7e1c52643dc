package ec2

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"helioscope/platform/cluster"
)

// chooseSubnets returns the subnets that the machines take in turn.
func (s *session) chooseSubnets(ctx context.Context) ([]types.Subnet, error) {
	candidates, err := s.candidateSubnets(ctx)
	if err != nil {
		return nil, err
	}
	offeringZones, err := s.zonesWithInstanceType(ctx)
	if err != nil {
		return nil, err
	}
	chosenByUser := len(s.spec.Subnets)+len(s.spec.Zones) > 0
	var subnets []types.Subnet
	for _, subnet := range candidates {
		if slices.Contains(offeringZones, zoneOf(subnet)) {
			subnets = append(subnets, subnet)
		} else if chosenByUser {
			return nil, fmt.Errorf("%s has no %s; give another --zone, --subnet or --instance-type", zoneOf(subnet), s.spec.InstanceType)
		}
	}
	if len(subnets) == 0 {
		return nil, fmt.Errorf("%s has no default subnet in a zone with %s; give --subnet", s.spec.Region, s.spec.InstanceType)
	}
	needsOneZone, err := s.placementNeedsOneZone(ctx)
	if err != nil {
		return nil, err
	}
	// An ensemble should outlive a zone. Solr nodes stay together, as traffic between zones is paid for.
	if !chosenByUser && (needsOneZone || s.cluster.Role != cluster.ZooKeeper) {
		return subnets[:1], nil
	}
	for _, subnet := range subnets {
		if needsOneZone && zoneOf(subnet) != zoneOf(subnets[0]) {
			return nil, fmt.Errorf("the placement group %s packs its machines into one zone; give one --zone or --subnet",
				s.spec.PlacementGroup)
		}
	}
	return subnets, nil
}

func zoneOf(subnet types.Subnet) string   { return aws.ToString(subnet.AvailabilityZone) }
func subnetID(subnet types.Subnet) string { return aws.ToString(subnet.SubnetId) }

// candidateSubnets returns the spec's subnets, or else the default VPC's, that are in the spec's zones. They are sorted by zone.
func (s *session) candidateSubnets(ctx context.Context) ([]types.Subnet, error) {
	search, kind := filter("default-for-az", "true"), "default subnet"
	if len(s.spec.Subnets) > 0 {
		search, kind = filter("subnet-id", s.spec.Subnets...), "subnet among those given"
	}
	subnets, err := allPages("list subnets", func(token *string) ([]types.Subnet, *string, error) {
		page, err := s.api.DescribeSubnets(ctx, &ec2.DescribeSubnetsInput{Filters: search, NextToken: token})
		if err != nil {
			return nil, nil, err
		}
		return page.Subnets, page.NextToken, nil
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(subnets, func(a, b types.Subnet) int {
		return cmp.Or(cmp.Compare(zoneOf(a), zoneOf(b)), cmp.Compare(subnetID(a), subnetID(b)))
	})
	for _, id := range s.spec.Subnets {
		if !slices.ContainsFunc(subnets, func(subnet types.Subnet) bool { return subnetID(subnet) == id }) {
			return nil, fmt.Errorf("the account %s has no %s in %s; check --subnet and --region", s.spec.Account, id, s.spec.Region)
		}
	}
	for _, zone := range s.spec.Zones {
		if !slices.ContainsFunc(subnets, func(subnet types.Subnet) bool { return zoneOf(subnet) == zone }) {
			return nil, fmt.Errorf("%s has no %s in the zone %s; check --zone, --subnet and --region", s.spec.Region, kind, zone)
		}
	}
	for _, subnet := range subnets {
		if aws.ToString(subnet.VpcId) != aws.ToString(subnets[0].VpcId) {
			return nil, fmt.Errorf("%s and %s are in different VPCs; give the subnets of one", subnetID(subnets[0]), subnetID(subnet))
		}
	}
	return slices.DeleteFunc(subnets, func(subnet types.Subnet) bool {
		return len(s.spec.Zones) > 0 && !slices.Contains(s.spec.Zones, zoneOf(subnet))
	}), nil
}

func (s *session) zonesWithInstanceType(ctx context.Context) ([]string, error) {
	return allPages("list the zones that have the instance type", func(token *string) (zones []string, _ *string, _ error) {
		page, err := s.api.DescribeInstanceTypeOfferings(ctx, &ec2.DescribeInstanceTypeOfferingsInput{
			LocationType: types.LocationTypeAvailabilityZone, Filters: filter("instance-type", s.spec.InstanceType), NextToken: token,
		})
		if err != nil {
			return nil, nil, err
		}
		for _, offering := range page.InstanceTypeOfferings {
			zones = append(zones, aws.ToString(offering.Location))
		}
		return zones, page.NextToken, nil
	})
}

func (s *session) placementNeedsOneZone(ctx context.Context) (bool, error) {
	name := s.spec.PlacementGroup
	if name == "" {
		return false, nil
	}
	answer, err := s.api.DescribePlacementGroups(ctx, &ec2.DescribePlacementGroupsInput{GroupNames: []string{name}})
	if ignoreCodes(err, "InvalidPlacementGroup.Unknown") != nil {
		return false, couldNot("look up the placement group", err)
	}
	if answer == nil || len(answer.PlacementGroups) == 0 {
		return false, fmt.Errorf("%s has no placement group %q; make it with `aws ec2 create-placement-group`", s.spec.Region, name)
	}
	return answer.PlacementGroups[0].Strategy == types.PlacementStrategyCluster, nil
}
