package lifecycle

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"helioscope/platform/cluster"
	"helioscope/platform/disk"
	"helioscope/platform/service"
)

// Start brings clusters to their description and returns when all their services are ready. It starts what is
// stopped, restarts what has changed and leaves the rest alone. A Solr cluster brings its ensemble with it.
func (m *Manager) Start(ctx context.Context, clusters ...*cluster.Cluster) error {
	clusters, err := m.withEnsembles(clusters)
	if err != nil {
		return err
	}
	if err := m.Claim(ctx, clusters...); err != nil {
		return err
	}
	for _, c := range clusters {
		if err := m.checkChange(ctx, c); err != nil {
			return err
		}
	}
	launches, err := m.write(ctx, clusters)
	if err != nil {
		return err
	}
	var all []*launch
	var rolls []*roll
	for _, c := range clusters {
		if c.Provider == cluster.ByBundle {
			m.Report.Say("%s: nothing has changed on its hosts, which are the site's; `helio adopt --bundle` prints what they should have", c.Name)
			continue
		}
		own := launches[c.Name]
		if err := inspect(ctx, own); err != nil {
			return err
		}
		var services []service.Service
		for _, l := range own {
			l.after, services = append(l.after, launches[c.ZooKeeper]...), append(services, l.svc)
		}
		r := m.newRoll(c, services, m.lenient(c))
		r.queueRestarts(ctx, own)
		all, rolls = append(all, own...), append(rolls, r)
	}
	return m.bringUpAll(ctx, all, rolls)
}

func (m *Manager) bringUpAll(ctx context.Context, launches []*launch, rolls []*roll) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, l := range launches {
		if !l.rolled {
			group.Go(func() error { return m.bringUp(ctx, l) })
		}
	}
	for _, r := range rolls {
		group.Go(func() error { return r.run(ctx) })
	}
	return group.Wait()
}

// Write installs and writes all that clusters need, and starts nothing. It is for a runner whose services another starts.
func (m *Manager) Write(ctx context.Context, clusters ...*cluster.Cluster) error {
	_, err := m.write(ctx, clusters)
	return err
}

func (m *Manager) write(ctx context.Context, clusters []*cluster.Cluster) (launches map[string][]*launch, err error) {
	for _, c := range clusters {
		if err := m.Record(ctx, c); err != nil {
			return nil, err
		}
	}
	if err := m.admit(ctx, clusters); err != nil {
		return nil, err
	}
	launches = map[string][]*launch{}
	for _, c := range clusters {
		launches[c.Name], err = m.prepare(ctx, c)
		if err != nil {
			return nil, err
		}
	}
	return launches, m.announce(ctx, clusters)
}

func (m *Manager) withEnsembles(clusters []*cluster.Cluster) ([]*cluster.Cluster, error) {
	for _, c := range clusters {
		if c.ZooKeeper != "" && !includes(clusters, c.ZooKeeper) {
			ensemble, err := m.Home.LoadAs(cluster.ZooKeeper, c.ZooKeeper)
			if err != nil {
				return nil, err
			}
			clusters = append(slices.Clip(clusters), ensemble)
		}
	}
	return clusters, nil
}

func includes(clusters []*cluster.Cluster, name string) bool {
	return slices.ContainsFunc(clusters, func(c *cluster.Cluster) bool { return c.Name == name })
}

// prepare installs and writes everything that a cluster's services need.
func (m *Manager) prepare(ctx context.Context, c *cluster.Cluster) ([]*launch, error) {
	s, err := m.Settings(c)
	if err != nil {
		return nil, err
	}
	if err := disk.RequireFree(m.Home.Dir, s.MinFreeDisk); err != nil {
		return nil, err
	}
	if len(c.Overrides) > 0 {
		m.Report.Say("%s: remembers these overrides of helio.yaml: %s", c.Name, c.Overrides)
	}
	runner, err := m.runner(c)
	if err != nil {
		return nil, err
	}
	services, err := m.describe(c, runner)
	if err != nil {
		return nil, err
	}
	if err := runner.Install(ctx, services); err != nil {
		return nil, err
	}
	services, err = m.describeInstalled(ctx, c, runner, services)
	if err != nil {
		return nil, err
	}
	if err := together(services, func(_ int, svc service.Service) error { return runner.Write(ctx, svc) }); err != nil {
		return nil, err
	}
	launches, err := m.launchesOf(c, runner, services)
	if err != nil {
		return nil, err
	}
	return launches, m.saveApplied(c, services)
}
