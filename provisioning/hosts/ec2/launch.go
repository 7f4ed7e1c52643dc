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

// launchMissing fills the empty entries of p.machines.
func (p *plan) launchMissing(ctx context.Context, group string) (err error) {
	if p.params == nil {
		return nil
	}
	if err := p.ensureKey(ctx); err != nil {
		return err
	}
	for i, instance := range p.machines {
		if idOf(instance) != "" {
			continue
		}
		p.say("%s", p.describeLaunch(i+1))
		p.machines[i], err = p.launch(ctx, group, i+1)
		if err != nil {
			return err
		}
	}
	return nil
}

// launch returns the one machine of an index. The client token is the same on every run,
// so a launch whose answer was lost, or that the tags do not show yet, is not repeated.
func (p *plan) launch(ctx context.Context, group string, index int) (types.Instance, error) {
	request := p.launchRequest(group, index)
	for generation := range maxReplacements {
		request.ClientToken = new(fmt.Sprintf("helio-%s-%d-%d", p.cluster.ID, index, generation))
		launched, err := p.runInstance(ctx, request)
		if errors.Is(err, errTokenSpent) || hasCode(err, "IdempotentInstanceTerminated") {
			continue
		}
		if err != nil {
			return types.Instance{}, couldNot("launch "+p.hostName(index), err)
		}
		if len(launched) > 0 && !hasEnded(launched[0]) {
			return launched[0], nil
		}
	}
	return types.Instance{}, fmt.Errorf("%s has been terminated %d times; find out what ends it", p.hostName(index), maxReplacements)
}

// runInstance returns the instance that has the request's client token, whether this call or an earlier one launched it.
func (s *session) runInstance(ctx context.Context, request *ec2.RunInstancesInput) (launched []types.Instance, err error) {
	err = await(ctx, visibilityTimeout, func() error {
		answer, err := s.api.RunInstances(ctx, request)
		if err != nil {
			return retryIfNotFound(err)
		}
		launched = answer.Instances
		return nil
	})
	if hasCode(err, "IdempotentParameterMismatch") {
		// An earlier run used the token with another image or lifetime. If its machine never shows, that is long gone.
		err = await(ctx, visibilityTimeout, func() (err error) {
			launched, err = describeInstances(ctx, s.api, filter("client-token", *request.ClientToken))
			if err == nil && len(launched) == 0 {
				return retryable{errTokenSpent}
			}
			return err
		})
	}
	return launched, err
}

func (p *plan) launchRequest(group string, index int) *ec2.RunInstancesInput {
	name := p.hostName(index)
	indexTag := tag(tagIndex, strconv.Itoa(index))
	image := p.params.image
	request := &ec2.RunInstancesInput{
		MinCount:     aws.Int32(1),
		MaxCount:     aws.Int32(1),
		ImageId:      image.ImageId,
		InstanceType: types.InstanceType(p.spec.InstanceType),
		KeyName:      new(p.resourceName()),
		MetadataOptions: &types.InstanceMetadataOptionsRequest{
			HttpEndpoint:            types.InstanceMetadataEndpointStateEnabled,
			HttpTokens:              types.HttpTokensStateRequired,
			HttpPutResponseHopLimit: aws.Int32(1),
		},
		NetworkInterfaces: []types.InstanceNetworkInterfaceSpecification{{
			DeviceIndex:              aws.Int32(0),
			SubnetId:                 p.params.subnetOf(index).SubnetId,
			Groups:                   []string{group},
			AssociatePublicIpAddress: new(!*p.spec.Private),
			DeleteOnTermination:      new(true),
		}},
		TagSpecifications: []types.TagSpecification{
			p.tagsFor(types.ResourceTypeInstance, name, indexTag, p.expiryTag()),
			p.tagsFor(types.ResourceTypeVolume, name, indexTag),
		},
	}
	if p.spec.InstanceProfile != "" {
		request.IamInstanceProfile = &types.IamInstanceProfileSpecification{Name: &p.spec.InstanceProfile}
	}
	if p.spec.PlacementGroup != "" {
		request.Placement = &types.Placement{GroupName: &p.spec.PlacementGroup}
	}
	for _, mapping := range image.BlockDeviceMappings {
		if mapping.Ebs == nil {
			continue
		}
		volume := &types.EbsBlockDevice{
			VolumeType: types.VolumeTypeGp3, VolumeSize: mapping.Ebs.VolumeSize, Encrypted: new(true), DeleteOnTermination: new(true),
		}
		if aws.ToString(mapping.DeviceName) == aws.ToString(image.RootDeviceName) {
			volume.VolumeSize = &p.params.volumeGiB
		}
		device := types.BlockDeviceMapping{DeviceName: mapping.DeviceName, Ebs: volume}
		request.BlockDeviceMappings = append(request.BlockDeviceMappings, device)
	}
	return request
}
