// Package lifecycle creates, starts, stops and destroys clusters of any role on any runner.
// Each operation moves from whatever state it finds to the state asked for, so running it again finishes it.
package lifecycle

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"helioscope/platform/cluster"
	"helioscope/platform/component"
	"helioscope/platform/disk"
	"helioscope/platform/progress"
	"helioscope/platform/remote"
	"helioscope/platform/service"
	"helioscope/platform/settings"
	"helioscope/provisioning/audit"
	"helioscope/provisioning/rollout"
)

// Provider makes the runner of a cluster.
type Provider func(cluster.Home, *cluster.Cluster, *progress.Reporter) service.Runner

// Manager operates the clusters of one home. Methods that change anything need Lock to be held.
type Manager struct {
	Home      cluster.Home
	Roles     map[cluster.Role]Role
	Providers map[string]Provider
	// Machines has the providers that are remote, and SSH the connections to their hosts.
	Machines map[string]Machines
	SSH      *remote.Pool
	// Overrides come from this command's variables and flags.
	Overrides settings.Overrides
	Report    *progress.Reporter
	// Audit is where commands record the changes that they make.
	Audit audit.Log
	// DryRun keeps Define from recording or making anything.
	DryRun bool
	// Force goes on where going on does harm: it leaves a host that does not answer behind, or takes a shard down.
	Force bool

	claims map[string]func()
	// imagine stands in for asking real servers, in tests.
	imagine func(*cluster.Cluster) rollout.State
}

// Lock keeps other commands from changing the home.
func (m *Manager) Lock(ctx context.Context) (unlock func(), err error) {
	return disk.Lock(ctx, m.Home.LockPath(), func() {
		m.Report.Say("Waiting for another helio command that is changing %s", m.Home.Dir)
	})
}

// Settings are the settings that apply to a cluster.
func (m *Manager) Settings(c *cluster.Cluster) (settings.Settings, error) {
	s, err := settings.Load(m.Home.SettingsPath(), c.Overrides.Merge(m.Overrides))
	if c.Role == cluster.Meta && len(c.Hosts) > 0 {
		// On a host of its own, a meta node is there to be reached.
		s.PublicHost = cmp.Or(s.PublicHost, c.Hosts[0].Address)
		if s.Route == "auto" && c.Hosts[0].Programs[component.Logstash.Name] != "" {
			s.Route = "logstash"
		}
	}
	return s, err
}

// Runner returns the runner of a cluster.
func (m *Manager) Runner(c *cluster.Cluster) (service.Runner, error) { return m.runner(c) }

func (m *Manager) runner(c *cluster.Cluster) (service.Runner, error) {
	provider, known := m.Providers[c.Provider]
	if !known {
		return nil, fmt.Errorf("this helio has no provider %q; use %s", c.Provider, strings.Join(slices.Sorted(maps.Keys(m.Providers)), " or "))
	}
	return provider(m.Home, c, m.Report), nil
}

// Describe returns the services of the members that a cluster has, in the role's order.
func (m *Manager) Describe(c *cluster.Cluster) ([]service.Service, error) {
	runner, err := m.runner(c)
	if err != nil {
		return nil, err
	}
	return m.describe(c, runner)
}

func (m *Manager) describe(c *cluster.Cluster, runner service.Runner) ([]service.Service, error) {
	s, err := m.Settings(c)
	if err != nil {
		return nil, err
	}
	all, err := m.Home.List()
	if err != nil {
		return nil, err
	}
	var services []service.Service
	for _, blueprint := range m.Roles[c.Role](c, s) {
		member := c.Member(blueprint.Name)
		if member.Name == "" {
			continue // The settings have changed since the last start, which is when members are added.
		}
		svc, err := blueprint.Describe(Environment{Home: m.Home, Cluster: c, Settings: s, All: all, SiteOf: runner.Site}, runner.Site(member))
		svc.Ready = checkFrom(c, runner, member, svc.Ready)
		if err != nil {
			return nil, fmt.Errorf("%s/%s: %w", c.Name, member.Name, err)
		}
		services = append(services, svc)
	}
	return services, nil
}
