package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/delay"
	"helioscope/platform/parallel"
	"helioscope/platform/service"
	"helioscope/provisioning/rollout"
)

const reminderInterval = 30 * time.Second

// The reasons for which a running service restarts.
const (
	changed  = "its configuration has changed"
	askedFor = "that was asked for"
)

// ErrNotBack is matched by the error for a service that was started and does not work.
var ErrNotBack = errors.New("a service has not come back")

type notBack struct{ error }

func (notBack) Is(target error) bool { return target == ErrNotBack }

// launch is one service on its way up. It implements rollout.Server.
type launch struct {
	deployment *deployment
	svc        service.Service
	// supervisor is nil if helio does not start the cluster's services. The launch can then only be inspected.
	supervisor service.Supervisor
	isServer   bool
	// after must be ready before this one starts, and ready is closed when this one is.
	after []*launch
	ready chan struct{}
	// process is what ran when the command began.
	process service.Process
	// reason says why that process has to restart, and is "" if it does not.
	reason string
}

func (d *deployment) launchesOf(services []service.Service) (launches []*launch) {
	supervisor, _ := d.runner.(service.Supervisor)
	for _, svc := range services {
		l := &launch{deployment: d, svc: svc, supervisor: supervisor, isServer: d.blueprintOf(svc).Group != nil, ready: make(chan struct{})}
		for _, earlier := range launches {
			if slices.Contains(svc.After, earlier.svc.Site.Name) {
				l.after = append(l.after, earlier)
			}
		}
		launches = append(launches, l)
	}
	return launches
}

func namesOf(launches []*launch) (names []string) {
	for _, l := range launches {
		names = append(names, l.svc.Site.Name)
	}
	return names
}

// inspect notes the process of each launch, and marks for a restart those that run an older description.
func inspect(ctx context.Context, launches []*launch) error {
	return parallel.Each(launches, func(_ int, l *launch) (err error) {
		l.process, err = l.currentProcess(ctx)
		if l.process.Running() && l.process.Fingerprint != l.svc.Fingerprint() {
			l.reason = changed
		}
		return err
	})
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

func (l *launch) currentProcess(ctx context.Context) (service.Process, error) {
	return processOf(ctx, l.deployment.runner, l.svc.Site.Member)
}

// Label implements rollout.Server.
func (l *launch) Label() string {
	label := l.deployment.Name + "/" + l.svc.Site.Name
	if l.deployment.Has(cluster.OwnHosts) {
		label += " on " + l.svc.Site.Host
	}
	return label
}

func (l *launch) say(text string) { l.deployment.report.Say("%s: %s", l.Label(), text) }

// Restart implements rollout.Server.
func (l *launch) Restart(ctx context.Context, step rollout.Decision) error {
	if l.reason == askedFor && !step.Harmful {
		return l.restart(ctx, "it "+step.Reason)
	}
	return l.restart(ctx, l.reason)
}

// Finish implements rollout.Server. It lets the launches that wait for this one go on.
func (l *launch) Finish(ctx context.Context, lost []string) error {
	if lost != nil {
		return notBack{fmt.Errorf("%s has come back without %s.\n%s\nMend the cause and run the same command again",
			l.Label(), strings.Join(lost, ", "), l.supervisor.LogTail(ctx, l.svc))}
	}
	l.say("up")
	close(l.ready)
	return nil
}

// bringUp is for a launch that is not part of a roll.
func (l *launch) bringUp(ctx context.Context) error {
	if err := awaitAll(ctx, l.after); err != nil {
		return err
	}
	if err := l.converge(ctx); err != nil {
		return err
	}
	return l.Finish(ctx, nil)
}

// converge starts or restarts the service if it needs that, and waits until it is ready.
func (l *launch) converge(ctx context.Context) error {
	// It may have changed while the launch waited for others.
	process, err := l.currentProcess(ctx)
	if err != nil {
		return err
	}
	if !process.Running() || errors.Is(l.svc.Ready.Run(ctx), service.ErrFatal) {
		return l.restart(ctx, "")
	}
	if l.reason != "" || process.Fingerprint != l.svc.Fingerprint() {
		return l.restart(ctx, cmp.Or(l.reason, changed))
	}
	if err := l.prepare(ctx); err != nil {
		return err
	}
	return l.awaitReady(ctx)
}

// restart starts the service afresh, and waits until it is ready. reason is "" for one that is stopped or has failed.
func (l *launch) restart(ctx context.Context, reason string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	starting := ctx
	if reason == "" {
		l.say("starting")
	} else {
		l.say("restarting, as " + reason)
		// An interrupt must not leave stopped what was running.
		starting = context.WithoutCancel(ctx)
	}
	if err := l.stopAndStart(starting); err != nil {
		return err
	}
	return l.awaitReady(ctx)
}

func (l *launch) prepare(ctx context.Context) error {
	d := l.deployment
	prepare := d.blueprintOf(l.svc).Prepare
	if prepare == nil {
		return nil
	}
	d.preparing.Lock()
	defer d.preparing.Unlock()
	if err := prepare(ctx, d.home, d.Cluster); err != nil {
		return fmt.Errorf("%s: %w", l.Label(), err)
	}
	return nil
}

func (l *launch) stopAndStart(ctx context.Context) error {
	if err := l.prepare(ctx); err != nil {
		return err
	}
	member := l.svc.Site.Member
	if err := l.supervisor.Stop(ctx, member); err != nil {
		return err
	}
	for _, port := range slices.Sorted(maps.Values(member.Ports)) {
		holder, err := l.supervisor.PortHolder(ctx, member, port)
		if err != nil {
			return err
		}
		if holder != "" {
			return fmt.Errorf("%s needs port %d, which %s holds; stop that and run the same command again", l.Label(), port, holder)
		}
	}
	return l.supervisor.Start(ctx, l.svc)
}

func (l *launch) awaitReady(ctx context.Context) error {
	interval := 250 * time.Millisecond
	if l.deployment.Has(cluster.SSHAccess) {
		interval = time.Second
	}
	started, reminded := time.Now(), time.Now()
	// Waiting first gives a service with no check the time to fail.
	if !delay.For(ctx, interval) {
		return ctx.Err()
	}
	lastPID := 0
	return delay.Poll(ctx, interval, delay.NoTimeout, func() error {
		notReady := l.svc.Ready.Run(ctx)
		process, err := l.currentProcess(ctx)
		if err != nil {
			return delay.Permanent(err)
		}
		exited := !process.Running() || lastPID != 0 && process.PID != lastPID
		lastPID = process.PID
		switch {
		case exited || errors.Is(notReady, service.ErrFatal):
			return delay.Permanent(l.giveUp(ctx))
		case notReady == nil:
			return nil
		case time.Since(started) > l.svc.StartTimeout:
			err := fmt.Errorf("%s is not ready after %s: %w\n%s\nIt is left running. Run the same command again to wait longer",
				l.Label(), l.svc.StartTimeout, notReady, l.supervisor.LogTail(ctx, l.svc))
			return delay.Permanent(notBack{err})
		case time.Since(reminded) > reminderInterval:
			l.say(fmt.Sprintf("not ready yet after %.0fs", time.Since(started).Seconds()))
			reminded = time.Now()
		}
		return notReady
	})
}

// giveUp stops a service that has failed, which would otherwise be started again and again. It always returns an error.
func (l *launch) giveUp(ctx context.Context) error {
	tail := l.supervisor.LogTail(ctx, l.svc)
	if err := l.supervisor.Stop(ctx, l.svc.Site.Member); err != nil {
		return err
	}
	return notBack{fmt.Errorf("%s failed while starting.\n%s\nMend the cause and run the same command again", l.Label(), tail)}
}
