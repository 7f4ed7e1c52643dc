package ec2

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"helioscope/platform/cluster"
)

const (
	sshPort          = 22
	firstGatewayPort = 8443
	lastGatewayPort  = 8446
	// A peer reaches every service, and not sshd.
	firstServicePort = 1024
	lastPort         = 65535

	// ownSources is the tagAdmits of the rules for the members and the operator. It cannot be a cluster's id.
	ownSources = "own"
)

// opening lets a range of addresses or a security group in.
type opening struct {
	protocol    string
	first, last int32
	source      string
}

type rule struct {
	opening
	admits, description string
}

func isOwnRule(admits string) bool  { return admits == ownSources }
func isPeerRule(admits string) bool { return admits != ownSources && admits != "" }

func (s *session) ensureGroup(ctx context.Context, decided *plan) (id string, _ error) {
	if len(decided.groups) > 0 {
		return aws.ToString(decided.groups[0].GroupId), nil
	}
	name := s.resourceName()
	made, err := s.api.CreateSecurityGroup(ctx, &ec2.CreateSecurityGroupInput{
		GroupName: &name, VpcId: &decided.vpc, Description: new("The Helioscope " + s.cluster.Role.Noun() + " " + s.cluster.Name),
		TagSpecifications: []types.TagSpecification{s.tagged(types.ResourceTypeSecurityGroup, name)},
	})
	if err == nil {
		return aws.ToString(made.GroupId), nil
	}
	if !hasCode(err, "InvalidGroup.Duplicate") {
		return "", failed("create the security group", err)
	}
	return s.awaitGroup(ctx)
}

func (s *session) awaitGroup(ctx context.Context) (id string, err error) {
	err = s.await(ctx, visibilityPatience, func() error {
		groups, err := s.describeGroups(ctx, s.ownFilter())
		if err == nil && len(groups) == 0 {
			return notYetf("no security group has the tag %s=%s; put it back on %s", tagID, s.cluster.ID, s.resourceName())
		} else if err == nil {
			id = aws.ToString(groups[0].GroupId)
		}
		return err
	})
	return id, err
}

func (s *session) ownRules(group string, operators []netip.Prefix) []rule {
	rules := []rule{{opening{"-1", -1, -1, group}, ownSources, "the members"}}
	for _, operator := range operators {
		rules = append(rules, rule{opening{"tcp", sshPort, sshPort, operator.String()}, ownSources, "SSH for the operator"})
		if s.cluster.Role == cluster.Meta {
			rules = append(rules, rule{opening{"tcp", firstGatewayPort, lastGatewayPort, operator.String()}, ownSources, "the gateway for the operator"})
		}
	}
	return rules
}

// Admit opens a cluster's services to exactly these peers: by security group within one VPC, and else by address.
func (p *Provider) Admit(ctx context.Context, c *cluster.Cluster, peers []*cluster.Cluster) error {
	s, err := p.open(ctx, c)
	if err != nil {
		return err
	}
	group, err := s.awaitGroup(ctx)
	if err != nil {
		return err
	}
	ids := []string{c.ID}
	for _, peer := range peers {
		if peer.Provider == cluster.OnEC2 {
			ids = append(ids, peer.ID)
		}
	}
	groups, err := s.describeGroups(ctx, filter("tag:"+tagID, ids...))
	if err != nil {
		return err
	}
	byCluster := map[string]types.SecurityGroup{}
	for _, found := range groups {
		byCluster[tagValue(found.Tags, tagID)] = found
	}
	var rules []rule
	for _, peer := range peers {
		var sources []string
		theirs, found := byCluster[peer.ID]
		if found && aws.ToString(theirs.VpcId) == aws.ToString(byCluster[c.ID].VpcId) {
			sources = []string{aws.ToString(theirs.GroupId)}
		} else {
			sources = s.addressesOf(peer)
		}
		for _, source := range sources {
			rules = append(rules, rule{opening{"tcp", firstServicePort, lastPort, source}, peer.ID, "the cluster " + peer.Name})
		}
	}
	return s.setRules(ctx, group, rules, isPeerRule)
}

func (s *session) addressesOf(peer *cluster.Cluster) (ranges []string) {
	for _, host := range peer.Hosts {
		address, err := parseRange(host.Address)
		if err == nil {
			ranges = append(ranges, address.String())
		} else {
			s.say("warning: %s of %s has no IPv4 address on record; let it into the security group %s yourself", host.Name, peer.Name, s.resourceName())
		}
	}
	return ranges
}

// setRules makes the group's rules of one kind the wanted ones. Rules that someone else has added stay.
func (s *session) setRules(ctx context.Context, group string, wanted []rule, ofKind func(admits string) bool) error {
	present, err := s.describeRules(ctx, filter("group-id", group))
	if err != nil {
		return err
	}
	var unwanted []types.SecurityGroupRule
	open := map[opening]bool{}
	for _, has := range present {
		if aws.ToBool(has.IsEgress) {
			continue
		}
		opens := opening{aws.ToString(has.IpProtocol), aws.ToInt32(has.FromPort), aws.ToInt32(has.ToPort), aws.ToString(has.CidrIpv4)}
		if has.ReferencedGroupInfo != nil {
			opens.source = aws.ToString(has.ReferencedGroupInfo.GroupId)
		}
		open[opens] = true
		if ofKind(tagValue(has.Tags, tagAdmits)) && !slices.ContainsFunc(wanted, func(r rule) bool { return r.opening == opens }) {
			unwanted = append(unwanted, has)
		}
	}
	for _, r := range wanted {
		if open[r.opening] {
			continue
		}
		if err := s.authorize(ctx, group, r); err != nil {
			return err
		}
		open[r.opening] = true
	}
	return s.revoke(ctx, unwanted)
}

// authorize sends one rule at a time, as one that is there already would fail all that came with it.
func (s *session) authorize(ctx context.Context, group string, r rule) error {
	permission := types.IpPermission{IpProtocol: &r.protocol, FromPort: &r.first, ToPort: &r.last}
	if strings.HasPrefix(r.source, "sg-") {
		permission.UserIdGroupPairs = []types.UserIdGroupPair{{GroupId: &r.source, Description: &r.description}}
	} else {
		permission.IpRanges = []types.IpRange{{CidrIp: &r.source, Description: &r.description}}
	}
	return failed(fmt.Sprintf("open %s to %s", s.cluster.Name, r.source), s.await(ctx, visibilityPatience, func() error {
		_, err := s.api.AuthorizeSecurityGroupIngress(ctx, &ec2.AuthorizeSecurityGroupIngressInput{
			GroupId: &group, IpPermissions: []types.IpPermission{permission},
			TagSpecifications: []types.TagSpecification{{ResourceType: types.ResourceTypeSecurityGroupRule, Tags: []types.Tag{tag(tagAdmits, r.admits)}}},
		})
		return lagging(unless(err, "InvalidPermission.Duplicate"))
	}))
}

func (s *session) revoke(ctx context.Context, rules []types.SecurityGroupRule) error {
	for _, r := range rules {
		_, err := s.api.RevokeSecurityGroupIngress(ctx, &ec2.RevokeSecurityGroupIngressInput{
			GroupId: r.GroupId, SecurityGroupRuleIds: []string{aws.ToString(r.SecurityGroupRuleId)},
		})
		if unless(err, "InvalidSecurityGroupRuleId.NotFound", "InvalidPermission.NotFound", "InvalidGroup.NotFound") != nil {
			return failed("remove a rule of "+aws.ToString(r.GroupId), err)
		}
	}
	return nil
}
