package remote

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"helioscope/platform/cluster"
)

// closedPort is on loopback, below the range that the system hands out.
const closedPort = 1

func TestATunnelCarriesHTTPAndTellsWhyItCannot(t *testing.T) {
	h, s := newHost(t, "")
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "page") }))
	defer site.Close()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, site.URL, nil)
	check(t, err)
	response, err := (&http.Transport{DialContext: h.Dial, DisableKeepAlives: true}).RoundTrip(request)
	check(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if string(body) != "page" {
		t.Errorf("got %q, %v", body, err)
	}

	conn, err := h.Dial(t.Context(), "tcp", site.Listener.Addr().String())
	check(t, err)
	defer conn.Close()
	check(t, conn.SetReadDeadline(time.Now()))
	_, err = conn.Read(make([]byte, 1))
	refused(t, err, os.ErrDeadlineExceeded)

	_, err = h.Dial(t.Context(), "tcp", fmt.Sprint("127.0.0.1:", closedPort))
	refused(t, err, syscall.ECONNREFUSED, "from h1")
	_, err = h.Dial(t.Context(), "tcp", "127.0.0.2:80")
	refused(t, err, nil, "h1", "AllowTcpForwarding")
	_, err = h.Dial(t.Context(), "tcp", "127.0.0.1:none")
	refused(t, err, nil, "not a port")
	n := s.connections.Load()
	if n != 1 {
		t.Errorf("%d connections", n)
	}
}

func TestHostsShareTheirJumpHosts(t *testing.T) {
	user := newUser(t, "").PublicKey()
	outer, inner := newServer(t, user), newServer(t, user)
	var pool Pool
	defer pool.Close()
	var hosts []*Host
	for range 12 {
		login := newServer(t, user).login()
		login.Jump = "a@" + outer.address + ",b@" + inner.address
		hosts = append(hosts, pool.Host(cluster.Host{Login: login}))
	}
	var group errgroup.Group
	for _, h := range hosts {
		group.Go(func() error { return h.Run(t.Context(), Command{Script: ":"}) })
	}
	check(t, group.Wait())
	a, b := outer.connections.Load(), inner.connections.Load()
	if a != 1 || b != 1 {
		t.Errorf("the jump hosts had %d and %d connections", a, b)
	}
	outer.hangUp()
	check(t, hosts[0].Run(t.Context(), Command{Script: ":"}))
}

func TestAJumpHostsFaultIsNamedAsItsOwn(t *testing.T) {
	_, s := newHost(t, "")
	login := s.login()
	login.Jump = "a@" + newServer(t, newKey(t).PublicKey()).address
	refused(t, hostAt(t, login).Connect(t.Context()), ErrLogin, "h1", "its jump host 127.0.0.1", "refused user a.")
	login.AcceptNewKey = true
	write(t, "known_hosts", "")
	refused(t, hostAt(t, login).Connect(t.Context()), ErrHostKey, "its jump host", "is not known")
}

func TestAProxyCommandIsTheConnection(t *testing.T) {
	h, s := newHost(t, "ProxyCommand sh -c 'echo no way to %h >&2'")
	refused(t, h.Connect(t.Context()), ErrUnreachable, "h1", "ProxyCommand", "no way to 127.0.0.1")
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("the relay needs bash")
	}
	write(t, "config", "ProxyCommand bash "+write(t, "relay", `exec 3<>"/dev/tcp/$1/$2"; cat <&3 & trap 'kill $!' EXIT; cat >&3`)+" %h %p")
	got, err := hostAt(t, s.login()).Output(t.Context(), Command{Script: "echo through"})
	if got != "through\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestADeadHostIsNamedAndTriedOnceForAllCallers(t *testing.T) {
	h, s := newHost(t, "ConnectTimeout 1")
	s.silent.Store(true)
	var group errgroup.Group
	failures := make([]error, 10)
	for i := range failures {
		group.Go(func() error { failures[i] = h.Connect(t.Context()); return nil })
	}
	check(t, group.Wait())
	for _, err := range failures {
		refused(t, err, ErrUnreachable, "h1", "no answer at "+s.address)
	}
	n := s.connections.Load()
	if n > 1 {
		t.Errorf("%d connections", n)
	}
	closed := s.login()
	closed.Port = closedPort
	err := hostAt(t, closed).Connect(t.Context())
	refused(t, err, ErrUnreachable, "h1", "connection refused", "See that it is up")
	if !IsConnectError(err) {
		t.Errorf("%v is not taken for a failure to connect", err)
	}
}
