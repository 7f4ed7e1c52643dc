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

// LocalFolders has the methods that are the same for every runner whose members' folders are on this machine.
type LocalFolders struct{}

// WriteFiles implements that method of Writer.
func (LocalFolders) WriteFiles(_ context.Context, site Site, files []File) error {
	return site.Write(files)
}

// RunScript implements Shell.
func (LocalFolders) RunScript(ctx context.Context, _ cluster.Member, stdout io.Writer, script string, args ...string) error {
	var stderr strings.Builder
	command := exec.CommandContext(ctx, "/bin/sh", append([]string{"-c", script, "sh"}, args...)...)
	command.Env = []string{"PATH=/usr/local/bin:/usr/bin:/bin"}
	command.Stdout, command.Stderr = stdout, &stderr
	if err := command.Run(); err != nil {
		return fmt.Errorf("%w: %.500s", err, strings.TrimSpace(stderr.String()))
	}
	return nil
}
