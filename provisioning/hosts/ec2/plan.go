package ec2

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"helioscope/platform/cluster"
)

// plan is what exists of a cluster, and how to make the rest.
type plan struct {
	*session
	resources
	// machines has an entry for each host, by index. That of a missing machine has no InstanceId.
	machines []types.Instance
	// params is nil when no machine is missing.
	params *launchParams
	vpc    string
	// operators are the ranges of addresses that may reach SSH and the gateway.
	operators []string
}

func (p *Provider) newPlan(ctx context.Context, c *cluster.Cluster) (*plan, error) {
	s, found, err := p.openAndFind(ctx, c)
	if err != nil {
		return nil, err
	}
	return s.plan(ctx, found)
}

// plan refuses to go on if what was found does not fit the cluster. It changes nothing.
func (s *session) plan(ctx context.Context, found resources) (*plan, error) {
	name := s.cluster.Name
	if len(found.untagged) > 0 {
		return nil, fmt.Errorf("the instance %s of %s no longer has the tag %s=%s; put the tag back, or terminate the instance",
			idOf(found.untagged[0]), name, tagID, s.cluster.ID)
	}
	machines, err := s.arrangeByIndex(found.instances)
	if err != nil {
		return nil, err
	}
	p := &plan{session: s, resources: found, machines: machines}
	var addressInVPC string
	if len(found.instances) > 0 {
		// A new key would not open the machines that exist.
		if s.lacksKey() {
			return nil, fmt.Errorf("%s, the key to the machines of %s, is missing; restore it from a backup, or run `helio destroy %[2]s`",
				s.keyPath(), name)
		}
		p.vpc = aws.ToString(found.instances[0].VpcId)
		addressInVPC = aws.ToString(found.instances[0].PrivateIpAddress)
	}
	if len(found.instances) < len(machines) {
		p.params, err = s.lookUpParams(ctx)
		if err != nil {
			return nil, err
		}
		subnet := p.params.subnets[0]
		p.vpc = aws.ToString(subnet.VpcId)
		block, err := netip.ParsePrefix(aws.ToString(subnet.CidrBlock))
		if err == nil {
			addressInVPC = block.Addr().Next().String()
		}
	}
	if len(found.groups) > 0 && aws.ToString(found.groups[0].VpcId) != p.vpc {
		return nil, fmt.Errorf("%s was begun in %s, and these subnets are in %s; name its own, or run `helio destroy %[1]s` first",
			name, aws.ToString(found.groups[0].VpcId), p.vpc)
	}
	p.operators, err = s.operatorRanges(ctx, addressInVPC)
	return p, err
}

// arrangeByIndex puts each instance at the place that its tagIndex names.
func (s *session) arrangeByIndex(instances []types.Instance) ([]types.Instance, error) {
	machines := make([]types.Instance, s.hostCount())
	for _, instance := range instances {
		index, _ := strconv.Atoi(tagValue(instance.Tags, tagIndex))
		if index < 1 || index > len(machines) {
			return nil, fmt.Errorf("the instance %s has the tags of %s, with a %s that is not from 1 to %d; "+
				"correct that tag, or take %s off it", idOf(instance), s.cluster.Name, tagIndex, len(machines), tagID)
		}
		other := idOf(machines[index-1])
		if other != "" {
			return nil, fmt.Errorf("%s and %s both have the tags of %s; terminate one, or take %s off it",
				other, idOf(instance), s.hostName(index), tagID)
		}
		machines[index-1] = instance
	}
	return machines, nil
}

// operatorRanges are those of the spec, or else the address from which this machine reaches the VPC.
func (s *session) operatorRanges(ctx context.Context, addressInVPC string) ([]string, error) {
	if len(s.spec.OperatorRanges) > 0 {
		return parseRanges(s.spec.OperatorRanges)
	}
	// Connecting a UDP socket chooses the route, and sends nothing.
	route, err := new(net.Dialer).DialContext(ctx, "udp4", net.JoinHostPort(addressInVPC, strconv.Itoa(sshPort)))
	if err != nil {
		return nil, fmt.Errorf("this machine has no route to %s in the VPC; join its network, or give --jump and --operator-range",
			addressInVPC)
	}
	defer route.Close()
	return parseRanges([]string{route.LocalAddr().(*net.UDPAddr).IP.String()})
}
