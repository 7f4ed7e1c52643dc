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

// PlanDestroy names what carries the cluster's id.
func (p *Provider) PlanDestroy(ctx context.Context, c *cluster.Cluster) (what []string, _ error) {
	s, err := p.open(ctx, c)
	if err != nil {
		return nil, err
	}
	found, err := s.find(ctx)
	if err != nil {
		return nil, err
	}
	for _, instance := range slices.Concat(found.instances, found.ending) {
		what = append(what, fmt.Sprintf("the instance %s in %s (%s, %s, of %s), with its volumes",
			idOf(instance), s.order.Region, tagValue(instance.Tags, "Name"), instance.InstanceType, tagValue(instance.Tags, tagOwner)))
	}
	for _, group := range found.groups {
		what = append(what, fmt.Sprintf("the security group %s (%s)", aws.ToString(group.GroupId), aws.ToString(group.GroupName)))
	}
	for _, key := range found.keys {
		what = append(what, "the key pair "+aws.ToString(key.KeyName))
	}
	return what, nil
}

// Destroy removes what carries the cluster's id, and nothing else. It needs no host to answer.
func (p *Provider) Destroy(ctx context.Context, c *cluster.Cluster) error {
	s, err := p.open(ctx, c)
	if err != nil {
		return err
	}
	return p.report.During(c.Name+": terminating its machines", func() error {
		return s.await(ctx, statePatience, func() error { return s.sweep(ctx) })
	})
}

// sweep takes the next step. A machine that the tags do not show yet holds on to its group, and so brings another sweep.
func (s *session) sweep(ctx context.Context) error {
	found, err := s.find(ctx)
	if err != nil {
		return err
	}
	if len(found.instances) > 0 {
		_, err := s.api.TerminateInstances(ctx, &ec2.TerminateInstancesInput{InstanceIds: idsOf(found.instances)})
		if unless(err, "InvalidInstanceID.NotFound") != nil {
			return failed("terminate the instances", err)
		}
	}
	left := idsOf(slices.Concat(found.instances, found.ending))
	if left != nil {
		return notYetf("%s did not end in time; run the same command again", strings.Join(left, ", "))
	}
	if err := s.deleteKeys(ctx, found.keys); err != nil {
		return err
	}
	admitting, err := s.describeRules(ctx, filter("tag:"+tagAdmits, s.cluster.ID))
	if err != nil {
		return err
	}
	if err := s.revoke(ctx, slices.DeleteFunc(admitting, func(r types.SecurityGroupRule) bool { return tagValue(r.Tags, tagAdmits) != s.cluster.ID })); err != nil {
		return err
	}
	for _, group := range found.groups {
		_, err := s.api.DeleteSecurityGroup(ctx, &ec2.DeleteSecurityGroupInput{GroupId: group.GroupId})
		if hasCode(err, "DependencyViolation") {
			return s.explainHeld(ctx, aws.ToString(group.GroupId))
		}
		if unless(err, "InvalidGroup.NotFound") != nil {
			return failed("delete the security group", err)
		}
	}
	for _, stray := range found.strays {
		s.say("warning: the instance %s stays, as it no longer has the tag %s=%s", idOf(stray), tagID, s.cluster.ID)
	}
	return nil
}

// explainHeld tells a group that others use from one whose last network interface is still going.
func (s *session) explainHeld(ctx context.Context, group string) error {
	instances, err := describeInstances(ctx, s.api, filter("instance.group-id", group))
	if err != nil {
		return err
	}
	users := idsOf(slices.DeleteFunc(instances, func(instance types.Instance) bool { return s.owns(instance.Tags) || hasEnded(instance) }))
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
		return fmt.Errorf("the machines of %s are gone, but its security group %s is used by %s, which helio did not make; end that use, and run the same command again",
			s.cluster.Name, group, strings.Join(users, ", "))
	}
	return notYetf("the machines of %s are gone, but a network interface or another group's rule still uses its security group %s; end that use, and run the same command again",
		s.cluster.Name, group)
}
