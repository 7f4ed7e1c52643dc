package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"golang.org/x/crypto/ssh"
)

// Command is a script for the host's sh.
type Command struct {
	Script string
	// Args are $1 and on. The shell never interprets them, but other users of the host can see them, so put secrets in Stdin.
	Args []string
	// Root runs it through sudo, unless the login is root's.
	Root           bool
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// ExitError is a command that ran and failed. If a signal ended it, Code is 128 plus the signal's number.
type ExitError struct {
	Code int
	// Stderr is the end of what it wrote there, when Command.Stderr was nil.
	Stderr string
}

func (e *ExitError) Error() string {
	if e.Stderr == "" {
		return fmt.Sprintf("exit status %d", e.Code)
	}
	return fmt.Sprintf("exit status %d: %s", e.Code, printable(e.Stderr))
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

// checkSudo tries sudo with an empty command first, because sudo's own failure cannot be told from the real command's.
func (h *Host) checkSudo(ctx context.Context, user string) error {
	if h.link.sudoOK.Load() {
		return nil
	}
	err := h.run(ctx, "sudo -n -- sh -c :", Command{})
	exit, failed := errors.AsType[*ExitError](err)
	if !failed {
		h.link.sudoOK.Store(err == nil)
		return err
	}
	if exit.Code == 127 {
		return h.named(hostErrorf(ErrSudo,
			"sudo is not installed. Install it and allow user %s to use it without a password, or log in as root", user))
	}
	return h.named(hostErrorf(ErrSudo,
		"sudo refused user %s (%s). Put `%[1]s ALL=(ALL) NOPASSWD: ALL` in a file in /etc/sudoers.d there, or log in as root",
		user, printable(exit.Stderr)))
}

func (h *Host) run(ctx context.Context, line string, c Command) error {
	var stderr tailBuffer
	if c.Stderr == nil {
		c.Stderr = &stderr
	}
	err := h.inSession(ctx, c, func(session *ssh.Session) error { return session.Start(line) })
	exit, failed := errors.AsType[*ExitError](err)
	if failed {
		exit.Stderr = stderr.String()
	}
	return err
}
