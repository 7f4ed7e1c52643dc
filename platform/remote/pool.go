// Package remote runs commands on hosts and opens tunnels through them, over SSH.
// It logs in as ssh would: by ssh_config, the agent and known_hosts. It never asks a question.
package remote

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"

	"golang.org/x/crypto/ssh"

	"helioscope/platform/cluster"
)

// What a failure wraps when the fault is not the command's.
var (
	// ErrUnreachable is also what ends a call whose connection is lost.
	ErrUnreachable = errors.New("cannot be reached")
	ErrLogin       = errors.New("cannot be logged in to")
	ErrHostKey     = errors.New("is not trusted")
	ErrSudo        = errors.New("does not let helio be root")
)

// By default sshd takes ten sessions on a connection, and ten connections that have not logged in yet.
const (
	maxSessions = 8
	maxStartups = 8
)

// Pool keeps one connection for each way of logging in. The zero Pool is ready.
type Pool struct {
	mu       sync.Mutex
	links    map[hop]*link
	startups map[string]chan struct{}
}

// Host gives the way to a host. Nothing connects until it is used.
func (p *Pool) Host(h cluster.Host) *Host {
	name := h.Name
	if name == "" {
		name = h.Login.Destination
	}
	return &Host{name: name, link: p.link(hop{Login: h.Login})}
}

// Close ends every connection. A later call connects anew.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, l := range p.links {
		l.close()
	}
}

func (p *Pool) link(to hop) *link {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.links == nil {
		p.links = map[hop]*link{}
	}
	if p.links[to] == nil {
		p.links[to] = &link{pool: p, to: to, sessions: make(chan struct{}, maxSessions)}
	}
	return p.links[to]
}

// startupsAt limits the logins under way at one server.
func (p *Pool) startupsAt(server string) chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.startups == nil {
		p.startups = map[string]chan struct{}{}
	}
	if p.startups[server] == nil {
		p.startups[server] = make(chan struct{}, maxStartups)
	}
	return p.startups[server]
}

// Host is safe for concurrent use. It connects when it must, and again after a connection is lost.
type Host struct {
	name string
	link *link
}

// Name is the host's name in messages.
func (h *Host) Name() string { return h.name }

// Connect logs in, unless that is done.
func (h *Host) Connect(ctx context.Context) error {
	_, err := h.link.connection(ctx)
	return h.named(err)
}

// Dial opens a connection from the host to an address, as the host resolves it.
func (h *Host) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := h.link.dial(ctx, network, address)
	var refused *ssh.OpenChannelError
	switch {
	case errors.As(err, &refused) && refused.Reason == ssh.Prohibited:
		return nil, fmt.Errorf("sshd on %s forbids a tunnel to %s: set AllowTcpForwarding to local or yes there", h.name, address)
	case errors.As(err, &refused):
		return nil, &net.OpError{Op: "dial", Net: network, Err: fmt.Errorf("%s from %s: %w", address, h.name, tunnelFailure(refused))}
	case err != nil:
		return nil, h.named(err)
	}
	return withDeadlines(conn), nil
}

// named puts the host's name before a fault of the connection.
func (h *Host) named(err error) error {
	var f *fault
	if errors.As(err, &f) {
		return fmt.Errorf("host %s %w", h.name, f)
	}
	return err
}

// fault reads as the rest of a sentence that starts with a host's name.
type fault struct {
	kind  error
	cause string
}

func faultf(kind error, format string, args ...any) *fault {
	return &fault{kind, fmt.Sprintf(format, args...)}
}

func (f *fault) Error() string { return f.kind.Error() + ": " + f.cause }
func (f *fault) Unwrap() error { return f.kind }
