package lifecycle

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"

	"helioscope/platform/cluster"
	"helioscope/platform/service"
)

const portsToTry = 500

// Record gives a cluster the members that its role asks for, with hosts, ports and secrets, and saves it.
func (m *Manager) Record(ctx context.Context, c *cluster.Cluster) error {
	runner, err := m.runner(c)
	if err != nil {
		return err
	}
	s, err := m.Settings(c)
	if err != nil {
		return err
	}
	if err := m.Claim(ctx, c); err != nil {
		return err
	}
	if c.Remote() && len(c.Hosts) == 0 {
		return fmt.Errorf("%s has no machines yet; run `helio %s new %[1]s` to finish creating it", c.Name, c.Role.Command())
	}
	reservePorts(c, runner)
	taken, err := m.recordedPorts()
	if err != nil {
		return err
	}
	if c.Secrets == nil {
		c.Secrets = map[string]string{}
	}
	var members []cluster.Member
	for _, blueprint := range m.Roles[c.Role](c, s) {
		member, err := m.place(ctx, c, blueprint, runner, taken)
		if err != nil {
			return err
		}
		members = append(members, member)
		if err := m.equip(c, member, blueprint); err != nil {
			return err
		}
	}
	for _, old := range c.Members {
		// A member that is not wanted any more keeps its data, which may hold logs that have not been delivered.
		if !slices.ContainsFunc(members, func(kept cluster.Member) bool { return kept.Name == old.Name }) {
			if err := retire(ctx, runner, old); err != nil {
				return err
			}
		}
	}
	c.Members = members
	if err := measureVolumes(ctx, c, runner); err != nil {
		return err
	}
	if c.Role == cluster.Meta {
		c.Endpoint = s.PublicHost
		if c.Remote() {
			c.Endpoint = c.Hosts[0].Address
		}
	}
	return m.save(ctx, c, runner)
}

func retire(ctx context.Context, runner service.Runner, member cluster.Member) error {
	err := runner.Stop(ctx, member)
	hosted, shared := runner.(service.Hosted)
	if err == nil && shared {
		return hosted.Retire(ctx, member)
	}
	return err
}

// save counts a change of a remote cluster's record, and tells its hosts.
func (m *Manager) save(ctx context.Context, c *cluster.Cluster, runner service.Runner) error {
	hosted, shared := runner.(service.Hosted)
	if !shared {
		return m.Home.Save(c)
	}
	c.Format = cluster.Format
	before, err := m.Home.Load(c.Name)
	if err != nil || !bytes.Equal(service.JSON(before), service.JSON(c)) || !maps.Equal(before.Secrets, c.Secrets) {
		c.Revision++
	}
	if err := m.Home.Save(c); err != nil {
		return err
	}
	return hosted.Stamp(ctx)
}

// equip generates the secrets and the certificate that a member lacks.
func (m *Manager) equip(c *cluster.Cluster, member cluster.Member, blueprint Blueprint) (err error) {
	for _, name := range blueprint.Secrets {
		if c.Secrets[name] == "" {
			c.Secrets[name] = rand.Text()
		}
	}
	if blueprint.Generate != nil {
		if err := blueprint.Generate(c); err != nil {
			return err
		}
	}
	if blueprint.CertifiedNames == nil {
		return nil
	}
	issuer := c
	if c.Role != cluster.Meta {
		issuer, err = m.Home.LoadAs(cluster.Meta, c.Meta)
		if err != nil {
			return err
		}
	}
	return issuer.Certify(c, member.Name, append([]string{member.Address}, blueprint.CertifiedNames...))
}

// portKey is the same for two members that cannot both have a port. On a remote host, loopback is that host's.
func portKey(c *cluster.Cluster, member cluster.Member, port string) string {
	member.Address = cmp.Or(c.Host(member.Host).Address, member.Address)
	return member.HostPort(port)
}

// recordedPorts is the set of "address:port" that the home's clusters have, running or not.
func (m *Manager) recordedPorts() (map[string]bool, error) {
	all, err := m.Home.List()
	taken := map[string]bool{}
	for _, c := range all {
		for _, member := range c.Members {
			for name := range member.Ports {
				taken[portKey(c, member, name)] = true
			}
		}
	}
	return taken, err
}

// locate returns a blueprint's member with its host and address, and the ports that it already has.
func locate(c *cluster.Cluster, blueprint Blueprint, runner service.Runner) (cluster.Member, error) {
	member := c.Member(blueprint.Name)
	isNew := member.Name == ""
	if isNew {
		member = cluster.Member{Name: blueprint.Name, Service: blueprint.Service, Host: blueprint.Host, Disk: blueprint.Disk}
	}
	// A machine that has been replaced has a new address.
	if isNew || c.Remote() {
		if err := runner.Place(&member); err != nil {
			return member, err
		}
	}
	return member, nil
}

// place keeps what a member already has: ZooKeeper and people know a service by its port.
func (m *Manager) place(ctx context.Context, c *cluster.Cluster, blueprint Blueprint, runner service.Runner, taken map[string]bool) (cluster.Member, error) {
	member, err := locate(c, blueprint, runner)
	if err != nil {
		return member, err
	}
	if member.Ports == nil {
		member.Ports = map[string]int{}
	}
	// A port that it has no more use for, as after a detach, must not keep it from starting when another takes it.
	maps.DeleteFunc(member.Ports, func(name string, _ int) bool { return blueprint.Ports[name] == 0 })
nextPort:
	for _, name := range slices.Sorted(maps.Keys(blueprint.Ports)) {
		if member.Ports[name] != 0 {
			continue
		}
		preferred := blueprint.Ports[name]
		for port := preferred; port < preferred+portsToTry; port++ {
			member.Ports[name] = port
			if taken[portKey(c, member, name)] {
				continue
			}
			taken[portKey(c, member, name)] = true
			holder, err := takePort(ctx, runner, member, port)
			if err != nil {
				return member, err
			}
			if holder == "" {
				continue nextPort
			}
			m.Report.Say("%s/%s: skipping port %d, which %s holds", c.Name, member.Name, port, holder)
		}
		return member, fmt.Errorf("%s/%s: ports %d to %d are all busy; free one and run the command again",
			c.Name, member.Name, preferred, preferred+portsToTry-1)
	}
	return member, nil
}
