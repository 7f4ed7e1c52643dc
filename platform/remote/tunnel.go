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

// tunnelFailure returns ECONNREFUSED for a closed port, as a local dial would.
func tunnelFailure(refused *ssh.OpenChannelError) error {
	if strings.Contains(strings.ToLower(refused.Message), "connection refused") {
		return syscall.ECONNREFUSED
	}
	return errors.New(printable(refused.Message))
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
