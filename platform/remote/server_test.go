package remote

import (
	"bytes"
	"context"
	"crypto"
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/skeema/knownhosts"
	"golang.org/x/crypto/ssh"

	"helioscope/platform/cluster"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// refused holds an error to its kind and to some of its words.
func refused(t *testing.T, err, kind error, words ...string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) {
		t.Fatalf("got %v, want %v", err, kind)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%q lacks %q", err, word)
		}
	}
}

type key struct {
	ssh.Signer
	private crypto.PrivateKey
}

func newKey(t *testing.T) key {
	_, private, err := ed25519.GenerateKey(nil)
	check(t, err)
	signer, err := ssh.NewSignerFromKey(private)
	check(t, err)
	return key{signer, private}
}

func (k key) pem(t *testing.T) string {
	block, err := ssh.MarshalPrivateKey(k.private, "")
	check(t, err)
	return string(pem.EncodeToMemory(block))
}

// newUser makes a home with one key, an ssh_config and no agent.
func newUser(t *testing.T, config string) key {
	withConfig(t, config)
	t.Setenv("SSH_AUTH_SOCK", "")
	k := newKey(t)
	write(t, "id_ed25519", k.pem(t))
	return k
}

func inSSHFolder(name string) string { return filepath.Join(home(), ".ssh", name) }

func write(t *testing.T, name, content string) string {
	check(t, os.WriteFile(inSSHFolder(name), []byte(content), 0o700))
	return inSSHFolder(name)
}

// server is an SSH server on loopback that runs real commands, and can fail in ways that sshd is hard to bring to.
type server struct {
	config      ssh.ServerConfig
	hostKey     key
	address     string
	path        string
	maxSessions atomic.Int32

	connections, sessions atomic.Int32
	// silent drops all that it would send.
	silent atomic.Bool
	mu     sync.Mutex
	open   []net.Conn
}

// newServer takes one key, and is added to known_hosts.
func newServer(t *testing.T, authorized ssh.PublicKey, changes ...func(*server)) *server {
	s := &server{hostKey: newKey(t), path: os.Getenv("PATH")}
	s.maxSessions.Store(10)
	s.config.AddHostKey(s.hostKey)
	s.config.PublicKeyCallback = func(_ ssh.ConnMetadata, offered ssh.PublicKey) (*ssh.Permissions, error) {
		if !bytes.Equal(offered.Marshal(), authorized.Marshal()) {
			return nil, errors.New("wrong key")
		}
		return nil, nil
	}
	for _, change := range changes {
		change(s)
	}
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	check(t, err)
	t.Cleanup(func() { listener.Close(); s.hangUp() })
	s.address = listener.Addr().String()
	known, _ := os.ReadFile(inSSHFolder("known_hosts"))
	write(t, "known_hosts", string(known)+s.knownAs(s.hostKey.PublicKey()))
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			s.connections.Add(1)
			s.mu.Lock()
			s.open = append(s.open, conn)
			s.mu.Unlock()
			go s.serve(t.Context(), mutable{conn, &s.silent})
		}
	}()
	return s
}

func (s *server) knownAs(key ssh.PublicKey) string {
	return knownhosts.Line([]string{s.address}, key) + "\n"
}

func (s *server) login() cluster.Login {
	login, _ := ParseDestination("admin@" + s.address)
	login.ConfigFile = inSSHFolder("config")
	return login
}

func (s *server) hangUp() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, conn := range s.open {
		conn.Close()
	}
}

// hostAt has a pool of its own, which remembers no earlier failure.
func hostAt(t *testing.T, login cluster.Login) *Host {
	pool := new(Pool)
	t.Cleanup(pool.Close)
	return pool.Host(cluster.Host{Name: "h1", Login: login})
}

type mutable struct {
	net.Conn
	silent *atomic.Bool
}

func (c mutable) Write(p []byte) (int, error) {
	if c.silent.Load() {
		return len(p), nil
	}
	return c.Conn.Write(p)
}

func (s *server) serve(ctx context.Context, conn net.Conn) {
	_, channels, requests, err := ssh.NewServerConn(conn, &s.config)
	if err != nil {
		return
	}
	go ssh.DiscardRequests(requests)
	for asked := range channels {
		switch {
		case asked.ChannelType() == "direct-tcpip":
			go forward(ctx, asked)
		case s.sessions.Load() >= s.maxSessions.Load():
			_ = asked.Reject(ssh.ConnectionFailed, "open failed")
		default:
			s.sessions.Add(1)
			go s.session(ctx, asked)
		}
	}
}

func forward(ctx context.Context, asked ssh.NewChannel) {
	var to struct {
		Host string
		Port uint32
		From []byte `ssh:"rest"`
	}
	if ssh.Unmarshal(asked.ExtraData(), &to) != nil || to.Host != "127.0.0.1" {
		_ = asked.Reject(ssh.Prohibited, "open failed")
		return
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(to.Host, strconv.Itoa(int(to.Port))))
	if err != nil {
		_ = asked.Reject(ssh.ConnectionFailed, "Connection refused")
		return
	}
	defer conn.Close()
	channel, requests, err := asked.Accept()
	if err == nil {
		go ssh.DiscardRequests(requests)
		go func() { _, _ = io.Copy(channel, conn); channel.Close() }()
		_, _ = io.Copy(conn, channel)
	}
}

func (s *server) session(ctx context.Context, asked ssh.NewChannel) {
	defer s.sessions.Add(-1)
	channel, requests, err := asked.Accept()
	if err != nil {
		return
	}
	var command *exec.Cmd
	for request := range requests {
		var argument struct{ Text string }
		_ = ssh.Unmarshal(request.Payload, &argument)
		if request.Type == "signal" && command != nil {
			_ = command.Process.Signal(syscall.SIGTERM)
		} else if request.Type == "exec" {
			command = exec.CommandContext(ctx, "sh", "-c", argument.Text)
			command.Env, command.Stdout, command.Stderr = []string{"PATH=" + s.path}, channel, channel.Stderr()
			stdin, _ := command.StdinPipe()
			if command.Start() != nil {
				channel.Close()
				return
			}
			_ = request.Reply(true, nil)
			go func() { _, _ = io.Copy(stdin, channel); stdin.Close() }()
			go func() {
				_ = command.Wait()
				status := struct{ Code uint32 }{uint32(command.ProcessState.ExitCode())}
				_, _ = channel.SendRequest("exit-status", false, ssh.Marshal(status))
				channel.Close()
			}()
		}
	}
}
