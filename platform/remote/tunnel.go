package remote

import (
	"errors"
	"io"
	"net"
	"strings"
	"syscall"

	"golang.org/x/crypto/ssh"
)

// withDeadlines gives a stream the deadlines that TLS and AMQP clients set, and a Close that ends a Read at once.
func withDeadlines(stream io.ReadWriteCloser) net.Conn {
	near, far := net.Pipe()
	go func() {
		_, _ = io.Copy(far, stream)
		far.Close()
	}()
	go func() {
		_, _ = io.Copy(stream, far)
		stream.Close()
	}()
	return near
}

// tunnelFailure lets callers tell a closed port as they would on their own machine.
func tunnelFailure(refused *ssh.OpenChannelError) error {
	if strings.Contains(strings.ToLower(refused.Message), "connection refused") {
		return syscall.ECONNREFUSED
	}
	return errors.New(plain(refused.Message))
}
