package lifecycle

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"slices"

	"helioscope/platform/cluster"
	"helioscope/platform/service"
)

// Record gives a cluster the members that its role asks for, with hosts, ports and secrets, and saves it.
func (m *Manager) Record(ctx context.Context, c *cluster.Cluster) error {
	d, err := m.open(c)
	if err != nil {
		return err
	}
	if err := m.Claim(ctx, c); err != nil {
		return err
	}
	if c.Has(cluster.OwnHosts) && len(c.Hosts) == 0 {
		return c.Unfinished("machines")
	}
	if err := d.updateMembers(ctx); err != nil {
		return err
	}
	if err := MeasureVolumes(ctx, c, d.runner); err != nil {
		return err
	}
	if c.Role == cluster.Meta {
		c.Endpoint = d.settings.PublicHost
		if c.Has(cluster.OwnHosts) {
			c.Endpoint = c.Hosts[0].Address
		}
	}
	return d.save(ctx)
}

func (d *deployment) updateMembers(ctx context.Context) error {
	ports, err := newPortAllocator(d)
	if err != nil {
		return err
	}
	if d.Secrets == nil {
		d.Secrets = map[string]string{}
	}
	var members []cluster.Member
	for _, blueprint := range d.blueprints {
		member, err := d.memberOf(blueprint)
		if err != nil {
			return err
		}
		if err := ports.assign(ctx, member, blueprint.Ports); err != nil {
			return err
		}
		members = append(members, member)
	}
	for _, old := range d.Members {
		if !slices.ContainsFunc(members, func(kept cluster.Member) bool { return kept.Name == old.Name }) {
			if err := d.retire(ctx, old); err != nil {
				return err
			}
		}
	}
	d.Members = members
	return nil
}

// memberOf returns a blueprint's member with its host, its address and its ports, of which the new ones are 0.
// It adds the secrets that the member lacks to the record.
func (d *deployment) memberOf(blueprint Blueprint) (cluster.Member, error) {
	member := d.Member(blueprint.Name)
	isNew := member.Name == ""
	if isNew {
		member = cluster.Member{
			Name: blueprint.Name, Service: cmp.Or(blueprint.Service, blueprint.Name), Host: blueprint.Host, Disk: blueprint.Disk,
		}
	}
	// A host that has been replaced has a new address.
	if isNew || d.Has(cluster.OwnHosts) {
		if err := d.runner.Place(&member); err != nil {
			return member, err
		}
	}
	// A port that it has no more use for, as after a detach, must not keep it from starting when another takes it.
	ports := map[string]int{}
	for name := range blueprint.Ports {
		ports[name] = member.Ports[name]
	}
	member.Ports = ports
	return member, d.generateSecrets(member, blueprint)
}

// retire stops a member that is not wanted any more. Its data stays, as that may hold logs that have not been delivered.
func (d *deployment) retire(ctx context.Context, member cluster.Member) error {
	supervisor, supervises := d.runner.(service.Supervisor)
	if !supervises {
		return nil
	}
	if err := supervisor.Stop(ctx, member); err != nil {
		return err
	}
	hosted, isHosted := d.runner.(service.Hosted)
	if !isHosted {
		return nil
	}
	return hosted.Retire(ctx, member)
}

// save writes the record. Where other operators share the hosts, a change raises its revision, which the hosts are told.
func (d *deployment) save(ctx context.Context) error {
	c := d.Cluster
	hosted, isHosted := d.runner.(service.Hosted)
	if !isHosted {
		return d.home.Save(c)
	}
	c.Format = cluster.Format
	before, err := d.home.Load(c.Name)
	if err != nil || !bytes.Equal(service.JSON(before), service.JSON(c)) || !maps.Equal(before.Secrets, c.Secrets) {
		c.Revision++
	}
	if err := d.home.Save(c); err != nil {
		return err
	}
	return hosted.Stamp(ctx)
}

// generateSecrets generates the secrets and the certificate that a member lacks.
func (d *deployment) generateSecrets(member cluster.Member, blueprint Blueprint) (err error) {
	c := d.Cluster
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
	if !blueprint.Certified {
		return nil
	}
	issuer := c
	if c.Role != cluster.Meta {
		issuer, err = d.home.LoadAs(cluster.Meta, c.Meta)
		if err != nil {
			return err
		}
	}
	return issuer.Certify(c, member.Name, append([]string{member.Address}, blueprint.CertifiedNames...))
}
