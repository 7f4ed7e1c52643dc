package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"helioscope/platform/cluster"
	"helioscope/platform/service"
)

// serviceStep is what a start would do to one member.
type serviceStep struct {
	verb, member, host string
	// why follows the step in its sentence, and may be empty.
	why string
}

const keep = "keep"

func (s serviceStep) String() string {
	step := fmt.Sprintf("%s the service %s on %s", s.verb, s.member, s.host)
	if s.why != "" {
		step += ", " + s.why
	}
	return step
}

// Plan says in words what creating a cluster, or running that again, would do. c comes from Define, with DryRun set.
// If the change would be refused as harmful, Plan returns the steps and that refusal.
func (m *Manager) Plan(ctx context.Context, c *cluster.Cluster) (steps []string, err error) {
	if c.Remote() {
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
	if ensemble.Remote() {
		// A remote ensemble is attached with the first of its clusters.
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

func (m *Manager) planServices(ctx context.Context, c *cluster.Cluster) ([]serviceStep, error) {
	s, err := m.Settings(c)
	if err != nil {
		return nil, err
	}
	blueprints := m.Roles[c.Role](c, s)
	var steps []serviceStep
	for _, blueprint := range blueprints {
		steps = append(steps, serviceStep{verb: "add", member: blueprint.Name, host: hostInPlan(c, blueprint.Host)})
	}
	if len(c.Members) == 0 {
		return steps, nil
	}
	preview, err := m.previewRecord(c, blueprints)
	if err != nil {
		return nil, err
	}
	runner, err := m.runner(preview)
	if err != nil {
		return nil, err
	}
	// A meta node's size limits follow its disk. If its host does not answer, each step below says so.
	_ = measureVolumes(ctx, preview, runner)
	services, err := m.describe(preview, runner)
	if err != nil {
		return nil, err
	}
	err = together(services, func(i int, svc service.Service) error {
		if c.Member(svc.Site.Name).Name != "" {
			steps[i].verb, steps[i].why = foresee(ctx, preview, runner, svc)
		}
		return ctx.Err()
	})
	for _, member := range c.Members {
		if preview.Member(member.Name).Name == "" {
			host := hostInPlan(c, member.Host)
			steps = append(steps, serviceStep{verb: "remove", member: member.Name, host: host, why: "but not its data"})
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

// previewRecord returns a copy of a cluster with the members and secrets that Record would give it. A new port is the
// preferred one, free or not: whatever names it has to restart in either case.
func (m *Manager) previewRecord(c *cluster.Cluster, blueprints []Blueprint) (*cluster.Cluster, error) {
	preview := *c
	preview.Members, preview.Secrets = nil, map[string]string{}
	maps.Copy(preview.Secrets, c.Secrets)
	runner, err := m.runner(c)
	if err != nil {
		return nil, err
	}
	for _, blueprint := range blueprints {
		member, err := locate(c, blueprint, runner)
		if err != nil {
			return nil, err
		}
		ports := map[string]int{}
		for name, preferred := range blueprint.Ports {
			ports[name] = cmp.Or(member.Ports[name], preferred)
		}
		member.Ports = ports
		preview.Members = append(preview.Members, member)
		if err := m.equip(&preview, member, blueprint); err != nil {
			return nil, err
		}
	}
	return &preview, nil
}

// foresee says what bringUp would do to a member that the cluster already has.
func foresee(ctx context.Context, c *cluster.Cluster, runner service.Runner, svc service.Service) (verb, why string) {
	if c.HasLogins() && c.Host(svc.Site.Host).Login.Destination == "" {
		return "start", "when its machine runs"
	}
	process, err := runner.Process(ctx, svc.Site.Member)
	switch {
	case err != nil:
		return "check", "which may have to restart, as its state cannot be read now: " + err.Error()
	case process.PID == 0:
		return "start", "which is stopped"
	case process.Fingerprint != svc.Fingerprint():
		return "restart", "as " + changed
	case errors.Is(svc.Ready.Run(ctx), service.ErrHopeless):
		return "restart", "which has failed"
	}
	return keep, ""
}
