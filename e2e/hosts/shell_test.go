//go:build hosts

package hosts

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"helioscope/e2e/stack"
)

// shell runs programs in one folder, with more variables.
type shell struct {
	dir string
	env []string
}

// withTools puts the unpacked tools first on PATH.
func withTools(env ...string) shell {
	return shell{env: append(env, "XTABLES_LIBDIR="+tools+"/usr/lib/x86_64-linux-gnu/xtables",
		fmt.Sprintf("PATH=%[1]s/usr/bin:%[1]s/usr/sbin:%[1]s/bin:%s", tools, os.Getenv("PATH")),
		fmt.Sprintf("LD_LIBRARY_PATH=%[1]s/libraries:%[1]s/usr/lib/x86_64-linux-gnu/systemd", tools))}
}

func (s shell) command(ctx context.Context, args ...string) *exec.Cmd {
	// env looks the program up on the new PATH.
	command := exec.CommandContext(ctx, "env", args...)
	command.Dir, command.Env = s.dir, append(os.Environ(), s.env...)
	return command
}

// try returns a program's standard output. Its error has the end of all that the program wrote.
func (s shell) try(args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), commandTimeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	command := s.command(ctx, args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); err != nil {
		return stdout.String(), fmt.Errorf("%s: %w\n%s\n%s", strings.Join(args, " "), err, tail(stdout.String()), tail(stderr.String()))
	}
	return stdout.String(), nil
}

func (s shell) run(t *testing.T, args ...string) string {
	t.Helper()
	output, err := s.try(args...)
	check(t, err)
	return output
}

// daemon starts a program, and returns a function that ends it. The test's end does too.
func (s shell) daemon(t *testing.T, args ...string) (pid int, stop func()) {
	var output bytes.Buffer
	ctx, cancel := context.WithCancel(context.Background())
	command := s.command(ctx, args...)
	command.Stdout, command.Stderr, command.WaitDelay = &output, &output, stack.Timeout
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	check(t, command.Start())
	stop = func() {
		cancel()
		_ = command.Wait()
	}
	t.Cleanup(func() {
		stop()
		if t.Failed() {
			t.Logf("%s wrote:\n%s", strings.Join(args, " "), tail(output.String()))
		}
	})
	return command.Process.Pid, stop
}

func tail(text string) string { return text[max(0, len(text)-4000):] }

// watched is a program whose output is read while it runs.
type watched struct {
	lines *bufio.Scanner
	seen  string
	kill  func()
}

func (s shell) watch(t *testing.T, args ...string) *watched {
	ctx, cancel := context.WithTimeout(context.Background(), commandTimeout)
	command := s.command(ctx, args...)
	output, err := command.StdoutPipe()
	check(t, err)
	command.Stderr = command.Stdout
	check(t, command.Start())
	w := &watched{lines: bufio.NewScanner(output), kill: func() {
		cancel()
		_ = command.Wait()
	}}
	t.Cleanup(w.kill)
	return w
}

func (w *watched) awaitLine(t *testing.T, substring string) string {
	t.Helper()
	for w.lines.Scan() {
		w.seen += w.lines.Text() + "\n"
		if strings.Contains(w.lines.Text(), substring) {
			return w.lines.Text()
		}
	}
	t.Fatalf("it ended without writing %q:\n%s", substring, tail(w.seen))
	return ""
}
