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
func (p *Provider) Plan(ctx context.Context, c *cluster.Cluster) (hosts []cluster.Host, steps []string, _ error) {
	plan, err := p.newPlan(ctx, c)
	if err != nil {
		return nil, nil, err
	}
	addStep := func(format string, args ...any) { steps = append(steps, fmt.Sprintf(format, args...)) }
	ports := "SSH"
	if plan.cluster.Role == cluster.Meta {
		ports += fmt.Sprintf(" and %d-%d", firstGatewayPort, lastGatewayPort)
	}
	addStep("use the AWS account %s, in %s", plan.spec.Account, plan.spec.Region)
	addStep("%s the key pair %s", createOrKeep(len(plan.keys)), plan.resourceName())
	addStep("%s the security group %s in %s, open between its members, and on %s to %s",
		createOrKeep(len(plan.groups)), plan.resourceName(), plan.vpc, ports, strings.Join(plan.operators, ", "))
	for i, instance := range plan.machines {
		if idOf(instance) == "" {
			hosts = append(hosts, cluster.Host{Name: plan.hostName(i + 1), Type: plan.spec.InstanceType})
			steps = append(steps, plan.describeLaunch(i+1))
			continue
		}
		host := plan.host(i+1, instance)
		hosts = append(hosts, host)
		state := stateOf(instance)
		if state == types.InstanceStateNameStopping || state == types.InstanceStateNameStopped {
			addStep("start %s (%s), which is %s", host.Name, host.Instance, state)
		} else {
			addStep("keep %s (%s)", host.Name, host.Instance)
		}
		if plan.lacksProfile(instance) {
			steps = append(steps, plan.describeAttach(i+1, instance))
		}
	}
	if plan.params != nil && plan.params.stores > 0 && plan.cluster.Role == cluster.Solr {
		addStep("keep the indexes on each machine's instance stores (%d), which a stop of the machine erases", plan.params.stores)
	}
	expiry := *plan.expiryTag().Value
	if expiry != never {
		addStep("list it as overdue from %s", expiry)
	}
	return hosts, steps, nil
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
