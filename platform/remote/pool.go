// Package remote runs commands on hosts and opens tunnels through them, over SSH.
// It logs in as ssh would: by ssh_config, the agent and known_hosts. It never asks a question.
package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"sync"

	"golang.org/x/crypto/ssh"
	"golang.org/x/sync/semaphore"

	"helioscope/platform/cluster"
)

// By default sshd takes ten sessions on a connection, and ten connections that have not logged in yet.
const (
	maxSessions = 8
	maxStartups = 8
)

// Pool keeps one connection for each way of logging in. The zero Pool is ready.
type Pool struct {
	// links has a *link for each hop.
	links sync.Map
	// startups has a *semaphore.Weighted for each server, which limits the logins under way there.
	startups sync.Map
}

// Host returns a handle on a host. Nothing connects until it is used.
func (p *Pool) Host(h cluster.Host) *Host {
	return &Host{name: cmp.Or(h.Name, h.Login.Destination), link: p.link(hop{Login: h.Login})}
}

// Close ends every connection. A later call connects anew.
func (p *Pool) Close() {
	for _, l := range p.links.Range {
		l.(*link).close()
	}
}

func (p *Pool) link(to hop) *link {
	l, _ := p.links.LoadOrStore(to, &link{pool: p, to: to, sessions: semaphore.NewWeighted(maxSessions)})
	return l.(*link)
}

// Host is safe for concurrent use. It connects when it must, and again after a connection is lost.
type Host struct {
	name string
	link *link
}

// Connect logs in, unless that is done.
func (h *Host) Connect(ctx context.Context) error {
	_, err := h.link.connection(ctx)
	return h.named(err)
}

// Dial opens a TCP connection from the host to an address, as the host resolves it.
func (h *Host) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := h.link.dial(ctx, address)
	refusal, refused := errors.AsType[*ssh.OpenChannelError](err)
	switch {
	case refused && refusal.Reason == ssh.Prohibited:
		return nil, fmt.Errorf("sshd on %s forbids a tunnel to %s: set AllowTcpForwarding to local or yes there", h.name, address)
	case refused:
		return nil, &net.OpError{Op: "dial", Net: network, Err: fmt.Errorf("%s from %s: %w", address, h.name, tunnelFailure(refusal))}
	case err != nil:
		return nil, h.named(err)
	}
	return withDeadlines(conn), nil
}
