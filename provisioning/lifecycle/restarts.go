package lifecycle

import (
	"context"
	"errors"
	"slices"

	"helioscope/platform/cluster"
	"helioscope/platform/service"
)

// Why a running service restarts.
const changed, askedFor = "its configuration has changed", "that was asked for"

// inspect notes what runs of each launch, and marks those that differ from their descriptions.
func inspect(ctx context.Context, launches []*launch) error {
	return together(launches, func(_ int, l *launch) (err error) {
		l.process, err = l.runner.Process(ctx, l.svc.Site.Member)
		if l.process.PID != 0 && l.process.Fingerprint != l.svc.Fingerprint() {
			l.why = changed
		}
		return err
	})
}

// queueRestarts lets a running instance restart only while the others of its service are ready.
// A change that keeps one instance from starting so never reaches the next, however often the command is run.
func (r *roll) queueRestarts(ctx context.Context, launches []*launch) {
	var earlier, unready, serving []*launch
	for _, l := range launches {
		if l.why == "" {
			earlier = append(earlier, l)
			continue
		}
		switch err := l.svc.Ready.Run(ctx); {
		case errors.Is(err, service.ErrHopeless):
			earlier = append(earlier, l)
		case isServer(l.svc):
			l.rolled, r.queue, r.after = true, append(r.queue, l), append(r.after, l.after...)
		case err == nil:
			serving = append(serving, l)
		default:
			unready = append(unready, l)
		}
	}
	for _, l := range earlier {
		// A ZooKeeper server at a new address cannot be ready until the others have restarted, which takes force.
		if isServer(l.svc) && (!r.Force || r.cluster.Role != cluster.ZooKeeper) {
			r.after = append(r.after, l)
		}
	}
	for _, l := range slices.Concat(unready, serving) {
		for _, other := range earlier {
			if other.svc.Site.Service == l.svc.Site.Service && !other.waitsFor(l) {
				l.after = append(l.after, other)
			}
		}
		earlier = append(earlier, l)
	}
}

// waitsFor follows only the descriptions' own order, which is short and has no cycle.
func (l *launch) waitsFor(other *launch) bool {
	return slices.ContainsFunc(l.after, func(dependency *launch) bool {
		return slices.Contains(l.svc.After, dependency.svc.Site.Name) && (dependency == other || dependency.waitsFor(other))
	})
}

// lenient is true where a change of description goes on at the price of an outage. A local cluster is no one's production.
func (m *Manager) lenient(c *cluster.Cluster) bool { return m.Force || !c.HasLogins() }

// CheckRoll refuses, unless forced, a change for which every server of a cluster has to restart, if that would do harm.
func (m *Manager) CheckRoll(ctx context.Context, c *cluster.Cluster) error {
	return m.checkRoll(ctx, c, true)
}

// checkChange refuses a cluster's new description before any of it is saved or written, if rolling it out would do harm.
func (m *Manager) checkChange(ctx context.Context, c *cluster.Cluster) error {
	recorded, err := m.Home.Load(c.Name)
	if err != nil || m.lenient(c) {
		return nil //nolint:nilerr // Nothing runs of a cluster that has no record.
	}
	// The agents are inside each Solr node, and cannot be described until they are recorded.
	if c.Role == cluster.Solr && recorded.Meta != c.Meta {
		return m.checkRoll(ctx, recorded, true)
	}
	return m.checkRoll(ctx, c, false)
}

func (m *Manager) checkRoll(ctx context.Context, c *cluster.Cluster, all bool) error {
	runner, err := m.runner(c)
	if err != nil || m.Force {
		return err
	}
	// What keeps it from being described or inspected is reported by the step that needs that.
	services, _ := m.describe(c, runner)
	var servers []*launch
	for _, svc := range services {
		if isServer(svc) {
			servers = append(servers, &launch{svc: svc, runner: runner})
		}
	}
	_ = inspect(ctx, servers)
	restarts := func(l *launch) bool { return l.why != "" || all && l.process.PID != 0 }
	if !slices.ContainsFunc(servers, restarts) {
		return nil
	}
	// Those that are stopped will be started, and count as on their way back.
	pending := slices.DeleteFunc(servers, func(l *launch) bool { return l.process.PID != 0 && !restarts(l) })
	return m.newRoll(c, services, false).check(ctx, namesOf(pending))
}
