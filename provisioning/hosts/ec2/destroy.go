package ec2

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"helioscope/platform/cluster"
)

// PlanDestroy names the resources that are tagged with the cluster's id.
func (p *Provider) PlanDestroy(ctx context.Context, c *cluster.Cluster) (names []string, _ error) {
	s, found, err := p.openAndFind(ctx, c)
	if err != nil {
		return nil, err
	}
	for _, instance := range slices.Concat(found.instances, found.terminating) {
		names = append(names, fmt.Sprintf("the instance %s in %s (%s, %s, of %s), with its volumes",
			idOf(instance), s.spec.Region, tagValue(instance.Tags, "Name"), instance.InstanceType, tagValue(instance.Tags, tagOwner)))
	}
	for _, group := range found.groups {
		names = append(names, fmt.Sprintf("the security group %s (%s)", aws.ToString(group.GroupId), aws.ToString(group.GroupName)))
	}
	for _, key := range found.keys {
		names = append(names, "the key pair "+aws.ToString(key.KeyName))
	}
	return names, nil
}

// Destroy removes the resources that are tagged with the cluster's id, and nothing else. It needs no host to answer.
func (p *Provider) Destroy(ctx context.Context, c *cluster.Cluster) error {
	s, err := p.open(ctx, c)
	if err != nil {
		return err
	}
	return p.report.During(c.Name+": terminating its machines", func() error {
		return await(ctx, stateTimeout, func() error { return s.removeResources(ctx) })
	})
}

// removeResources removes what can be removed now, and returns a retryable error while more is left.
// An instance that the search by tag does not show yet keeps its group from being deleted, so a later call finds it.
func (s *session) removeResources(ctx context.Context) error {
	found, err := s.find(ctx)
	if err != nil {
		return err
	}
	if len(found.instances) > 0 {
		_, err := s.api.TerminateInstances(ctx, &ec2.TerminateInstancesInput{InstanceIds: idsOf(found.instances)})
		if ignoreCodes(err, "InvalidInstanceID.NotFound") != nil {
			return couldNot("terminate the instances", err)
		}
	}
	left := idsOf(slices.Concat(found.instances, found.terminating))
	if left != nil {
		return retryablef("%s did not end in time; run the same command again", strings.Join(left, ", "))
	}
	if err := s.deleteKeys(ctx, found.keys); err != nil {
		return err
	}
	// The groups of its peers have rules that let this cluster in.
	rules, err := s.describeRules(ctx, filter("tag:"+tagAdmits, s.cluster.ID))
	if err != nil {
		return err
	}
	rules = slices.DeleteFunc(rules, func(r types.SecurityGroupRule) bool { return tagValue(r.Tags, tagAdmits) != s.cluster.ID })
	if err := s.revoke(ctx, rules); err != nil {
		return err
	}
	for _, group := range found.groups {
		_, err := s.api.DeleteSecurityGroup(ctx, &ec2.DeleteSecurityGroupInput{GroupId: group.GroupId})
		if hasCode(err, "DependencyViolation") {
			return s.groupInUseError(ctx, aws.ToString(group.GroupId))
		}
		if ignoreCodes(err, "InvalidGroup.NotFound") != nil {
			return couldNot("delete the security group", err)
		}
	}
	for _, instance := range found.untagged {
		s.say("warning: the instance %s stays, as it no longer has the tag %s=%s", idOf(instance), tagID, s.cluster.ID)
	}
	return nil
}

// groupInUseError says why a group cannot be deleted. It is retryable unless something that helio did not make uses the
// group, as the network interface of a terminated instance lingers for a while.
func (s *session) groupInUseError(ctx context.Context, group string) error {
	instances, err := describeInstances(ctx, s.api, filter("instance.group-id", group))
	if err != nil {
		return err
	}
	var users []string
	for _, instance := range instances {
		if !s.owns(instance.Tags) && !hasEnded(instance) {
			users = append(users, idOf(instance))
		}
	}
	referring, err := s.describeGroups(ctx, filter("ip-permission.group-id", group))
	if err != nil {
		return err
	}
	for _, other := range referring {
		// A rule of ours in a peer's group may show for a while after it is revoked.
		if tagValue(other.Tags, tagID) == "" {
			users = append(users, aws.ToString(other.GroupId))
		}
	}
	if len(users) > 0 {
		return fmt.Errorf("the machines of %s are gone, but its security group %s is used by %s, which helio did not make; "+
			"end that use, and run the same command again", s.cluster.Name, group, strings.Join(users, ", "))
	}
	return retryablef("the machines of %s are gone, but a network interface or another group's rule still uses its security group %s; "+
		"end that use, and run the same command again", s.cluster.Name, group)
}
