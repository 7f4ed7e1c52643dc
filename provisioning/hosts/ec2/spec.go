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

// launchSpec is an order with everything looked up that a launch needs.
type launchSpec struct {
	size      types.InstanceTypeInfo
	image     types.Image
	volumeGiB int32
	subnets   []types.Subnet
}

// subnetOf depends on the index alone, as a client token keeps a launch from being repeated only within one zone.
func (l *launchSpec) subnetOf(index int) types.Subnet { return l.subnets[(index-1)%len(l.subnets)] }

func (s *session) specify(ctx context.Context) (_ *launchSpec, err error) {
	var spec launchSpec
	spec.size, err = s.describeType(ctx, s.order.InstanceType)
	if err != nil {
		return nil, err
	}
	spec.image, err = s.chooseImage(ctx)
	if err != nil {
		return nil, err
	}
	image, processor := aws.ToString(spec.image.ImageId), types.ArchitectureType(spec.image.Architecture)
	if spec.size.ProcessorInfo != nil && !slices.Contains(spec.size.ProcessorInfo.SupportedArchitectures, processor) {
		return nil, fmt.Errorf("%s is for %s, which %s does not run; give another --instance-type", image, processor, s.order.InstanceType)
	}
	root := slices.IndexFunc(spec.image.BlockDeviceMappings, func(mapping types.BlockDeviceMapping) bool {
		return mapping.Ebs != nil && aws.ToString(mapping.DeviceName) == aws.ToString(spec.image.RootDeviceName)
	})
	if root < 0 {
		return nil, fmt.Errorf("%s does not boot from an EBS volume, so that cannot be encrypted; give another --ami", image)
	}
	least := aws.ToInt32(spec.image.BlockDeviceMappings[root].Ebs.VolumeSize)
	spec.volumeGiB = cmp.Or(s.order.VolumeGiB, max(DefaultVolumeGiB[s.cluster.Role], least))
	if spec.volumeGiB < least {
		return nil, fmt.Errorf("%s needs a --volume-size of at least %d", image, least)
	}
	spec.subnets, err = s.chooseSubnets(ctx)
	return &spec, err
}

func (s *session) describeType(ctx context.Context, name string) (types.InstanceTypeInfo, error) {
	answer, err := s.api.DescribeInstanceTypes(ctx, &ec2.DescribeInstanceTypesInput{InstanceTypes: []types.InstanceType{types.InstanceType(name)}})
	if unless(err, "InvalidInstanceType", "InvalidInstanceType.NotFound") != nil {
		return types.InstanceTypeInfo{}, failed("look up the instance type", err)
	}
	if err != nil || len(answer.InstanceTypes) == 0 {
		return types.InstanceTypeInfo{}, fmt.Errorf("%s has no instance type %s; give another --instance-type", s.order.Region, name)
	}
	return answer.InstanceTypes[0], nil
}

func (s *session) chooseImage(ctx context.Context) (types.Image, error) {
	role := "fleet"
	if s.cluster.Role == cluster.Meta {
		role = "meta"
	}
	search := ec2.DescribeImagesInput{Owners: []string{"self"}, Filters: []types.Filter{filter("tag:"+tagImage, role)}, MaxResults: new(pageSize)}
	none := fmt.Errorf("the account %s has no image in %s with the tag %s=%s; build one with Packer as docs/installing.md shows, or give --ami",
		s.order.Account, s.order.Region, tagImage, role)
	if s.order.AMI != "" {
		search = ec2.DescribeImagesInput{ImageIds: []string{s.order.AMI}}
		none = fmt.Errorf("the account %s can launch no image %s in %s; an --ami belongs to one region", s.order.Account, s.order.AMI, s.order.Region)
	}
	search.Filters = append(search.Filters, filter("state", string(types.ImageStateAvailable)))
	images, err := allPages(func(token *string) ([]types.Image, *string, error) {
		search.NextToken = token
		page, err := s.api.DescribeImages(ctx, &search)
		if err != nil {
			return nil, nil, failed("look for the image", unless(err, "InvalidAMIID.NotFound", "InvalidAMIID.Unavailable"))
		}
		return page.Images, page.NextToken, nil
	})
	if len(images) == 0 {
		return types.Image{}, cmp.Or(err, none)
	}
	return slices.MaxFunc(images, func(a, b types.Image) int {
		return cmp.Or(cmp.Compare(aws.ToString(a.CreationDate), aws.ToString(b.CreationDate)), cmp.Compare(aws.ToString(a.ImageId), aws.ToString(b.ImageId)))
	}), nil
}

// chooseSubnets returns those that the hosts take in turn.
func (s *session) chooseSubnets(ctx context.Context) ([]types.Subnet, error) {
	subnets, err := s.candidateSubnets(ctx)
	if err != nil {
		return nil, err
	}
	offerings, err := allPages(func(token *string) ([]types.InstanceTypeOffering, *string, error) {
		page, err := s.api.DescribeInstanceTypeOfferings(ctx, &ec2.DescribeInstanceTypeOfferingsInput{
			LocationType: types.LocationTypeAvailabilityZone, Filters: []types.Filter{filter("instance-type", s.order.InstanceType)}, NextToken: token,
		})
		if err != nil {
			return nil, nil, failed("list the zones that have the instance type", err)
		}
		return page.InstanceTypeOfferings, page.NextToken, nil
	})
	if err != nil {
		return nil, err
	}
	lacksType := func(subnet types.Subnet) bool {
		return !slices.ContainsFunc(offerings, func(offering types.InstanceTypeOffering) bool {
			return aws.ToString(offering.Location) == zoneOf(subnet)
		})
	}
	named := len(s.order.Subnets)+len(s.order.Zones) > 0
	at := slices.IndexFunc(subnets, lacksType)
	if named && at >= 0 {
		return nil, fmt.Errorf("%s has no %s; give another --zone, --subnet or --instance-type", zoneOf(subnets[at]), s.order.InstanceType)
	}
	subnets = slices.DeleteFunc(subnets, lacksType)
	if len(subnets) == 0 {
		return nil, fmt.Errorf("%s has no default subnet in a zone with %s; give --subnet", s.order.Region, s.order.InstanceType)
	}
	oneZone, err := s.placementNeedsOneZone(ctx)
	if err != nil {
		return nil, err
	}
	// An ensemble should outlive a zone. Solr nodes stay together, as traffic between zones is paid for.
	if !named && (oneZone || s.cluster.Role != cluster.ZooKeeper) {
		return subnets[:1], nil
	}
	for _, subnet := range subnets {
		if oneZone && zoneOf(subnet) != zoneOf(subnets[0]) {
			return nil, fmt.Errorf("the placement group %s packs its machines into one zone; give one --zone or --subnet", s.order.PlacementGroup)
		}
	}
	return subnets, nil
}

func zoneOf(subnet types.Subnet) string { return aws.ToString(subnet.AvailabilityZone) }

// candidateSubnets are the order's own or the default VPC's, within the order's zones.
func (s *session) candidateSubnets(ctx context.Context) ([]types.Subnet, error) {
	search, kind := filter("default-for-az", "true"), "default subnet"
	if len(s.order.Subnets) > 0 {
		search, kind = filter("subnet-id", s.order.Subnets...), "subnet among those given"
	}
	subnets, err := allPages(func(token *string) ([]types.Subnet, *string, error) {
		page, err := s.api.DescribeSubnets(ctx, &ec2.DescribeSubnetsInput{Filters: []types.Filter{search}, NextToken: token})
		if err != nil {
			return nil, nil, failed("list subnets", err)
		}
		return page.Subnets, page.NextToken, nil
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(subnets, func(a, b types.Subnet) int {
		return cmp.Or(cmp.Compare(zoneOf(a), zoneOf(b)), cmp.Compare(aws.ToString(a.SubnetId), aws.ToString(b.SubnetId)))
	})
	for _, id := range s.order.Subnets {
		if !slices.ContainsFunc(subnets, func(subnet types.Subnet) bool { return aws.ToString(subnet.SubnetId) == id }) {
			return nil, fmt.Errorf("the account %s has no %s in %s; check --subnet and --region", s.order.Account, id, s.order.Region)
		}
	}
	for _, zone := range s.order.Zones {
		if !slices.ContainsFunc(subnets, func(subnet types.Subnet) bool { return zoneOf(subnet) == zone }) {
			return nil, fmt.Errorf("%s has no %s in the zone %s; check --zone, --subnet and --region", s.order.Region, kind, zone)
		}
	}
	for _, subnet := range subnets {
		if aws.ToString(subnet.VpcId) != aws.ToString(subnets[0].VpcId) {
			return nil, fmt.Errorf("%s and %s are in different VPCs; give the subnets of one", aws.ToString(subnets[0].SubnetId), aws.ToString(subnet.SubnetId))
		}
	}
	return slices.DeleteFunc(subnets, func(subnet types.Subnet) bool {
		return len(s.order.Zones) > 0 && !slices.Contains(s.order.Zones, zoneOf(subnet))
	}), nil
}

func (s *session) placementNeedsOneZone(ctx context.Context) (bool, error) {
	if s.order.PlacementGroup == "" {
		return false, nil
	}
	answer, err := s.api.DescribePlacementGroups(ctx, &ec2.DescribePlacementGroupsInput{GroupNames: []string{s.order.PlacementGroup}})
	if unless(err, "InvalidPlacementGroup.Unknown") != nil {
		return false, failed("look up the placement group", err)
	}
	if err != nil || len(answer.PlacementGroups) == 0 {
		return false, fmt.Errorf("%s has no placement group %q; make it with `aws ec2 create-placement-group`", s.order.Region, s.order.PlacementGroup)
	}
	return answer.PlacementGroups[0].Strategy == types.PlacementStrategyCluster, nil
}
