package lifecycle

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/service"
	"helioscope/provisioning/rollout"
)

// restartPlan is a restart that has been thought through and not begun.
type restartPlan struct {
	roll     *roll
	launches []*launch
	journal  journal
}

// Restart restarts a cluster's servers, or the named members and the servers on the named hosts, without an outage.
// A meta node's servers are all its members. A restart that was interrupted is finished, not begun again.
func (m *Manager) Restart(ctx context.Context, c *cluster.Cluster, names ...string) error {
	if err := m.Claim(ctx, c); err != nil {
		return err
	}
	plan, err := m.planRestart(ctx, c, names)
	if err != nil {
		return err
	}
	if err := plan.write(ctx); err != nil {
		return err
	}
	plan.roll.beforeStop = func() error { return m.saveJournal(c, plan.journal) }
	plan.roll.queueRestarts(ctx, plan.launches)
	if len(plan.roll.queue) < len(plan.launches) {
		if err := plan.roll.beforeStop(); err != nil {
			return err
		}
	}
	if err := m.bringUpAll(ctx, plan.launches, []*roll{plan.roll}); err != nil {
		warning := m.unfinishedRestart(c)
		if warning != "" {
			m.Report.Say("%s: %s", c.Name, warning)
		}
		return err
	}
	return m.removeJournal(c)
}

// PlanRestart says in words what Restart would do if the cluster stayed as it is.
func (m *Manager) PlanRestart(ctx context.Context, c *cluster.Cluster, names ...string) (steps []string, _ error) {
	plan, err := m.planRestart(ctx, c, names)
	if err != nil {
		return nil, err
	}
	labels := map[string]string{}
	var pending []string
	for _, l := range plan.launches {
		switch labels[l.svc.Site.Name] = l.label; {
		case l.process.PID == 0:
			steps = append(steps, "start "+l.label+", which is stopped")
		case l.why == "":
			steps = append(steps, "keep "+l.label+", which has restarted")
		case isServer(l.svc):
			pending = append(pending, l.svc.Site.Name)
		default:
			steps = append(steps, "restart "+l.label)
		}
	}
	if pending == nil {
		return steps, nil
	}
	for state := plan.roll.observe(ctx); len(pending) > 0; {
		step := state.Next(pending, m.Force)
		form := "restart %s, which %s"
		if step.Verdict != rollout.Restart {
			form = "wait, and then restart %s, which now %s"
		}
		steps = append(steps, fmt.Sprintf(form, labels[step.Server], step.Reason))
		pending = slices.DeleteFunc(pending, func(name string) bool { return name == step.Server })
	}
	return steps, ctx.Err()
}

func (m *Manager) planRestart(ctx context.Context, c *cluster.Cluster, names []string) (plan restartPlan, _ error) {
	if c.Provider == cluster.ByBundle {
		return plan, fmt.Errorf("%s was adopted by a bundle, so restart it with the site's own tools", c.Name)
	}
	runner, err := m.runner(c)
	if err != nil {
		return plan, err
	}
	services, err := m.describe(c, runner)
	if err != nil {
		return plan, err
	}
	chosen, err := choose(c, services, names)
	if err != nil {
		return plan, err
	}
	plan.journal, err = m.resume(c, chosen, len(names) > 0)
	if err != nil {
		return plan, err
	}
	plan.roll = m.newRoll(c, services, m.Force)
	plan.launches, err = m.launchesOf(c, runner, slices.DeleteFunc(slices.Clone(services), func(svc service.Service) bool {
		_, begun := plan.journal.PIDs[svc.Site.Name]
		return !begun && !slices.Contains(chosen, svc.Site.Name)
	}))
	if err != nil {
		return plan, err
	}
	if err := inspect(ctx, plan.launches); err != nil {
		return plan, err
	}
	var pending []string
	for _, l := range plan.launches {
		name := l.svc.Site.Name
		_, begun := plan.journal.PIDs[name]
		if !begun {
			plan.journal.PIDs[name] = l.process.PID
		}
		if l.why == "" && l.process.PID != 0 && l.process.PID == plan.journal.PIDs[name] {
			l.why = askedFor
		}
		// One that has restarted and is not ready yet is on its way back, as a stopped one is.
		if isServer(l.svc) && (l.why != "" || l.svc.Ready.Run(ctx) != nil) {
			pending = append(pending, name)
		}
	}
	return plan, plan.roll.check(ctx, pending)
}

// resume returns the journal of the restart that was interrupted, or a new one.
func (m *Manager) resume(c *cluster.Cluster, chosen []string, named bool) (journal, error) {
	j, err := m.loadJournal(c)
	if err != nil || j.PIDs == nil {
		return journal{Operator: Operator(), Began: time.Now().UTC(), PIDs: map[string]int{}}, err
	}
	if named && !slices.Equal(slices.Sorted(maps.Keys(j.PIDs)), slices.Sorted(slices.Values(chosen))) {
		return j, fmt.Errorf("%s: %s", c.Name, m.unfinishedRestart(c))
	}
	m.Report.Say("%s: resuming the restart that %s began at %s; `helio restart %[1]s --abandon` forgets it", c.Name, j.Operator, j.Began.Format(time.RFC3339))
	return j, nil
}

// write brings the files of the members that restart up to date. It needs no other host to answer, unless a part may be missing.
func (p restartPlan) write(ctx context.Context) error {
	stale := slices.DeleteFunc(slices.Clone(p.launches), func(l *launch) bool { return l.process.Fingerprint == l.svc.Fingerprint() })
	if len(stale) == 0 {
		return nil
	}
	var services []service.Service
	for _, l := range stale {
		services = append(services, l.svc)
	}
	if err := stale[0].runner.Install(ctx, services); err != nil {
		return err
	}
	return together(stale, func(_ int, l *launch) error { return l.runner.Write(ctx, l.svc) })
}

// choose turns the names of members and hosts into those of members, in the role's order.
func choose(c *cluster.Cluster, services []service.Service, names []string) (chosen []string, _ error) {
	var members []string
	matched := map[string]bool{}
	for _, svc := range services {
		site := svc.Site
		members = append(members, site.Name)
		principal := c.Role == cluster.Meta || site.Service == string(c.Role) || isServer(svc)
		if slices.Contains(names, site.Name) || principal && (len(names) == 0 || slices.Contains(names, site.Host)) {
			chosen, matched[site.Name], matched[site.Host] = append(chosen, site.Name), true, principal || matched[site.Host]
		}
	}
	if members == nil {
		return nil, fmt.Errorf("%s has no services yet; run `helio %s new %[1]s` to finish creating it", c.Name, c.Role.Command())
	}
	for _, name := range names {
		if !matched[name] {
			return nil, fmt.Errorf("%s has no member or host %.100q; its members are %s", c.Name, name, strings.Join(members, ", "))
		}
	}
	return chosen, nil
}
