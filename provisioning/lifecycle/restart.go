package lifecycle

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/disk"
	"helioscope/platform/service"
	"helioscope/provisioning/audit"
	"helioscope/provisioning/rollout"
)

// restartPlan is a restart that has been checked and has not begun.
type restartPlan struct {
	*deployment
	roll     *rollout.Roll
	launches []*launch
	journal  journal
}

// Restart restarts a cluster's servers, or the named members and the servers on the named hosts, without an outage.
// On a meta node every member counts as a server. A restart that was interrupted is finished, not begun again.
func (m *Manager) Restart(ctx context.Context, c *cluster.Cluster, names ...string) error {
	if err := m.Claim(ctx, c); err != nil {
		return err
	}
	plan, err := m.planRestart(ctx, c, names)
	if err != nil {
		return err
	}
	if err := plan.writeOutdated(ctx); err != nil {
		return err
	}
	if _, err := supervisorOf(c, plan.runner); err != nil {
		return err
	}
	path := journalPath(m.Home, c)
	saveJournal := func() error { return disk.Write(path, service.JSON(plan.journal), 0o600) }
	// A roll that is refused or interrupted before its first turn must leave no journal. Other launches begin at once.
	plan.roll.BeforeStop = saveJournal
	s := newSchedule(ctx, plan.launches, plan.roll, m.Force)
	if len(s.direct) > 0 {
		if err := saveJournal(); err != nil {
			return err
		}
	}
	if err := runSchedules(ctx, s); err != nil {
		warning := unfinishedRestart(m.Home, c)
		if warning != "" {
			m.Report.Say("%s: %s", c.Name, warning)
		}
		return err
	}
	return os.RemoveAll(path)
}

// AbandonRestart forgets a restart that was interrupted. It starts and stops nothing.
func (m *Manager) AbandonRestart(c *cluster.Cluster) error {
	if unfinishedRestart(m.Home, c) == "" {
		m.Report.Say("%s has no unfinished restart", c.Name)
		return nil
	}
	m.Report.Say("%s: its unfinished restart is forgotten. If that left a member stopped, `helio start %[1]s` starts it", c.Name)
	return os.RemoveAll(journalPath(m.Home, c))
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
		switch {
		case !l.process.Running():
			steps = append(steps, "start "+l.Label()+", which is stopped")
		case l.reason == "":
			steps = append(steps, "keep "+l.Label()+", which has restarted")
		case l.isServer:
			labels[l.svc.Site.Name] = l.Label()
			pending = append(pending, l.svc.Site.Name)
		default:
			steps = append(steps, "restart "+l.Label())
		}
	}
	for _, step := range plan.roll.Plan(ctx, pending) {
		format := "restart %s, which %s"
		if step.Verdict != rollout.Restart {
			format = "wait, and then restart %s, which now %s"
		}
		steps = append(steps, fmt.Sprintf(format, labels[step.Server], step.Reason))
	}
	return steps, ctx.Err()
}

func (m *Manager) planRestart(ctx context.Context, c *cluster.Cluster, names []string) (*restartPlan, error) {
	d, err := m.openDescribed(c)
	if err != nil {
		return nil, err
	}
	if !c.Has(cluster.FileAccess) {
		return nil, fmt.Errorf("%s was adopted by a bundle, so restart it with the site's own tools", c.Name)
	}
	chosen, err := d.choose(names)
	if err != nil {
		return nil, err
	}
	j, err := d.resumeJournal(chosen, len(names) > 0)
	if err != nil {
		return nil, err
	}
	launches := d.launchesOf(slices.DeleteFunc(slices.Clone(d.services), func(svc service.Service) bool {
		_, begun := j.PIDs[svc.Site.Name]
		return !begun && !slices.Contains(chosen, svc.Site.Name)
	}))
	if err := inspect(ctx, launches); err != nil {
		return nil, err
	}
	var pending []string
	for _, l := range launches {
		name := l.svc.Site.Name
		_, begun := j.PIDs[name]
		if !begun {
			j.PIDs[name] = l.process.PID
		}
		if l.reason == "" && l.process.Running() && l.process.PID == j.PIDs[name] {
			l.reason = askedFor
		}
		// A server that has restarted and is not ready yet counts as on its way back, as a stopped one does.
		if l.isServer && (l.reason != "" || l.svc.Ready.Run(ctx) != nil) {
			pending = append(pending, name)
		}
	}
	roll := d.newRoll(m.Force)
	return &restartPlan{d, roll, launches, j}, roll.Check(ctx, pending)
}

// choose turns the names of members and hosts into those of members, in the role's order. No name means every server.
func (d *deployment) choose(names []string) (chosen []string, _ error) {
	var members, matched []string
	for _, svc := range d.services {
		site := svc.Site
		members = append(members, site.Name)
		isServer := d.Role == cluster.Meta || d.blueprintOf(svc).Group != nil
		byHost := isServer && (len(names) == 0 || slices.Contains(names, site.Host))
		if byHost {
			matched = append(matched, site.Host)
		}
		if byHost || slices.Contains(names, site.Name) {
			chosen = append(chosen, site.Name)
		}
	}
	if members == nil {
		return nil, d.Unfinished("services")
	}
	for _, name := range names {
		if !slices.Contains(members, name) && !slices.Contains(matched, name) {
			return nil, fmt.Errorf("%s has no member or host %.100q; its members are %s", d.Name, name, strings.Join(members, ", "))
		}
	}
	return chosen, nil
}

// resumeJournal returns the journal of the restart that was interrupted, or a new one.
// It refuses to resume if the user has named other members than that restart had.
func (d *deployment) resumeJournal(chosen []string, named bool) (journal, error) {
	j, err := loadJournal(d.home, d.Cluster)
	if err != nil {
		return j, err
	}
	if j.PIDs == nil {
		return journal{Operator: audit.Operator(), Began: time.Now().UTC(), PIDs: map[string]int{}}, nil
	}
	if named && !slices.Equal(j.members(), slices.Sorted(slices.Values(chosen))) {
		return j, fmt.Errorf("%s: %s", d.Name, unfinishedRestart(d.home, d.Cluster))
	}
	d.report.Say("%s: resuming the restart that %s began at %s; `helio restart %[1]s --abandon` forgets it",
		d.Name, j.Operator, j.Began.Format(time.RFC3339))
	return j, nil
}

// writeOutdated brings the files of the members that restart up to date. If none is outdated, no other host has to answer.
func (p *restartPlan) writeOutdated(ctx context.Context) error {
	var outdated []service.Service
	for _, l := range p.launches {
		if l.process.Fingerprint != l.svc.Fingerprint() {
			outdated = append(outdated, l.svc)
		}
	}
	writer, canWrite := p.runner.(service.Writer)
	if outdated == nil || !canWrite {
		return nil
	}
	if err := writer.Install(ctx, outdated); err != nil {
		return err
	}
	return writeAll(ctx, writer, outdated)
}
