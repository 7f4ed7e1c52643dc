package lifecycle

import (
	"context"
	"strings"

	"helioscope/platform/cluster"
	"helioscope/platform/service"
)

// takePort is Runner.PortHolder for a port that a member is about to be given. If it is free, it is also reserved.
func takePort(ctx context.Context, runner service.Runner, member cluster.Member, port int) (holder string, err error) {
	holder, err = runner.PortHolder(ctx, member, port)
	if err != nil || holder != "" {
		return holder, err
	}
	shared, ok := runner.(service.SharedPorts)
	if ok && !shared.ReservePort(port) {
		return "another helio command", nil
	}
	return "", nil
}

// reservePorts keeps other homes from choosing the ports that a cluster has, while it starts.
func reservePorts(c *cluster.Cluster, runner service.Runner) {
	shared, ok := runner.(service.SharedPorts)
	if !ok {
		return
	}
	for _, member := range c.Members {
		for _, port := range member.Ports {
			shared.ReservePort(port)
		}
	}
}

// checkFrom makes a member's readiness check ask from the member's host, and accept no other process's answer.
func checkFrom(c *cluster.Cluster, runner service.Runner, member cluster.Member, check service.Check) service.Check {
	check.Dial = c.From(member)
	shared, ok := runner.(service.SharedPorts)
	if !ok {
		return check
	}
	for name, port := range member.Ports {
		address := member.HostPort(name)
		if check.Address == address || strings.Contains(check.URL, "//"+address+"/") {
			check.Identify = func() error { return shared.CheckListener(member, port) }
		}
	}
	return check
}
