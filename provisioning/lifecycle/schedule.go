package lifecycle

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"helioscope/platform/cluster"
	"helioscope/platform/service"
	"helioscope/provisioning/rollout"
)

// servers returns the services that restart by a roll.
func (d *deployment) servers() []service.Service {
	return slices.DeleteFunc(slices.Clone(d.services), func(svc service.Service) bool { return d.blueprintOf(svc).Group == nil })
}

// newRoll returns a roll of the cluster's servers, with none queued yet.
func (d *deployment) newRoll(force bool) *rollout.Roll {
	roll := &rollout.Roll{Cluster: d.Cluster, Report: d.report, Force: force, Pause: d.settings.SolrRestartPause}
	servers := d.servers()
	if len(servers) > 0 {
		roll.Group = d.blueprintOf(servers[0]).Group(d.Cluster, servers)
	}
	return roll
}

// schedule is the order in which the launches of one cluster come up.
type schedule struct {
	// direct are the launches that come up as soon as those in their own after are ready.
	direct []*launch
	// roll restarts the running servers. It begins when all of beforeRoll are ready.
	roll       *rollout.Roll
	beforeRoll []*launch
}

// newSchedule lets a running instance restart only while the others of its service are ready. So a change that keeps
// one instance from starting never reaches the next, however often the command is run. forced is the user's --force.
func newSchedule(ctx context.Context, launches []*launch, roll *rollout.Roll, forced bool) *schedule {
	s := &schedule{roll: roll}
	var unready, serving []*launch
	for _, l := range launches {
		if l.reason == "" {
			s.direct = append(s.direct, l)
			continue
		}
		notReady := l.svc.Ready.Run(ctx)
		switch {
		case errors.Is(notReady, service.ErrFatal):
			s.direct = append(s.direct, l)
		case l.isServer:
			roll.Add(l.svc.Site.Name, l)
			s.beforeRoll = append(s.beforeRoll, l.after...)
		case notReady == nil:
			serving = append(serving, l)
		default:
			unready = append(unready, l)
		}
	}
	for _, l := range s.direct {
		// A ZooKeeper server at a new address cannot be ready until the others have restarted, so --force does not wait for it.
		if l.isServer && (!forced || roll.Cluster.Role != cluster.ZooKeeper) {
			s.beforeRoll = append(s.beforeRoll, l)
		}
	}
	for _, l := range slices.Concat(unready, serving) {
		for _, earlier := range s.direct {
			if earlier.svc.Site.Service == l.svc.Site.Service && !earlier.waitsFor(l) {
				l.after = append(l.after, earlier)
			}
		}
		s.direct = append(s.direct, l)
	}
	return s
}

// waitsFor reports whether l starts after other, directly or not. It follows only Service.After, which has no cycle.
func (l *launch) waitsFor(other *launch) bool {
	return slices.ContainsFunc(l.after, func(dependency *launch) bool {
		return slices.Contains(l.svc.After, dependency.svc.Site.Name) && (dependency == other || dependency.waitsFor(other))
	})
}

// runSchedules returns when every launch is ready, or at the first failure.
func runSchedules(ctx context.Context, schedules ...*schedule) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, s := range schedules {
		for _, l := range s.direct {
			group.Go(func() error { return l.bringUp(ctx) })
		}
		group.Go(func() error {
			if err := awaitAll(ctx, s.beforeRoll); err != nil {
				return err
			}
			return s.roll.Run(ctx, namesOf(s.beforeRoll))
		})
	}
	return group.Wait()
}
