package remote

import (
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/ssh"
)

// failureMemory is how long a failure to connect answers for further calls.
const failureMemory = 3 * time.Second

// link is the connection to one hop, through all its losses.
type link struct {
	pool     *Pool
	to       hop
	sessions chan struct{}
	running  atomic.Int32
	sudoOK   atomic.Bool

	mu     sync.Mutex
	latest *attempt
}

// attempt is one try to connect. Callers share it, so it does not end with the first one's context.
type attempt struct {
	cancel context.CancelFunc
	done   chan struct{}
	conn   *connection
	err    error
	ended  time.Time
}

func (a *attempt) spent() bool {
	select {
	case <-a.done:
	default:
		return false
	}
	if a.err != nil {
		return time.Since(a.ended) > failureMemory
	}
	return a.conn.lost.Load()
}

func (l *link) connection(ctx context.Context) (*connection, error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	l.mu.Lock()
	if l.latest == nil || l.latest.spent() {
		own, cancel := context.WithCancel(context.Background())
		a := &attempt{cancel: cancel, done: make(chan struct{})}
		l.latest = a
		go func() {
			defer close(a.done)
			a.conn, a.err = l.pool.connect(own, l.to)
			a.ended = time.Now()
			if a.err == nil {
				context.AfterFunc(own, a.conn.drop)
			}
		}()
	}
	a := l.latest
	l.mu.Unlock()
	select {
	case <-a.done:
		return a.conn, a.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l *link) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.latest != nil {
		l.latest.cancel()
		l.latest = nil
	}
}

// open opens a channel. A connection may have died unnoticed, as by a reboot. Nothing has run by then, so it tries a new one.
func open[T io.Closer](ctx context.Context, l *link, channel func(*connection) (T, error)) (none T, err error) {
	type result struct {
		opened T
		err    error
	}
	for range 2 {
		conn, err := l.connection(ctx)
		if err != nil {
			return none, err
		}
		results := make(chan result)
		go func() {
			opened, err := channel(conn)
			select {
			case results <- result{opened, err}:
			case <-ctx.Done():
				if err == nil {
					opened.Close()
				}
			}
		}()
		select {
		case r := <-results:
			refused := new(ssh.OpenChannelError)
			if r.err == nil || errors.As(r.err, &refused) {
				return r.opened, r.err
			}
			conn.drop()
		case <-ctx.Done():
			return none, ctx.Err()
		}
	}
	return none, errLost
}

var errLost = faultf(ErrUnreachable, "the connection was lost. See that the host is up, and run the command again")

func (l *link) dial(ctx context.Context, network, address string) (net.Conn, error) {
	// A bad address must not pass for a lost connection.
	if network != "unix" {
		_, port, err := net.SplitHostPort(address)
		if err == nil {
			_, err = parsePort(port)
		}
		if err != nil {
			return nil, err
		}
		network = "tcp"
	}
	return open(ctx, l, func(c *connection) (net.Conn, error) { return c.Dial(network, address) })
}

// connection is a client that has logged in.
type connection struct {
	*ssh.Client
	user string
	wire *heardConn
	lost atomic.Bool
}

func (c *connection) drop() {
	c.lost.Store(true)
	c.wire.Close()
}

// keepAlive drops the connection when the host has been silent for so many intervals.
// Any byte counts as an answer, since the real one may queue behind an upload.
func (c *connection) keepAlive(interval time.Duration, patience int) {
	defer c.drop()
	ended := make(chan error, 1)
	go func() { ended <- c.Wait() }()
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for silent := 0; silent <= patience; {
		select {
		case <-ended:
			return
		case <-ticker.C:
		}
		if c.wire.heard.Swap(false) {
			silent = 0
			continue
		}
		silent++
		if silent == 1 {
			go func() { _, _, _ = c.SendRequest("keepalive@openssh.com", true, nil) }()
		}
	}
}

type heardConn struct {
	net.Conn
	heard atomic.Bool
}

func (c *heardConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if n > 0 {
		c.heard.Store(true)
	}
	return n, err
}
