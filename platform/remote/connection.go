package remote

import (
	"net"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/ssh"
)

// connection is a client that has logged in.
type connection struct {
	*ssh.Client
	user string
	wire *watchedConn
	lost atomic.Bool
}

func (c *connection) drop() {
	c.lost.Store(true)
	c.wire.Close()
}

// keepAlive drops the connection when the host has been silent for more than maxSilent intervals.
// Any byte counts as an answer, since the real one may queue behind an upload.
func (c *connection) keepAlive(interval time.Duration, maxSilent int) {
	defer c.drop()
	ended := make(chan error, 1)
	go func() { ended <- c.Wait() }()
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for silent := 0; silent <= maxSilent; {
		select {
		case <-ended:
			return
		case <-ticker.C:
		}
		if c.wire.received.Swap(false) {
			silent = 0
			continue
		}
		silent++
		if silent == 1 {
			go func() { _, _, _ = c.SendRequest("keepalive@openssh.com", true, nil) }()
		}
	}
}

// watchedConn notes that bytes have arrived.
type watchedConn struct {
	net.Conn
	received atomic.Bool
}

func (c *watchedConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if n > 0 {
		c.received.Store(true)
	}
	return n, err
}
