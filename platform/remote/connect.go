package remote

import (
	"context"
	"io"
	"net"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/sync/semaphore"
)

func (p *Pool) connect(ctx context.Context, to hop) (*connection, error) {
	r, err := resolve(ctx, to, 0)
	if err != nil {
		return nil, hostErrorf(ErrLogin, "%v", err)
	}
	trust, err := readKnownHosts(r)
	if err != nil {
		return nil, hostErrorf(ErrHostKey, "%v", err)
	}
	keys := gatherKeys(ctx, r)
	defer keys.close()

	server := r.address()
	if r.jump != nil {
		server = r.jump.Destination + " " + server
		// Connect to the jump host first, so that it has a timeout of its own and an error names it.
		if _, err := p.link(*r.jump).connection(ctx); err != nil {
			return nil, viaJump(r, err)
		}
	} else if r.proxyCommand != "" {
		// All proxy commands share one limit, as they commonly log in to the same bastion.
		server = "ProxyCommand"
	}
	limit, _ := p.startups.LoadOrStore(server, semaphore.NewWeighted(maxStartups))
	startups := limit.(*semaphore.Weighted)
	if err := startups.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer startups.Release(1)

	ctx, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	var proxyStderr tailBuffer
	conn, err := p.dial(ctx, r, &proxyStderr)
	if IsConnectError(err) {
		return nil, viaJump(r, err)
	}
	if err != nil {
		return nil, unreachable(ctx, r, err, "")
	}
	wire := &watchedConn{Conn: conn}
	stopTimeout := context.AfterFunc(ctx, func() { wire.Close() })
	client, channels, requests, err := ssh.NewClientConn(wire, r.address(), &ssh.ClientConfig{
		User:              r.user,
		Auth:              []ssh.AuthMethod{ssh.PublicKeys(keys.signers...)},
		HostKeyCallback:   trust.check,
		HostKeyAlgorithms: trust.algorithms(),
	})
	timedOut := !stopTimeout()
	if timedOut || err != nil {
		wire.Close()
		if IsConnectError(err) {
			return nil, err
		}
		if ctx.Err() == nil && refusedLogin(err) {
			return nil, hostErrorf(ErrLogin, "%s refused user %s. %s", r.address(), r.user, keys.advice(err))
		}
		return nil, unreachable(ctx, r, err, proxyStderr.String())
	}
	c := &connection{Client: ssh.NewClient(client, channels, requests), user: r.user, wire: wire}
	go c.keepAlive(r.aliveInterval, r.aliveCount)
	return c, nil
}

// refusedLogin goes by the error's text, as the library has no types for these errors.
func refusedLogin(err error) bool {
	return strings.Contains(err.Error(), "unable to authenticate") || tooManyKeys(err) || strings.Contains(err.Error(), "agent: ")
}

func tooManyKeys(err error) bool {
	return strings.Contains(strings.ToLower(err.Error()), "too many authentication failures")
}

func (p *Pool) dial(ctx context.Context, r *route, proxyStderr io.Writer) (net.Conn, error) {
	switch {
	case r.jump != nil:
		conn, err := p.link(*r.jump).dial(ctx, r.address())
		if err != nil {
			return nil, err
		}
		return withDeadlines(conn), nil
	case r.proxyCommand != "":
		return startProxy(r.proxyCommand, proxyStderr)
	}
	return new(net.Dialer).DialContext(ctx, "tcp", r.address())
}
