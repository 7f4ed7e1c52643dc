package ec2

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// resources is what carries a cluster's id.
type resources struct {
	// instances leaves out those that have ended, and ending has those that are about to.
	instances, ending []types.Instance
	// strays are in the cluster's record, and have lost its id.
	strays []types.Instance
	groups []types.SecurityGroup
	keys   []types.KeyPairInfo
}

func (s *session) find(ctx context.Context) (found resources, err error) {
	instances, err := describeInstances(ctx, s.api, s.ownFilter())
	if err != nil {
		return found, err
	}
	var unseen []string
	for _, host := range s.cluster.Hosts {
		if host.Instance != "" && !slices.Contains(idsOf(instances), host.Instance) {
			unseen = append(unseen, host.Instance)
		}
	}
	if unseen != nil {
		// The search by tag may lag behind.
		recorded, err := describeInstances(ctx, s.api, filter("instance-id", unseen...))
		if err != nil {
			return found, err
		}
		instances = append(instances, recorded...)
	}
	for _, instance := range instances {
		switch state := stateOf(instance); {
		case state == types.InstanceStateNameTerminated:
		case !s.owns(instance.Tags):
			found.strays = append(found.strays, instance)
		case state == types.InstanceStateNameShuttingDown:
			found.ending = append(found.ending, instance)
		default:
			found.instances = append(found.instances, instance)
		}
	}
	found.groups, err = s.describeGroups(ctx, s.ownFilter())
	if err != nil {
		return found, err
	}
	keys, err := s.api.DescribeKeyPairs(ctx, &ec2.DescribeKeyPairsInput{Filters: []types.Filter{s.ownFilter()}})
	if err != nil {
		return found, failed("list key pairs", err)
	}
	found.keys = slices.DeleteFunc(keys.KeyPairs, func(key types.KeyPairInfo) bool { return !s.owns(key.Tags) })
	found.groups = slices.DeleteFunc(found.groups, func(group types.SecurityGroup) bool { return !s.owns(group.Tags) })
	return found, nil
}

// describeInstances takes filters and not ids, as one id that EC2 does not know would fail the whole call.
func describeInstances(ctx context.Context, api *ec2.Client, filters ...types.Filter) ([]types.Instance, error) {
	return allPages(func(token *string) (instances []types.Instance, _ *string, _ error) {
		page, err := api.DescribeInstances(ctx, &ec2.DescribeInstancesInput{Filters: filters, MaxResults: new(pageSize), NextToken: token})
		if err != nil {
			return nil, nil, failed("list instances", err)
		}
		for _, reservation := range page.Reservations {
			instances = append(instances, reservation.Instances...)
		}
		return instances, page.NextToken, nil
	})
}

func (s *session) describeGroups(ctx context.Context, filters ...types.Filter) ([]types.SecurityGroup, error) {
	return allPages(func(token *string) ([]types.SecurityGroup, *string, error) {
		page, err := s.api.DescribeSecurityGroups(ctx, &ec2.DescribeSecurityGroupsInput{Filters: filters, MaxResults: new(pageSize), NextToken: token})
		if err != nil {
			return nil, nil, failed("list security groups", err)
		}
		return page.SecurityGroups, page.NextToken, nil
	})
}

func (s *session) describeRules(ctx context.Context, filters ...types.Filter) ([]types.SecurityGroupRule, error) {
	return allPages(func(token *string) ([]types.SecurityGroupRule, *string, error) {
		page, err := s.api.DescribeSecurityGroupRules(ctx, &ec2.DescribeSecurityGroupRulesInput{Filters: filters, MaxResults: new(pageSize), NextToken: token})
		if err != nil {
			return nil, nil, failed("list the rules of a security group", err)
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
