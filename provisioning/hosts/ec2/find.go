package ec2

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"helioscope/platform/cluster"
)

// resources is what EC2 has of one cluster.
type resources struct {
	// instances leaves out those that are terminating or terminated.
	instances   []types.Instance
	terminating []types.Instance
	// untagged are instances that are in the cluster's record, but no longer have the tag with its id.
	untagged []types.Instance
	groups   []types.SecurityGroup
	keys     []types.KeyPairInfo
}

func (p *Provider) openAndFind(ctx context.Context, c *cluster.Cluster, changes ...cluster.LaunchSpec) (*session, resources, error) {
	s, err := p.open(ctx, c, changes...)
	if err != nil {
		return nil, resources{}, err
	}
	found, err := s.find(ctx)
	return s, found, err
}

// find checks the tags of all that its filters return, so that nothing of another cluster's can ever be destroyed.
func (s *session) find(ctx context.Context) (found resources, _ error) {
	instances, err := describeInstances(ctx, s.api, s.ownFilter())
	if err != nil {
		return found, err
	}
	// The search by tag may lag behind, so the recorded instances that it missed are asked for by id.
	var missed []string
	for _, host := range s.cluster.Hosts {
		if host.Instance != "" && !slices.Contains(idsOf(instances), host.Instance) {
			missed = append(missed, host.Instance)
		}
	}
	if missed != nil {
		recorded, err := describeInstances(ctx, s.api, filter("instance-id", missed...))
		if err != nil {
			return found, err
		}
		instances = append(instances, recorded...)
	}
	for _, instance := range instances {
		switch {
		case stateOf(instance) == types.InstanceStateNameTerminated:
		case !s.owns(instance.Tags):
			found.untagged = append(found.untagged, instance)
		case stateOf(instance) == types.InstanceStateNameShuttingDown:
			found.terminating = append(found.terminating, instance)
		default:
			found.instances = append(found.instances, instance)
		}
	}
	groups, err := s.describeGroups(ctx, s.ownFilter())
	if err != nil {
		return found, err
	}
	keys, err := s.api.DescribeKeyPairs(ctx, &ec2.DescribeKeyPairsInput{Filters: s.ownFilter()})
	if err != nil {
		return found, couldNot("list key pairs", err)
	}
	found.keys = slices.DeleteFunc(keys.KeyPairs, func(key types.KeyPairInfo) bool { return !s.owns(key.Tags) })
	found.groups = slices.DeleteFunc(groups, func(group types.SecurityGroup) bool { return !s.owns(group.Tags) })
	return found, nil
}

// pageSize is within the bounds of every call that has pages.
const pageSize int32 = 500

// allPages joins the pages of a listing. The SDK's paginators would put the client into an interface: see session.api.
func allPages[Item any](step string, readPage func(token *string) (items []Item, next *string, err error)) ([]Item, error) {
	var all []Item
	var token *string
	for {
		items, next, err := readPage(token)
		if err != nil {
			return nil, couldNot(step, err)
		}
		all = append(all, items...)
		if aws.ToString(next) == "" {
			return all, nil
		}
		token = next
	}
}

// describeInstances takes filters and not ids, as one id that EC2 does not know would fail the whole call.
func describeInstances(ctx context.Context, api *ec2.Client, filters []types.Filter) ([]types.Instance, error) {
	return allPages("list instances", func(token *string) (instances []types.Instance, _ *string, _ error) {
		page, err := api.DescribeInstances(ctx, &ec2.DescribeInstancesInput{Filters: filters, MaxResults: new(pageSize), NextToken: token})
		if err != nil {
			return nil, nil, err
		}
		for _, reservation := range page.Reservations {
			instances = append(instances, reservation.Instances...)
		}
		return instances, page.NextToken, nil
	})
}

func (s *session) describeGroups(ctx context.Context, filters []types.Filter) ([]types.SecurityGroup, error) {
	return allPages("list security groups", func(token *string) ([]types.SecurityGroup, *string, error) {
		page, err := s.api.DescribeSecurityGroups(ctx, &ec2.DescribeSecurityGroupsInput{
			Filters: filters, MaxResults: new(pageSize), NextToken: token,
		})
		if err != nil {
			return nil, nil, err
		}
		return page.SecurityGroups, page.NextToken, nil
	})
}

func (s *session) describeRules(ctx context.Context, filters []types.Filter) ([]types.SecurityGroupRule, error) {
	return allPages("list the rules of a security group", func(token *string) ([]types.SecurityGroupRule, *string, error) {
		page, err := s.api.DescribeSecurityGroupRules(ctx, &ec2.DescribeSecurityGroupRulesInput{
			Filters: filters, MaxResults: new(pageSize), NextToken: token,
		})
		if err != nil {
			return nil, nil, err
		}
		return page.SecurityGroupRules, page.NextToken, nil
	})
}

func idOf(instance types.Instance) string { return aws.ToString(instance.InstanceId) }

func idsOf(instances []types.Instance) (ids []string) {
	for _, instance := range instances {
		ids = append(ids, idOf(instance))
	}
	return ids
}

func stateOf(instance types.Instance) types.InstanceStateName {
	if instance.State == nil {
		return types.InstanceStateNamePending
	}
	return instance.State.Name
}

func hasEnded(instance types.Instance) bool {
	return stateOf(instance) == types.InstanceStateNameTerminated || stateOf(instance) == types.InstanceStateNameShuttingDown
}
