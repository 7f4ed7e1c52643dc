package remote

import (
	"context"
	"errors"
	"io"
	"net"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"golang.org/x/crypto/ssh"
)

func (p *Pool) connect(ctx context.Context, to hop) (*connection, error) {
	r, err := resolve(ctx, to, 0)
	if err != nil {
		return nil, faultf(ErrLogin, "%v", err)
	}
	trust, err := readKnownHosts(r)
	if err != nil {
		return nil, faultf(ErrHostKey, "%v", err)
	}
	keys := gatherKeys(ctx, r)
	defer keys.close()

	server := r.address()
	if r.jump != nil {
		server = r.jump.Destination + " " + server
		// The jump host has its own time to answer, and its own name in an error.
		if _, err := p.link(*r.jump).connection(ctx); err != nil {
			return nil, viaJump(r, err)
		}
	} else if r.proxyCommand != "" {
		// Such commands commonly all log in to one bastion.
		server = "ProxyCommand"
	}
	startups := p.startupsAt(server)
	select {
	case startups <- struct{}{}:
		defer func() { <-startups }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}

	ctx, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	var proxySaid tail
	conn, err := p.reach(ctx, r, &proxySaid)
	f := new(fault)
	if errors.As(err, &f) {
		return nil, viaJump(r, f)
	} else if err != nil {
		return nil, unreachable(ctx, r, err, "")
	}
	wire := &heardConn{Conn: conn}
	inTime := context.AfterFunc(ctx, func() { wire.Close() })
	client, channels, requests, err := ssh.NewClientConn(wire, r.address(), &ssh.ClientConfig{
		User:              r.user,
		Auth:              []ssh.AuthMethod{ssh.PublicKeys(keys.signers...)},
		HostKeyCallback:   trust.check,
		HostKeyAlgorithms: trust.algorithms(),
	})
	if !inTime() || err != nil {
		wire.Close()
		f := new(fault)
		if errors.As(err, &f) {
			return nil, f
		}
		if ctx.Err() == nil && refusedLogin(err) {
			return nil, faultf(ErrLogin, "%s refused user %s. %s", r.address(), r.user, keys.advice(err))
		}
		return nil, unreachable(ctx, r, err, proxySaid.String())
	}
	c := &connection{Client: ssh.NewClient(client, channels, requests), user: r.user, wire: wire}
	go c.keepAlive(r.aliveInterval, r.aliveCount)
	return c, nil
}

// The library has no types for these.
func refusedLogin(err error) bool {
	return strings.Contains(err.Error(), "unable to authenticate") || tooManyKeys(err) || strings.Contains(err.Error(), "agent: ")
}

func tooManyKeys(err error) bool {
	return strings.Contains(strings.ToLower(err.Error()), "too many authentication failures")
}

func (p *Pool) reach(ctx context.Context, r *route, proxySaid io.Writer) (net.Conn, error) {
	switch {
	case r.jump != nil:
		conn, err := p.link(*r.jump).dial(ctx, "tcp", r.address())
		if err != nil {
			return nil, err
		}
		return withDeadlines(conn), nil
	case r.proxyCommand != "":
		return startProxy(r.proxyCommand, proxySaid)
	}
	return new(net.Dialer).DialContext(ctx, "tcp", r.address())
}

func viaJump(r *route, err error) error {
	f := new(fault)
	if errors.As(err, &f) {
		return faultf(f.kind, "its jump host %s %v", r.jump.Destination, f)
	}
	return err
}

func unreachable(ctx context.Context, r *route, err error, proxySaid string) error {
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
	case proxySaid != "":
		return faultf(ErrUnreachable, "its ProxyCommand said %q. Try that command by hand", proxySaid)
	case errors.As(err, &lookup):
		return faultf(ErrUnreachable, "the name %s was not found (%s). Correct it, or give it a HostName in ssh_config", r.host, lookup.Err)
	case ctx.Err() != nil || errors.Is(err, context.DeadlineExceeded):
		return faultf(ErrUnreachable, "no answer at %s within %s. %s", where, r.timeout, seeThatItIsUp)
	case errors.As(err, &refused) && refused.Reason == ssh.Prohibited:
		return faultf(ErrUnreachable, "no tunnel is allowed to %s. Set AllowTcpForwarding to local or yes there", where)
	case errors.As(err, &refused):
		err = tunnelFailure(refused)
	case errors.As(err, &errno):
		err = errno
	case errors.Is(err, io.EOF):
		err = errors.New("the connection was closed before the login")
	}
	return faultf(ErrUnreachable, "%s: %s. %s", where, plain(err.Error()), seeThatItIsUp)
}

// startProxy runs a ProxyCommand, whose input and output are the connection.
func startProxy(command string, stderr io.Writer) (net.Conn, error) {
	ctx, cancel := context.WithCancel(context.Background())
	near, far := net.Pipe()
	proxy := exec.CommandContext(ctx, "sh", "-c", "exec "+command)
	proxy.Stdout, proxy.Stderr, proxy.WaitDelay = far, stderr, time.Second
	proxy.Cancel = func() error { return proxy.Process.Signal(syscall.SIGHUP) }
	stdin, err := proxy.StdinPipe()
	if err == nil {
		err = proxy.Start()
	}
	if err != nil {
		cancel()
		return nil, err
	}
	go func() {
		if _, err := io.Copy(stdin, far); err != nil {
			// The command has gone. What is still sent must not block the sender.
			_, _ = io.Copy(io.Discard, far)
		}
		cancel()
	}()
	go func() {
		_ = proxy.Wait()
		far.Close()
	}()
	return near, nil
}
