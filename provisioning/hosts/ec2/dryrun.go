package ec2

import (
	"context"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"helioscope/platform/cluster"
)

// Plan returns the hosts that Create would, and its steps in words. A host that is yet to be launched has only its name and type.
func (p *Provider) Plan(ctx context.Context, c *cluster.Cluster) ([]cluster.Host, []string, error) {
	plan, err := p.newPlan(ctx, c)
	if err != nil {
		return nil, nil, err
	}
	hosts, steps := plan.describe()
	return hosts, steps, nil
}

func (p *plan) describe() (hosts []cluster.Host, steps []string) {
	addStep := func(format string, args ...any) { steps = append(steps, fmt.Sprintf(format, args...)) }
	ports := "SSH"
	if p.cluster.Role == cluster.Meta {
		ports += fmt.Sprintf(" and %d-%d", firstGatewayPort, lastGatewayPort)
	}
	addStep("use the AWS account %s, in %s", p.spec.Account, p.spec.Region)
	addStep("%s the key pair %s", createOrKeep(len(p.keys)), p.resourceName())
	addStep("%s the security group %s in %s, open between its members, and on %s to %s",
		createOrKeep(len(p.groups)), p.resourceName(), p.vpc, ports, strings.Join(p.operators, ", "))
	for i, instance := range p.machines {
		if idOf(instance) == "" {
			hosts = append(hosts, cluster.Host{Name: p.hostName(i + 1), Type: p.spec.InstanceType})
			steps = append(steps, p.describeLaunch(i+1))
			continue
		}
		host := p.host(i+1, instance)
		hosts = append(hosts, host)
		state := stateOf(instance)
		if state == types.InstanceStateNameStopping || state == types.InstanceStateNameStopped {
			addStep("start %s (%s), which is %s", host.Name, host.Instance, state)
		} else {
			addStep("keep %s (%s)", host.Name, host.Instance)
		}
		if p.lacksProfile(instance) {
			steps = append(steps, p.describeAttach(i+1, instance))
		}
	}
	if p.params != nil && p.params.stores > 0 && p.cluster.Role == cluster.Solr {
		addStep("keep the indexes on each machine's instance stores (%d), which a stop of the machine erases", p.params.stores)
	}
	expiry := *p.expiryTag().Value
	if expiry != never {
		addStep("list it as overdue from %s", expiry)
	}
	return hosts, steps
}

func createOrKeep(existing int) string {
	if existing > 0 {
		return "keep"
	}
	return "create"
}

func (p *plan) describeLaunch(index int) string {
	name := p.hostName(index)
	subnet := p.params.subnetOf(index)
	step := fmt.Sprintf("launch %s: %s from %s, with %d GiB, in %s (%s)",
		name, p.spec.InstanceType, aws.ToString(p.params.image.ImageId), p.params.volumeGiB, subnetID(subnet), zoneOf(subnet))
	if p.spec.PlacementGroup != "" {
		step += " and the placement group " + p.spec.PlacementGroup
	}
	if !*p.spec.Private {
		step += ", with a public address"
	}
	if p.spec.InstanceProfile != "" {
		step += ", with the instance profile " + p.spec.InstanceProfile
	}
	former := p.cluster.Host(name).Instance
	if former != "" {
		step += ", in place of " + former + ", which was terminated with its data"
	}
	return step
}
