package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
	"golang.org/x/crypto/ssh"

	"helioscope/platform/delay"
)

// Command is a script for the host's sh.
type Command struct {
	Script string
	// Args are $1 and on. They stay text whatever they hold, but others on the host can see them: secrets go in Stdin.
	Args []string
	// Root runs it through sudo, unless the login is root's.
	Root           bool
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// ExitError is a command that ran and failed. One that a signal ended has 128 and the signal's number.
type ExitError struct {
	Code int
	// Stderr is the end of what it wrote there, when Command.Stderr was nil.
	Stderr string
}

func (e *ExitError) Error() string {
	if e.Stderr == "" {
		return fmt.Sprintf("exit status %d", e.Code)
	}
	return fmt.Sprintf("exit status %d: %s", e.Code, plain(e.Stderr))
}

// Output runs a command and returns all that it printed, untrimmed.
func (h *Host) Output(ctx context.Context, c Command) (string, error) {
	var out strings.Builder
	c.Stdout = &out
	err := h.Run(ctx, c)
	return out.String(), err
}

// Run runs a command to its end. When ctx ends first, the command is sent SIGTERM.
func (h *Host) Run(ctx context.Context, c Command) error {
	words := []string{"sh", "-c", c.Script, "sh"}
	if c.Root {
		conn, err := h.link.connection(ctx)
		if err != nil {
			return h.named(err)
		}
		words[2] = `export PATH="$PATH:/usr/local/sbin:/usr/sbin:/sbin"; ` + c.Script
		if conn.user != "root" {
			if err := h.checkSudo(ctx, conn.user); err != nil {
				return err
			}
			words = append([]string{"sudo", "-n", "--"}, words...)
		}
	}
	return h.run(ctx, "exec "+shellescape.QuoteCommand(append(words, c.Args...)), c)
}

// checkSudo asks apart from the command, as sudo's exit code could be the command's own.
func (h *Host) checkSudo(ctx context.Context, user string) error {
	if h.link.sudoOK.Load() {
		return nil
	}
	err := h.run(ctx, "sudo -n -- sh -c :", Command{})
	var exit *ExitError
	switch {
	case errors.As(err, &exit) && exit.Code == 127:
		return h.named(faultf(ErrSudo, "sudo is not installed. Install it and allow user %s to use it without a password, or log in as root", user))
	case errors.As(err, &exit):
		return h.named(faultf(ErrSudo, "sudo refused user %s (%s). Put `%s ALL=(ALL) NOPASSWD: ALL` in a file in /etc/sudoers.d there, or log in as root", user, plain(exit.Stderr), user))
	}
	h.link.sudoOK.Store(err == nil)
	return err
}

func (h *Host) run(ctx context.Context, line string, c Command) error {
	var said tail
	if c.Stderr == nil {
		c.Stderr = &said
	}
	err := h.inSession(ctx, c, func(session *ssh.Session) error { return session.Start(line) })
	exit := new(ExitError)
	if errors.As(err, &exit) {
		exit.Stderr = said.String()
	}
	return err
}

// inSession joins a session to c's streams. Nothing is written to them once it has returned.
func (h *Host) inSession(ctx context.Context, c Command, start func(*ssh.Session) error) error {
	select {
	case h.link.sessions <- struct{}{}:
		defer func() { <-h.link.sessions }()
	case <-ctx.Done():
		return ctx.Err()
	}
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
	var exit *ssh.ExitError
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.As(err, &exit):
		return &ExitError{Code: exit.ExitStatus()}
	case err == nil:
		return nil
	}
	return h.named(errLost)
}

// stop does not wait long, as a write to a dead host blocks.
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

// session waits its turn where sshd allows fewer sessions than is usual.
func (h *Host) session(ctx context.Context) (*ssh.Session, error) {
	for refusedAlone := 0; ; {
		session, err := open(ctx, h.link, (*connection).NewSession)
		refused := new(ssh.OpenChannelError)
		if !errors.As(err, &refused) {
			if err == nil {
				h.link.running.Add(1)
			}
			return session, h.named(err)
		}
		if h.link.running.Load() > 0 {
			refusedAlone = 0
		} else if refusedAlone++; refusedAlone == 10 {
			return nil, h.named(faultf(ErrLogin, "sshd opens no session (%s). See MaxSessions in its sshd_config", plain(refused.Message)))
		}
		if !delay.For(ctx, 50*time.Millisecond) {
			return nil, ctx.Err()
		}
	}
}
