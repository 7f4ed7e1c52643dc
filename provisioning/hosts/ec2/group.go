package ec2

import (
	"context"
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
	// A peer may reach the ports of every service, but not that of sshd.
	firstServicePort = 1024
	lastPort         = 65535

	// admitsOwn is the value of tagAdmits on the rules for the members and the operator. It is too short to be a cluster's id.
	admitsOwn = "own"
)

// ingress is the traffic that a rule lets in. Its source is a range of addresses or the id of a security group.
type ingress struct {
	protocol         string
	fromPort, toPort int32
	source           string
}

// rule is a rule that a security group should have. admits is the value of its tagAdmits.
type rule struct {
	ingress
	admits, description string
}

func isOwnRule(admits string) bool  { return admits == admitsOwn }
func isPeerRule(admits string) bool { return admits != admitsOwn && admits != "" }

// ensureGroup returns the id of the cluster's security group, and creates that if there is none.
func (p *plan) ensureGroup(ctx context.Context) (string, error) {
	if len(p.groups) > 0 {
		return aws.ToString(p.groups[0].GroupId), nil
	}
	name := p.resourceName()
	created, err := p.api.CreateSecurityGroup(ctx, &ec2.CreateSecurityGroupInput{
		GroupName:         &name,
		VpcId:             &p.vpc,
		Description:       new("The Helioscope " + p.cluster.Role.Noun() + " " + p.cluster.Name),
		TagSpecifications: []types.TagSpecification{p.tagsFor(types.ResourceTypeSecurityGroup, name)},
	})
	if hasCode(err, "InvalidGroup.Duplicate") {
		return p.awaitGroup(ctx)
	}
	if err != nil {
		return "", couldNot("create the security group", err)
	}
	return aws.ToString(created.GroupId), nil
}

// awaitGroup returns the id of the cluster's security group, once the search by tag shows it.
func (s *session) awaitGroup(ctx context.Context) (id string, err error) {
	err = await(ctx, visibilityTimeout, func() error {
		groups, err := s.describeGroups(ctx, s.ownFilter())
		if err != nil {
			return err
		}
		if len(groups) == 0 {
			return retryablef("no security group has the tag %s=%s; put it back on %s", tagID, s.cluster.ID, s.resourceName())
		}
		id = aws.ToString(groups[0].GroupId)
		return nil
	})
	return id, err
}

// ownRules let in the cluster's own members, on every protocol and port, and the operator.
func (p *plan) ownRules(group string) []rule {
	rules := []rule{{ingress{"-1", -1, -1, group}, admitsOwn, "the members"}}
	for _, operator := range p.operators {
		rules = append(rules, rule{ingress{"tcp", sshPort, sshPort, operator}, admitsOwn, "SSH for the operator"})
		if p.cluster.Role == cluster.Meta {
			gateway := ingress{"tcp", firstGatewayPort, lastGatewayPort, operator}
			rules = append(rules, rule{gateway, admitsOwn, "the gateway for the operator"})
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
		peerGroup, found := byCluster[peer.ID]
		sources := []string{aws.ToString(peerGroup.GroupId)}
		if !found || aws.ToString(peerGroup.VpcId) != aws.ToString(byCluster[c.ID].VpcId) {
			sources = s.addressesOf(peer)
		}
		for _, source := range sources {
			rules = append(rules, rule{ingress{"tcp", firstServicePort, lastPort, source}, peer.ID, "the cluster " + peer.Name})
		}
	}
	return s.setRules(ctx, group, rules, isPeerRule)
}

func (s *session) addressesOf(peer *cluster.Cluster) (ranges []string) {
	for _, host := range peer.Hosts {
		address, err := parseRange(host.Address)
		if err != nil {
			s.say("warning: %s of %s has no IPv4 address on record; let it into the security group %s yourself",
				host.Name, peer.Name, s.resourceName())
			continue
		}
		ranges = append(ranges, address.String())
	}
	return ranges
}

// setRules adds the wanted rules that a group lacks, and revokes its other rules of the same kind.
// Rules that someone else has added have no tagAdmits, and so stay.
func (s *session) setRules(ctx context.Context, group string, wanted []rule, isOfKind func(admits string) bool) error {
	existing, err := s.describeRules(ctx, filter("group-id", group))
	if err != nil {
		return err
	}
	var unwanted []types.SecurityGroupRule
	allowed := map[ingress]bool{}
	for _, r := range existing {
		if aws.ToBool(r.IsEgress) {
			continue
		}
		traffic := ingress{aws.ToString(r.IpProtocol), aws.ToInt32(r.FromPort), aws.ToInt32(r.ToPort), aws.ToString(r.CidrIpv4)}
		if r.ReferencedGroupInfo != nil {
			traffic.source = aws.ToString(r.ReferencedGroupInfo.GroupId)
		}
		allowed[traffic] = true
		isWanted := slices.ContainsFunc(wanted, func(w rule) bool { return w.ingress == traffic })
		if !isWanted && isOfKind(tagValue(r.Tags, tagAdmits)) {
			unwanted = append(unwanted, r)
		}
	}
	for _, r := range wanted {
		if allowed[r.ingress] {
			continue
		}
		if err := s.authorize(ctx, group, r); err != nil {
			return err
		}
		allowed[r.ingress] = true
	}
	return s.revoke(ctx, unwanted)
}

// authorize adds one rule. In a request with several, one that exists already would fail all the others.
func (s *session) authorize(ctx context.Context, group string, r rule) error {
	permission := types.IpPermission{IpProtocol: &r.protocol, FromPort: &r.fromPort, ToPort: &r.toPort}
	if strings.HasPrefix(r.source, "sg-") {
		permission.UserIdGroupPairs = []types.UserIdGroupPair{{GroupId: &r.source, Description: &r.description}}
	} else {
		permission.IpRanges = []types.IpRange{{CidrIp: &r.source, Description: &r.description}}
	}
	return couldNot("open "+s.cluster.Name+" to "+r.source, await(ctx, visibilityTimeout, func() error {
		_, err := s.api.AuthorizeSecurityGroupIngress(ctx, &ec2.AuthorizeSecurityGroupIngressInput{
			GroupId:       &group,
			IpPermissions: []types.IpPermission{permission},
			TagSpecifications: []types.TagSpecification{
				{ResourceType: types.ResourceTypeSecurityGroupRule, Tags: []types.Tag{tag(tagAdmits, r.admits)}},
			},
		})
		return retryIfNotFound(ignoreCodes(err, "InvalidPermission.Duplicate"))
	}))
}

func (s *session) revoke(ctx context.Context, rules []types.SecurityGroupRule) error {
	for _, r := range rules {
		_, err := s.api.RevokeSecurityGroupIngress(ctx, &ec2.RevokeSecurityGroupIngressInput{
			GroupId: r.GroupId, SecurityGroupRuleIds: []string{aws.ToString(r.SecurityGroupRuleId)},
		})
		if ignoreCodes(err, "InvalidSecurityGroupRuleId.NotFound", "InvalidPermission.NotFound", "InvalidGroup.NotFound") != nil {
			return couldNot("remove a rule of "+aws.ToString(r.GroupId), err)
		}
	}
	return nil
}
