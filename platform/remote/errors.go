package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"syscall"
	"unicode"

	"golang.org/x/crypto/ssh"
)

// A failure wraps one of these when it lies with the host and not with the command.
var (
	// ErrUnreachable is also what ends a call whose connection is lost.
	ErrUnreachable = errors.New("cannot be reached")
	ErrLogin       = errors.New("cannot be logged in to")
	ErrHostKey     = errors.New("is not trusted")
	ErrSudo        = errors.New("does not let helio be root")
)

// IsConnectError tells whether a call failed because its host could not be reached, trusted or logged in to.
func IsConnectError(err error) bool {
	return errors.Is(err, ErrUnreachable) || errors.Is(err, ErrLogin) || errors.Is(err, ErrHostKey)
}

// named puts the host's name before a hostError, and returns any other error as it is.
func (h *Host) named(err error) error {
	failure, ok := errors.AsType[*hostError](err)
	if ok {
		return fmt.Errorf("host %s %w", h.name, failure)
	}
	return err
}

// hostError reads as the rest of a sentence that starts with a host's name.
type hostError struct {
	kind  error
	cause string
}

func hostErrorf(kind error, format string, args ...any) *hostError {
	return &hostError{kind, fmt.Sprintf(format, args...)}
}

func (e *hostError) Error() string { return e.kind.Error() + ": " + e.cause }
func (e *hostError) Unwrap() error { return e.kind }

func viaJump(r *route, err error) error {
	failure, ok := errors.AsType[*hostError](err)
	if ok {
		return hostErrorf(failure.kind, "its jump host %s %v", r.jump.Destination, failure)
	}
	return err
}

func unreachable(ctx context.Context, r *route, err error, proxyStderr string) error {
	const seeThatItIsUp = "See that it is up, that sshd runs there, and that the address and port are right"
	where := r.address()
	if r.jump != nil {
		where += " from the jump host " + r.jump.Destination
	}
	var (
		lookup  *net.DNSError
		refused *ssh.OpenChannelError
		errno   syscall.Errno
	)
	switch {
	case proxyStderr != "":
		return hostErrorf(ErrUnreachable, "its ProxyCommand said %q. Try that command by hand", proxyStderr)
	case errors.As(err, &lookup):
		const notFound = "the name %s was not found (%s). Correct it, or give it a HostName in ssh_config"
		return hostErrorf(ErrUnreachable, notFound, r.host, lookup.Err)
	case ctx.Err() != nil || errors.Is(err, context.DeadlineExceeded):
		return hostErrorf(ErrUnreachable, "no answer at %s within %s. %s", where, r.timeout, seeThatItIsUp)
	case errors.As(err, &refused) && refused.Reason == ssh.Prohibited:
		return hostErrorf(ErrUnreachable, "no tunnel is allowed to %s. Set AllowTcpForwarding to local or yes there", where)
	case errors.As(err, &refused):
		err = tunnelFailure(refused)
	case errors.As(err, &errno):
		err = errno
	case errors.Is(err, io.EOF):
		err = errors.New("the connection was closed before the login")
	}
	return hostErrorf(ErrUnreachable, "%s: %s. %s", where, printable(err.Error()), seeThatItIsUp)
}

var errLost = hostErrorf(ErrUnreachable, "the connection was lost. See that the host is up, and run the command again")

// printable replaces control characters, so that text from a host cannot act on the terminal that shows an error.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' || unicode.IsGraphic(r) {
			return r
		}
		return unicode.ReplacementChar
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}
