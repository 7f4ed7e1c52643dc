package ec2

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// maxReplacements bounds the search for a client token that no terminated machine has used.
const maxReplacements = 50

var errTokenSpent = errors.New("the machine of this client token has ended")

// launch returns the one machine of an index. The client token is the same on every run,
// so a launch whose answer was lost, or that the tags do not show yet, is not repeated.
func (s *session) launch(ctx context.Context, spec *launchSpec, group string, index int) (types.Instance, error) {
	request := s.launchRequest(spec, group, index)
	for generation := range maxReplacements {
		request.ClientToken = new(fmt.Sprintf("helio-%s-%d-%d", s.cluster.ID, index, generation))
		instance, err := s.launchOnce(ctx, request)
		if !errors.Is(err, errTokenSpent) {
			return instance, failed("launch "+s.hostName(index), err)
		}
	}
	return types.Instance{}, fmt.Errorf("%s has been terminated %d times; find out what ends it", s.hostName(index), maxReplacements)
}

func (s *session) launchOnce(ctx context.Context, request *ec2.RunInstancesInput) (types.Instance, error) {
	var launched []types.Instance
	err := s.await(ctx, visibilityPatience, func() error {
		answer, err := s.api.RunInstances(ctx, request)
		if err == nil {
			launched = answer.Instances
		}
		return lagging(err)
	})
	if hasCode(err, "IdempotentParameterMismatch") {
		// An earlier run asked with another image or lifetime. If its machine never shows, it is long gone.
		err = s.await(ctx, visibilityPatience, func() (err error) {
			launched, err = describeInstances(ctx, s.api, filter("client-token", *request.ClientToken))
			if err == nil && len(launched) == 0 {
				return notYet{errTokenSpent}
			}
			return err
		})
	}
	switch {
	case unless(err, "IdempotentInstanceTerminated") != nil:
		return types.Instance{}, err
	case len(launched) == 0 || hasEnded(launched[0]):
		return types.Instance{}, errTokenSpent
	}
	return launched[0], nil
}

func (s *session) launchRequest(spec *launchSpec, group string, index int) *ec2.RunInstancesInput {
	name, position := s.hostName(index), tag(tagIndex, strconv.Itoa(index))
	request := &ec2.RunInstancesInput{
		MinCount: aws.Int32(1), MaxCount: aws.Int32(1),
		ImageId: spec.image.ImageId, InstanceType: types.InstanceType(s.order.InstanceType), KeyName: new(s.resourceName()),
		MetadataOptions: &types.InstanceMetadataOptionsRequest{
			HttpEndpoint: types.InstanceMetadataEndpointStateEnabled, HttpTokens: types.HttpTokensStateRequired, HttpPutResponseHopLimit: aws.Int32(1),
		},
		NetworkInterfaces: []types.InstanceNetworkInterfaceSpecification{{
			DeviceIndex: aws.Int32(0), SubnetId: spec.subnetOf(index).SubnetId, Groups: []string{group},
			AssociatePublicIpAddress: new(!*s.order.Private), DeleteOnTermination: new(true),
		}},
		TagSpecifications: []types.TagSpecification{
			s.tagged(types.ResourceTypeInstance, name, position, s.expiryTag()), s.tagged(types.ResourceTypeVolume, name, position),
		},
	}
	if s.order.InstanceProfile != "" {
		request.IamInstanceProfile = &types.IamInstanceProfileSpecification{Name: &s.order.InstanceProfile}
	}
	if s.order.PlacementGroup != "" {
		request.Placement = &types.Placement{GroupName: &s.order.PlacementGroup}
	}
	for _, mapping := range spec.image.BlockDeviceMappings {
		if mapping.Ebs == nil {
			continue
		}
		volume := &types.EbsBlockDevice{VolumeType: types.VolumeTypeGp3, VolumeSize: mapping.Ebs.VolumeSize, Encrypted: new(true), DeleteOnTermination: new(true)}
		if aws.ToString(mapping.DeviceName) == aws.ToString(spec.image.RootDeviceName) {
			volume.VolumeSize = &spec.volumeGiB
		}
		request.BlockDeviceMappings = append(request.BlockDeviceMappings, types.BlockDeviceMapping{DeviceName: mapping.DeviceName, Ebs: volume})
	}
	return request
}
