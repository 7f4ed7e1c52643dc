package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/sync/errgroup"
	"pgregory.net/rapid"
)

func newHost(t *testing.T, config string, changes ...func(*server)) (*Host, *server) {
	s := newServer(t, newUser(t, config).PublicKey(), changes...)
	return hostAt(t, s.login()), s
}

func TestArgumentsStayText(t *testing.T) {
	h, _ := newHost(t, "")
	word := rapid.StringOf(rapid.RuneFrom([]rune("a- \t\n'\"\\$`;&|*?~#!(){}é")))
	rapid.Check(t, func(r *rapid.T) {
		args := rapid.SliceOfN(word, 1, 4).Draw(r, "args")
		got, err := h.Output(t.Context(), Command{Script: `printf '%s\0' "$@"`, Args: args})
		want := strings.Join(args, "\x00") + "\x00"
		if got != want || err != nil {
			r.Fatalf("got %q, %v; want %q", got, err, want)
		}
	})
}

func TestAFailureHasItsCodeAndTheEndOfItsErrors(t *testing.T) {
	h, _ := newHost(t, "")
	err := h.Run(t.Context(), Command{Script: "cat >&2; exit 7", Stdin: strings.NewReader(strings.Repeat("x", 1<<20) + "\x1b[2Jlast\n")})
	var exit *ExitError
	if !errors.As(err, &exit) || exit.Code != 7 || len(exit.Stderr) > tailSize ||
		!strings.HasSuffix(err.Error(), "x\ufffd[2Jlast") || IsConnectError(err) {
		t.Errorf("got %.100q", err)
	}
}

func TestACommandMayLeaveItsInputUnread(t *testing.T) {
	h, _ := newHost(t, "")
	check(t, h.Run(t.Context(), Command{Script: ":", Stdin: strings.NewReader(strings.Repeat("x", 8<<20))}))
}

func TestABrokenStreamEndsTheCommand(t *testing.T) {
	h, _ := newHost(t, "")
	broken := errors.New("broken")
	cutOff := io.MultiReader(strings.NewReader("part"), iotest.ErrReader(broken))
	refused(t, h.Run(t.Context(), Command{Script: "exec cat", Stdin: cutOff}), broken)
	refused(t, h.Run(t.Context(), Command{Script: "exec yes", Stdout: onOutput(func() error { return broken })}), broken)
}

func onOutput(do func() error) io.Writer {
	return writerFunc(func(p []byte) (int, error) { return len(p), do() })
}

func TestTheEndOfTheContextSignalsTheCommand(t *testing.T) {
	h, _ := newHost(t, "")
	pipe := t.TempDir() + "/pipe"
	check(t, h.Run(t.Context(), Command{Script: `mkfifo "$1"`, Args: []string{pipe}}))
	ctx, cancel := context.WithCancel(t.Context())
	script := `trap 'echo signalled >"$1"; exit' TERM; echo ready; while sleep 0.05; do :; done`
	cancelling := onOutput(func() error { cancel(); return nil })
	refused(t, h.Run(ctx, Command{Script: script, Args: []string{pipe}, Stdout: cancelling}), context.Canceled)
	said, err := h.Output(t.Context(), Command{Script: `timeout 60 cat "$1"`, Args: []string{pipe}})
	if said != "signalled\n" {
		t.Errorf("got %q, %v", said, err)
	}
}

func TestManyCallersShareOneConnectionAndItsSessions(t *testing.T) {
	for _, allowed := range []int32{10, 1} {
		h, s := newHost(t, "")
		s.maxSessions.Store(allowed)
		var group errgroup.Group
		for i := range 30 {
			group.Go(func() error {
				got, err := h.Output(t.Context(), Command{Script: "cat", Stdin: strings.NewReader(fmt.Sprint(i))})
				if got != fmt.Sprint(i) {
					return errors.Join(fmt.Errorf("caller %d got %q", i, got), err)
				}
				return err
			})
		}
		check(t, group.Wait())
		n := s.connections.Load()
		if n != 1 {
			t.Errorf("%d connections", n)
		}
		s.maxSessions.Store(0)
		refused(t, h.Run(t.Context(), Command{Script: ":"}), ErrLogin, "h1", "MaxSessions")
	}
}

func TestALostConnectionEndsItsCommandAndIsMadeAgain(t *testing.T) {
	h, s := newHost(t, "")
	hangUp := onOutput(func() error { s.hangUp(); return nil })
	refused(t, h.Run(t.Context(), Command{Script: "echo; exec sleep 600", Stdout: hangUp}), ErrUnreachable, "h1", "connection was lost")
	check(t, h.Run(t.Context(), Command{Script: ":"}))
	s.hangUp()
	check(t, h.Run(t.Context(), Command{Script: ":"}))
	n := s.connections.Load()
	if n != 3 {
		t.Errorf("%d connections", n)
	}
}

func TestAHostThatFallsSilentEndsItsCommand(t *testing.T) {
	h, s := newHost(t, "ServerAliveInterval 1\nServerAliveCountMax 1")
	silence := onOutput(func() error { s.silent.Store(true); return nil })
	refused(t, h.Run(t.Context(), Command{Script: "echo; exec sleep 600", Stdout: silence}), ErrUnreachable, "h1")
}

func TestRootGoesThroughSudoUnlessTheLoginIsRoot(t *testing.T) {
	sh, err := exec.LookPath("sh")
	check(t, err)
	bin := t.TempDir()
	check(t, os.Symlink(sh, bin+"/sh"))
	h, s := newHost(t, "", func(s *server) { s.path = bin })
	asRoot := Command{Script: `echo "$SUDO_USER $1 ${PATH##*:}"`, Args: []string{"a b"}, Root: true}
	says := func(h *Host, want string) {
		t.Helper()
		got, err := h.Output(t.Context(), asRoot)
		if got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}

	root := s.login()
	root.User = "root"
	says(hostAt(t, root), " a b /sbin\n")
	refused(t, h.Run(t.Context(), asRoot), ErrSudo, "h1", "sudo is not installed")
	check(t, os.WriteFile(bin+"/sudo", []byte("#!/bin/sh\necho 'sudo: a password is required' >&2; exit 1"), 0o700))
	refused(t, h.Run(t.Context(), asRoot), ErrSudo, "h1", "a password is required", "admin ALL=(ALL) NOPASSWD")
	check(t, os.WriteFile(bin+"/sudo", []byte("#!/bin/sh\nshift 2; SUDO_USER=admin exec \"$@\""), 0o700))
	says(h, "admin a b /sbin\n")
	if err := h.Run(t.Context(), Command{Script: "exit 1", Root: true}); err == nil || errors.Is(err, ErrSudo) {
		t.Errorf("the command's own failure became %v", err)
	}
}
