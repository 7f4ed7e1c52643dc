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

// launchParams are the values for a launch that have to be looked up in EC2.
type launchParams struct {
	image     types.Image
	volumeGiB int32
	subnets   []types.Subnet
	// stores is how many instance stores the instance type has.
	stores int
}

// subnetOf depends on the index alone, as a client token keeps a launch from being repeated only within one zone.
func (l *launchParams) subnetOf(index int) types.Subnet { return l.subnets[(index-1)%len(l.subnets)] }

func (s *session) lookUpParams(ctx context.Context) (*launchParams, error) {
	instanceType, err := s.describeType(ctx, types.InstanceType(s.spec.InstanceType))
	if err != nil {
		return nil, err
	}
	image, err := s.chooseImage(ctx)
	if err != nil {
		return nil, err
	}
	imageID := aws.ToString(image.ImageId)
	processor := instanceType.ProcessorInfo
	if processor != nil && !slices.Contains(processor.SupportedArchitectures, types.ArchitectureType(image.Architecture)) {
		return nil, fmt.Errorf("%s is for %s, which %s does not run; give another --instance-type",
			imageID, image.Architecture, s.spec.InstanceType)
	}
	root := slices.IndexFunc(image.BlockDeviceMappings, func(mapping types.BlockDeviceMapping) bool {
		return mapping.Ebs != nil && aws.ToString(mapping.DeviceName) == aws.ToString(image.RootDeviceName)
	})
	if root < 0 {
		return nil, fmt.Errorf("%s does not boot from an EBS volume, so that cannot be encrypted; give another --ami", imageID)
	}
	minGiB := aws.ToInt32(image.BlockDeviceMappings[root].Ebs.VolumeSize)
	volumeGiB := cmp.Or(s.spec.VolumeGiB, max(DefaultVolumeGiB[s.cluster.Role], minGiB))
	if volumeGiB < minGiB {
		return nil, fmt.Errorf("%s needs a --volume-size of at least %d", imageID, minGiB)
	}
	subnets, err := s.chooseSubnets(ctx)
	return &launchParams{image, volumeGiB, subnets, storeCount(instanceType)}, err
}

func (s *session) describeType(ctx context.Context, name types.InstanceType) (info types.InstanceTypeInfo, _ error) {
	answer, err := s.api.DescribeInstanceTypes(ctx, &ec2.DescribeInstanceTypesInput{InstanceTypes: []types.InstanceType{name}})
	if ignoreCodes(err, "InvalidInstanceType", "InvalidInstanceType.NotFound") != nil {
		return info, couldNot("look up the instance type", err)
	}
	if answer == nil || len(answer.InstanceTypes) == 0 {
		return info, fmt.Errorf("%s has no instance type %s; give another --instance-type", s.spec.Region, name)
	}
	return answer.InstanceTypes[0], nil
}

// chooseImage returns the spec's image, or else the newest one that the account has built for the cluster's role.
func (s *session) chooseImage(ctx context.Context) (types.Image, error) {
	kind := "fleet"
	if s.cluster.Role == cluster.Meta {
		kind = "meta"
	}
	search := ec2.DescribeImagesInput{Owners: []string{"self"}, Filters: filter("tag:"+tagImage, kind), MaxResults: new(pageSize)}
	notFound := fmt.Errorf("the account %s has no image in %s with the tag %s=%s; "+
		"build one with Packer as docs/installing.md shows, or give --ami", s.spec.Account, s.spec.Region, tagImage, kind)
	if s.spec.AMI != "" {
		search = ec2.DescribeImagesInput{ImageIds: []string{s.spec.AMI}}
		notFound = fmt.Errorf("the account %s can launch no image %s in %s; an --ami belongs to one region",
			s.spec.Account, s.spec.AMI, s.spec.Region)
	}
	search.Filters = append(search.Filters, filter("state", "available")...)
	images, err := allPages("look for the image", func(token *string) ([]types.Image, *string, error) {
		search.NextToken = token
		page, err := s.api.DescribeImages(ctx, &search)
		if err != nil {
			return nil, nil, ignoreCodes(err, "InvalidAMIID.NotFound", "InvalidAMIID.Unavailable")
		}
		return page.Images, page.NextToken, nil
	})
	if len(images) == 0 {
		return types.Image{}, cmp.Or(err, notFound)
	}
	return slices.MaxFunc(images, func(a, b types.Image) int {
		byDate := cmp.Compare(aws.ToString(a.CreationDate), aws.ToString(b.CreationDate))
		return cmp.Or(byDate, cmp.Compare(aws.ToString(a.ImageId), aws.ToString(b.ImageId)))
	}), nil
}
