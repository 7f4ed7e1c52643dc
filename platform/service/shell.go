package service

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"strings"

	"helioscope/platform/cluster"
)

// Shell is a Runner that can run a script where a member's folder is.
type Shell interface {
	// RunScript runs a POSIX shell script, with args as $1 and on, as a user who may read the member's folder.
	RunScript(ctx context.Context, member cluster.Member, stdout io.Writer, script string, args ...string) error
}

// LocalShell is the Shell of a runner whose folders are on this machine.
type LocalShell struct{}

// RunScript implements Shell.
func (LocalShell) RunScript(ctx context.Context, _ cluster.Member, stdout io.Writer, script string, args ...string) error {
	var stderr strings.Builder
	command := exec.CommandContext(ctx, "/bin/sh", append([]string{"-c", script, "sh"}, args...)...)
	command.Env = []string{"PATH=/usr/local/bin:/usr/bin:/bin"}
	command.Stdout, command.Stderr = stdout, &stderr
	if err := command.Run(); err != nil {
		return fmt.Errorf("%w: %.500s", err, strings.TrimSpace(stderr.String()))
	}
	return nil
}
