//go:build hosts

package hosts

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"helioscope/e2e/stack"
)

// namespace is the path of a network namespace that leads nowhere but where the test connects it.
type namespace string

func newNamespace(t *testing.T) namespace {
	pid, _ := shell{}.daemon(t, "unshare", "--net", "sleep", "infinity")
	await(t, func() error {
		// unshare has made the namespace by the time that it has become sleep.
		program, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", pid))
		return stack.Equal("the program", string(program), "sleep\n")
	})
	n := namespace(fmt.Sprintf("/proc/%d/ns/net", pid))
	n.configure(t, "ip link set lo up")
	return n
}

func (n namespace) within(args ...string) []string {
	return append([]string{"nsenter", "--net=" + string(n)}, args...)
}

func (n namespace) configure(t *testing.T, script string, args ...any) {
	t.Helper()
	withTools().run(t, n.within("sh", "-ec", fmt.Sprintf(script, args...))...)
}

// enter makes sockets in the namespace. The thread stays locked, and so ends with its goroutine.
func (n namespace) enter(open func() error) error {
	result := make(chan error)
	go func() {
		runtime.LockOSThread()
		result <- n.onThisThread(open)
	}()
	return <-result
}

func (n namespace) onThisThread(open func() error) error {
	file, err := os.Open(string(n))
	if err != nil {
		return err
	}
	defer file.Close()
	if err := unix.Setns(int(file.Fd()), unix.CLONE_NEWNET); err != nil {
		return err
	}
	return open()
}

func (n namespace) dial(ctx context.Context, network, address string) (conn net.Conn, err error) {
	err = n.enter(func() (err error) {
		// A name would be looked up, and dialled, on other threads.
		conn, err = new(net.Dialer).DialContext(ctx, network, strings.Replace(address, "localhost:", "127.0.0.1:", 1))
		return err
	})
	return conn, err
}

// call returns "STATUS BODY", or the error's text. A user and password go in the address.
func (n namespace) call(trust *tls.Config, method, address string) string {
	ctx, cancel := context.WithTimeout(context.Background(), stack.Timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return err.Error()
	}
	client := http.Client{Transport: &http.Transport{DialContext: n.dial, TLSClientConfig: trust, DisableKeepAlives: true}}
	response, err := client.Do(request)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return fmt.Sprint(response.StatusCode, " ", string(body))
}
