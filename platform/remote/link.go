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
	"golang.org/x/sync/semaphore"
)

// failureMemory is how long a failure to connect is returned to further callers, before a new attempt is made.
const failureMemory = 3 * time.Second

// link keeps a connection to one hop, and makes a new one when it is lost.
type link struct {
	pool     *Pool
	to       hop
	sessions *semaphore.Weighted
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

func (a *attempt) expired() bool {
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
	if l.latest == nil || l.latest.expired() {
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

// open opens a channel. If the connection has died unnoticed, as after a reboot, it tries once more on a new one.
// That is safe, as no command has been sent yet.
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
			_, refused := errors.AsType[*ssh.OpenChannelError](r.err)
			if r.err == nil || refused {
				return r.opened, r.err
			}
			conn.drop()
		case <-ctx.Done():
			return none, ctx.Err()
		}
	}
	return none, errLost
}

// dial opens a TCP connection from the host.
func (l *link) dial(ctx context.Context, address string) (net.Conn, error) {
	// A bad address must not pass for a lost connection.
	_, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	if _, err := parsePort(port); err != nil {
		return nil, err
	}
	return open(ctx, l, func(c *connection) (net.Conn, error) { return c.Dial("tcp", address) })
}
