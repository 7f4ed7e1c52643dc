package remote

import (
	"context"
	"errors"
	"time"

	"golang.org/x/crypto/ssh"

	"helioscope/platform/delay"
)

// inSession joins a session to c's streams. Nothing is written to them once it has returned.
func (h *Host) inSession(ctx context.Context, c Command, start func(*ssh.Session) error) error {
	if err := h.link.sessions.Acquire(ctx, 1); err != nil {
		return err
	}
	defer h.link.sessions.Release(1)
	session, err := h.session(ctx)
	if err != nil {
		return err
	}
	defer h.link.running.Add(-1)
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	streams := &streams{fail: fail}
	defer streams.shut()
	session.Stdout, session.Stderr = streams.writer(c.Stdout), streams.writer(c.Stderr)
	stdin, err := session.StdinPipe()
	if err != nil {
		return err
	}

	ended := make(chan error, 1)
	go func() {
		defer session.Close()
		err := start(session)
		if err == nil {
			go streams.feed(stdin, c.Stdin)
			err = session.Wait()
		}
		ended <- err
	}()
	select {
	case err = <-ended:
	case <-ctx.Done():
		stop(session)
	}
	exit, failed := errors.AsType[*ssh.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case failed:
		return &ExitError{Code: exit.ExitStatus()}
	case err == nil:
		return nil
	}
	return h.named(errLost)
}

// stop sends SIGTERM and closes the session. It waits only a second for that, because a write to a dead host blocks.
func stop(session *ssh.Session) {
	sent := make(chan struct{})
	go func() {
		defer close(sent)
		_ = session.Signal(ssh.SIGTERM)
		session.Close()
	}()
	select {
	case <-sent:
	case <-time.After(time.Second):
	}
}

// session opens a session. If sshd refuses, it waits for one of our other sessions to end, as MaxSessions may be lower than
// is usual. It gives up only after several refusals with no other session running.
func (h *Host) session(ctx context.Context) (session *ssh.Session, err error) {
	const maxIdleRefusals = 10
	idleRefusals := 0
	err = delay.Poll(ctx, 50*time.Millisecond, delay.NoTimeout, func() error {
		session, err = open(ctx, h.link, (*connection).NewSession)
		refusal, refused := errors.AsType[*ssh.OpenChannelError](err)
		switch {
		case err == nil:
			h.link.running.Add(1)
			return nil
		case !refused:
			return delay.Permanent(err)
		case h.link.running.Load() > 0:
			idleRefusals = 0
			return err
		}
		idleRefusals++
		if idleRefusals < maxIdleRefusals {
			return err
		}
		const noSession = "sshd opens no session (%s). See MaxSessions in its sshd_config"
		return delay.Permanent(hostErrorf(ErrLogin, noSession, printable(refusal.Message)))
	})
	return session, h.named(err)
}
