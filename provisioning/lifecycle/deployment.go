package lifecycle

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"helioscope/platform/cluster"
	"helioscope/platform/progress"
	"helioscope/platform/service"
	"helioscope/platform/settings"
)

// deployment is one cluster's record together with what every operation works out from it.
type deployment struct {
	*cluster.Cluster
	home       cluster.Home
	report     *progress.Reporter
	runner     service.Runner
	settings   settings.Settings
	blueprints []Blueprint
	// services is set by describe.
	services []service.Service
	// preparing makes the members take turns at Blueprint.Prepare, because they prepare what they share.
	preparing sync.Mutex
}

// open returns the deployment of a cluster, which is not described yet, as its members may still lack their ports.
func (m *Manager) open(c *cluster.Cluster) (*deployment, error) {
	runner, err := m.Runner(c)
	if err != nil {
		return nil, err
	}
	s, err := m.Settings(c)
	if err != nil {
		return nil, err
	}
	blueprints := m.Roles[c.Role](c, s)
	if m.Extras != nil {
		blueprints = append(blueprints, m.Extras(c, s)...)
	}
	return &deployment{Cluster: c, home: m.Home, report: m.Report, runner: runner, settings: s, blueprints: blueprints}, nil
}

func (m *Manager) openDescribed(c *cluster.Cluster) (*deployment, error) {
	d, err := m.open(c)
	if err != nil {
		return nil, err
	}
	return d, d.describe()
}

// describe renders the service of each member that the record has.
func (d *deployment) describe() error {
	all, err := d.home.List()
	if err != nil {
		return err
	}
	env := Environment{Home: d.home, Cluster: d.Cluster, Settings: d.settings, All: all, SiteOf: d.runner.Site}
	d.services = nil
	for _, blueprint := range d.blueprints {
		if !d.HasMember(blueprint.Name) {
			continue // The settings ask for a new member, which the next start adds.
		}
		member := d.Member(blueprint.Name)
		svc, err := blueprint.Describe(env, d.runner.Site(member))
		if err != nil {
			return fmt.Errorf("%s/%s: %w", d.Name, member.Name, err)
		}
		svc.Ready = checkFrom(d.Cluster, d.runner, member, svc.Ready)
		d.services = append(d.services, svc)
	}
	return nil
}

func (d *deployment) blueprintOf(svc service.Service) Blueprint {
	return d.blueprints[slices.IndexFunc(d.blueprints, func(b Blueprint) bool { return b.Name == svc.Site.Name })]
}

// checkFrom makes a member's readiness check ask from the member's host, and accept no other process's answer.
func checkFrom(c *cluster.Cluster, runner service.Runner, member cluster.Member, check service.Check) service.Check {
	check.Dial = c.From(member)
	shared, sharesPorts := runner.(service.SharedPorts)
	if !sharesPorts {
		return check
	}
	for name, port := range member.Ports {
		address := member.HostPort(name)
		if check.Address == address || strings.Contains(check.URL, "//"+address+"/") {
			check.CheckOwner = func() error { return shared.CheckListener(member, port) }
		}
	}
	return check
}

// processOf takes a member to be running if its runner cannot tell, which leaves the verdict to its readiness check.
func processOf(ctx context.Context, runner service.Runner, member cluster.Member) (service.Process, error) {
	observer, canObserve := runner.(service.Observer)
	if !canObserve {
		return service.Process{Started: true, Hidden: true}, nil
	}
	return observer.Process(ctx, member)
}

// supervisorOf refuses a cluster whose services a container engine starts and stops.
// Callers deal with a bundle's cluster first, as each operation has something else to say of that.
func supervisorOf(c *cluster.Cluster, runner service.Runner) (service.Supervisor, error) {
	supervisor, supervises := runner.(service.Supervisor)
	if !supervises {
		return nil, fmt.Errorf("%s: its services are containers; use `docker compose up`, `stop` or `down`", c.Name)
	}
	return supervisor, nil
}
