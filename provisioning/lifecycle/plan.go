package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"helioscope/platform/cluster"
	"helioscope/platform/parallel"
	"helioscope/platform/service"
)

// serviceStep is what a start would do to one member.
type serviceStep struct {
	verb, member, host string
	// reason follows the step in its sentence, and may be empty.
	reason string
}

const keep = "keep"

func (s serviceStep) String() string {
	step := fmt.Sprintf("%s the service %s on %s", s.verb, s.member, s.host)
	if s.reason != "" {
		step += ", " + s.reason
	}
	return step
}

// Plan says in words what creating a cluster, or running that again, would do. c comes from Define, with DryRun set.
// If the change would be refused as harmful, Plan returns the steps and that refusal.
func (m *Manager) Plan(ctx context.Context, c *cluster.Cluster) (steps []string, err error) {
	if c.Has(cluster.OwnHosts) {
		var hosts []cluster.Host
		hosts, steps, err = m.Machines[c.Provider].Plan(ctx, c)
		if err != nil {
			return nil, err
		}
		if err := takeHosts(c, hosts); err != nil {
			return nil, err
		}
	}
	ensembleSteps, err := m.planEnsemble(ctx, c)
	if err != nil {
		return nil, err
	}
	own, err := m.planServices(ctx, c)
	if err != nil {
		return nil, err
	}
	for _, step := range slices.Concat(ensembleSteps, own) {
		steps = append(steps, step.String())
	}
	return steps, m.checkChange(ctx, c)
}

// planEnsemble lists what would change in the ensemble that a Solr cluster starts with it.
func (m *Manager) planEnsemble(ctx context.Context, c *cluster.Cluster) ([]serviceStep, error) {
	if c.ZooKeeper == "" {
		return nil, nil
	}
	ensemble, err := m.Home.LoadAs(cluster.ZooKeeper, c.ZooKeeper)
	if err != nil {
		return nil, err
	}
	if ensemble.Has(cluster.OwnHosts) {
		// An ensemble on its own hosts is attached together with the first of its clusters.
		ensemble.Meta = cmp.Or(ensemble.Meta, c.Meta)
	}
	steps, err := m.planServices(ctx, ensemble)
	if err != nil {
		return nil, err
	}
	for i := range steps {
		steps[i].member = ensemble.Name + "/" + steps[i].member
	}
	return slices.DeleteFunc(steps, func(step serviceStep) bool { return step.verb == keep }), nil
}

func (m *Manager) planServices(ctx context.Context, c *cluster.Cluster) (steps []serviceStep, _ error) {
	preview := new(*c)
	d, err := m.open(preview)
	if err != nil {
		return nil, err
	}
	for _, blueprint := range d.blueprints {
		steps = append(steps, serviceStep{verb: "add", member: blueprint.Name, host: hostInPlan(c, blueprint.Host)})
	}
	if len(c.Members) == 0 {
		return steps, nil
	}
	if err := d.previewMembers(); err != nil {
		return nil, err
	}
	// A meta node's size limits follow its disk. If its host does not answer, each step below says so.
	_ = MeasureVolumes(ctx, preview, d.runner)
	if err := d.describe(); err != nil {
		return nil, err
	}
	err = parallel.Each(d.services, func(i int, svc service.Service) error {
		if c.HasMember(svc.Site.Name) {
			steps[i].verb, steps[i].reason = d.predict(ctx, svc)
		}
		return ctx.Err()
	})
	for _, member := range c.Members {
		if !preview.HasMember(member.Name) {
			host := hostInPlan(c, member.Host)
			steps = append(steps, serviceStep{verb: "remove", member: member.Name, host: host, reason: "but not its data"})
		}
	}
	return steps, err
}

func hostInPlan(c *cluster.Cluster, host string) string {
	if len(c.Hosts) == 0 {
		return "this machine"
	}
	return cmp.Or(host, c.Hosts[0].Name)
}

// previewMembers gives a copy of a record the members and secrets that Record would. A new port is the preferred one
// even if that is busy, because a service that names the port has to restart whichever it is.
func (d *deployment) previewMembers() error {
	d.Secrets = maps.Collect(maps.All(d.Secrets))
	var members []cluster.Member
	for _, blueprint := range d.blueprints {
		member, err := d.memberOf(blueprint)
		if err != nil {
			return err
		}
		for name, preferred := range blueprint.Ports {
			member.Ports[name] = cmp.Or(member.Ports[name], preferred)
		}
		members = append(members, member)
	}
	d.Members = members
	return nil
}

// predict says what a start would do to a member that the cluster already has.
func (d *deployment) predict(ctx context.Context, svc service.Service) (verb, reason string) {
	if d.Has(cluster.SSHAccess) && d.Host(svc.Site.Host).Login.Destination == "" {
		return "start", "when its machine runs"
	}
	process, err := processOf(ctx, d.runner, svc.Site.Member)
	switch {
	case err != nil:
		return "check", "which may have to restart, as its state cannot be read now: " + err.Error()
	case !process.Running():
		return "start", "which is stopped"
	case process.Fingerprint != svc.Fingerprint():
		return "restart", "as " + changed
	case errors.Is(svc.Ready.Run(ctx), service.ErrFatal):
		return "restart", "which has failed"
	}
	return keep, ""
}
