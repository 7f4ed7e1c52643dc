package ec2

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"helioscope/platform/cluster"
)

// plan is what exists of a cluster, and how to make the rest.
type plan struct {
	resources
	// machines has a place for each host. That of a missing one has no InstanceId.
	machines []types.Instance
	// launch is nil when none is missing.
	launch    *launchSpec
	vpc       string
	operators []netip.Prefix
}

func (s *session) decide(ctx context.Context, found resources) (*plan, error) {
	if len(found.strays) > 0 {
		return nil, fmt.Errorf("the instance %s of %s no longer has the tag %s=%s; put the tag back, or terminate the instance",
			idOf(found.strays[0]), s.cluster.Name, tagID, s.cluster.ID)
	}
	p := &plan{resources: found, machines: make([]types.Instance, s.hostCount())}
	for _, instance := range found.instances {
		index, _ := strconv.Atoi(tagValue(instance.Tags, tagIndex))
		if index < 1 || index > len(p.machines) {
			return nil, fmt.Errorf("the instance %s has the tags of %s, with a %s that is not from 1 to %d; correct that tag, or take %s off it",
				idOf(instance), s.cluster.Name, tagIndex, len(p.machines), tagID)
		}
		twin := idOf(p.machines[index-1])
		if twin != "" {
			return nil, fmt.Errorf("%s and %s both have the tags of %s; terminate one, or take %s off it", twin, idOf(instance), s.hostName(index), tagID)
		}
		p.machines[index-1] = instance
	}
	if err := s.checkKey(found); err != nil {
		return nil, err
	}
	var inside string
	if len(found.instances) > 0 {
		p.vpc, inside = aws.ToString(found.instances[0].VpcId), aws.ToString(found.instances[0].PrivateIpAddress)
	}
	if len(found.instances) < len(p.machines) {
		var err error
		p.launch, err = s.specify(ctx)
		if err != nil {
			return nil, err
		}
		first := p.launch.subnets[0]
		p.vpc = aws.ToString(first.VpcId)
		block, err := netip.ParsePrefix(aws.ToString(first.CidrBlock))
		if err == nil {
			inside = block.Addr().Next().String()
		}
	}
	if len(found.groups) > 0 && aws.ToString(found.groups[0].VpcId) != p.vpc {
		return nil, fmt.Errorf("%s was begun in %s, and these subnets are in %s; name its own, or run `helio destroy %[1]s` first",
			s.cluster.Name, aws.ToString(found.groups[0].VpcId), p.vpc)
	}
	var err error
	p.operators, err = s.operatorRanges(ctx, inside)
	return p, err
}

// operatorRanges are those of the order, or else the address from which this machine reaches one inside the VPC.
func (s *session) operatorRanges(ctx context.Context, inside string) (ranges []netip.Prefix, _ error) {
	given := s.order.OperatorRanges
	if len(given) == 0 {
		// Connecting a UDP socket chooses the route, and sends nothing.
		route, err := new(net.Dialer).DialContext(ctx, "udp4", net.JoinHostPort(inside, strconv.Itoa(sshPort)))
		if err != nil {
			return nil, fmt.Errorf("this machine has no route to %s in the VPC; join its network, or give --jump and --operator-range", inside)
		}
		defer route.Close()
		given = []string{route.LocalAddr().(*net.UDPAddr).IP.String()}
	}
	for _, text := range given {
		parsed, err := parseRange(text)
		if err != nil {
			return nil, err
		}
		ranges = append(ranges, parsed)
	}
	return ranges, nil
}

func (p *Provider) openAndDecide(ctx context.Context, c *cluster.Cluster) (*session, *plan, error) {
	s, err := p.open(ctx, c)
	if err != nil {
		return nil, nil, err
	}
	found, err := s.find(ctx)
	if err != nil {
		return nil, nil, err
	}
	decided, err := s.decide(ctx, found)
	return s, decided, err
}

// Plan changes nothing. A host that is yet to be launched has only its name and type.
func (p *Provider) Plan(ctx context.Context, c *cluster.Cluster) (hosts []cluster.Host, steps []string, err error) {
	s, decided, err := p.openAndDecide(ctx, c)
	if err != nil {
		return nil, nil, err
	}
	verb := map[bool]string{false: "create", true: "keep"}
	var ranges []string
	for _, operator := range decided.operators {
		ranges = append(ranges, operator.String())
	}
	ports := "SSH"
	if c.Role == cluster.Meta {
		ports += fmt.Sprintf(" and %d-%d", firstGatewayPort, lastGatewayPort)
	}
	steps = []string{
		fmt.Sprintf("use the AWS account %s, in %s", s.order.Account, s.order.Region),
		fmt.Sprintf("%s the key pair %s", verb[len(decided.keys) > 0], s.resourceName()),
		fmt.Sprintf("%s the security group %s in %s, open between its members, and on %s to %s",
			verb[len(decided.groups) > 0], s.resourceName(), decided.vpc, ports, strings.Join(ranges, ", ")),
	}
	for i, instance := range decided.machines {
		host := s.host(i+1, instance)
		switch {
		case host.Instance == "":
			host.Type = s.order.InstanceType
			steps = append(steps, s.describeLaunch(decided.launch, i+1))
		case slices.Contains([]types.InstanceStateName{types.InstanceStateNameStopping, types.InstanceStateNameStopped}, stateOf(instance)):
			steps = append(steps, fmt.Sprintf("start %s (%s), which is %s", host.Name, host.Instance, stateOf(instance)))
		default:
			steps = append(steps, fmt.Sprintf("keep %s (%s)", host.Name, host.Instance))
		}
		if host.Instance != "" && s.lacksProfile(instance) {
			steps = append(steps, s.describeAttach(i+1, instance))
		}
		hosts = append(hosts, host)
	}
	launch := decided.launch
	if launch != nil && c.Role == cluster.Solr && storeCount(launch.size) > 0 {
		steps = append(steps, fmt.Sprintf("keep the indexes on each machine's instance stores (%d), which a stop of the machine erases", storeCount(launch.size)))
	}
	expiry := s.order.expiry(c.Created)
	if !expiry.IsZero() {
		steps = append(steps, "list it as overdue from "+expiry.Format(time.RFC3339))
	}
	return hosts, steps, nil
}

func (s *session) describeLaunch(launch *launchSpec, index int) string {
	subnet := launch.subnetOf(index)
	step := fmt.Sprintf("launch %s: %s from %s, with %d GiB, in %s (%s)", s.hostName(index), s.order.InstanceType,
		aws.ToString(launch.image.ImageId), launch.volumeGiB, aws.ToString(subnet.SubnetId), aws.ToString(subnet.AvailabilityZone))
	if s.order.PlacementGroup != "" {
		step += " and the placement group " + s.order.PlacementGroup
	}
	if !*s.order.Private {
		step += ", with a public address"
	}
	if s.order.InstanceProfile != "" {
		step += ", with the instance profile " + s.order.InstanceProfile
	}
	lost := s.cluster.Host(s.hostName(index)).Instance
	if lost != "" {
		step += ", in place of " + lost + ", which was terminated with its data"
	}
	return step
}
