package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/delay"
	"helioscope/platform/service"
)

const (
	readyPollInterval = 250 * time.Millisecond
	reminderInterval  = 30 * time.Second
)

// launch is one service on its way up.
type launch struct {
	label  string
	svc    service.Service
	runner service.Runner
	// preparation is the blueprint's Prepare, or nil.
	preparation func(context.Context) error
	after       []*launch
	ready       chan struct{}
	// process is what ran when the command began, and why is the reason to restart that, if there is one.
	process service.Process
	why     string
	// rolled says that a roll brings it up.
	rolled bool
}

func (m *Manager) launchesOf(c *cluster.Cluster, runner service.Runner, services []service.Service) ([]*launch, error) {
	s, err := m.Settings(c)
	if err != nil {
		return nil, err
	}
	blueprints := m.Roles[c.Role](c, s)
	var launches []*launch
	// Members prepare what they share, so they take turns.
	var preparing sync.Mutex
	for _, svc := range services {
		l := &launch{label: c.Name + "/" + svc.Site.Name, svc: svc, runner: runner, ready: make(chan struct{})}
		if c.Remote() {
			l.label += " on " + svc.Site.Host
		}
		prepare := blueprints[slices.IndexFunc(blueprints, func(b Blueprint) bool { return b.Name == svc.Site.Name })].Prepare
		if prepare != nil {
			l.preparation = func(ctx context.Context) error {
				preparing.Lock()
				defer preparing.Unlock()
				return prepare(ctx, m.Home, c)
			}
		}
		for _, earlier := range launches {
			if slices.Contains(svc.After, earlier.svc.Site.Name) {
				l.after = append(l.after, earlier)
			}
		}
		launches = append(launches, l)
	}
	return launches, nil
}

func awaitAll(ctx context.Context, launches []*launch) error {
	for _, l := range launches {
		select {
		case <-l.ready:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (m *Manager) bringUp(ctx context.Context, l *launch) error {
	if err := awaitAll(ctx, l.after); err != nil {
		return err
	}
	process, err := l.runner.Process(ctx, l.svc.Site.Member)
	if err != nil {
		return err
	}
	switch failed := process.PID == 0 || errors.Is(l.svc.Ready.Run(ctx), service.ErrHopeless); {
	case failed:
		l.why = ""
		err = m.restart(ctx, l)
	case l.why != "" || process.Fingerprint != l.svc.Fingerprint():
		l.why = cmp.Or(l.why, changed)
		err = m.restart(ctx, l)
	default:
		if err := l.prepare(ctx); err != nil {
			return err
		}
		err = m.awaitReady(ctx, l)
	}
	if err == nil {
		m.markUp(l)
	}
	return err
}

func (m *Manager) markUp(l *launch) {
	m.Report.Say("%s: up", l.label)
	close(l.ready)
}

// restart starts a service afresh, and waits until it is ready.
func (m *Manager) restart(ctx context.Context, l *launch) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	starting := ctx
	if l.why == "" {
		m.Report.Say("%s: starting", l.label)
	} else {
		m.Report.Say("%s: restarting, as %s", l.label, l.why)
		// An interrupt must not leave stopped what was running.
		starting = context.WithoutCancel(ctx)
	}
	if err := l.startAfresh(starting); err != nil {
		return err
	}
	return m.awaitReady(ctx, l)
}

func (l *launch) prepare(ctx context.Context) error {
	if l.preparation == nil {
		return nil
	}
	if err := l.preparation(ctx); err != nil {
		return fmt.Errorf("%s: %w", l.label, err)
	}
	return nil
}

func (l *launch) startAfresh(ctx context.Context) error {
	if err := l.prepare(ctx); err != nil {
		return err
	}
	if err := l.runner.Stop(ctx, l.svc.Site.Member); err != nil {
		return err
	}
	for _, port := range slices.Sorted(maps.Values(l.svc.Site.Ports)) {
		holder, err := l.runner.PortHolder(ctx, l.svc.Site.Member, port)
		if err != nil {
			return err
		} else if holder != "" {
			return fmt.Errorf("%s needs port %d, which %s holds; stop that and run the same command again", l.label, port, holder)
		}
	}
	return l.runner.Start(ctx, l.svc)
}

func (m *Manager) awaitReady(ctx context.Context, l *launch) error {
	started := time.Now()
	reminded, pid := started, 0
	interval := readyPollInterval
	_, overSSH := l.runner.(service.Hosted)
	if overSSH {
		interval = time.Second
	}
	for {
		// Waiting first also gives a service with no check the time to fail.
		if !delay.For(ctx, interval) {
			return ctx.Err()
		}
		notReady := l.svc.Ready.Run(ctx)
		process, err := l.runner.Process(ctx, l.svc.Site.Member)
		if err != nil {
			return err
		}
		current := process.PID
		switch {
		case current == 0 || pid != 0 && current != pid || errors.Is(notReady, service.ErrHopeless):
			tail := l.runner.LogTail(ctx, l.svc)
			// Left alone it would be started again and again.
			if err := l.runner.Stop(ctx, l.svc.Site.Member); err != nil {
				return err
			}
			return notBack{fmt.Errorf("%s failed while starting.\n%s\nMend the cause and run the same command again", l.label, tail)}
		case notReady == nil:
			return nil
		case time.Since(started) > l.svc.StartTimeout:
			return notBack{fmt.Errorf("%s is not ready after %s: %w\n%s\nIt is left running. Run the same command again to wait longer",
				l.label, l.svc.StartTimeout, notReady, l.runner.LogTail(ctx, l.svc))}
		case time.Since(reminded) > reminderInterval:
			m.Report.Say("%s: not ready yet after %.0fs", l.label, time.Since(started).Seconds())
			reminded = time.Now()
		}
		pid = current
	}
}
