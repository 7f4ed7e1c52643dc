package systemd

import (
	"context"
	"io"

	"helioscope/platform/cluster"
	"helioscope/platform/remote"
)

// RunScript implements service.Shell.
func (r *Runner) RunScript(ctx context.Context, member cluster.Member, stdout io.Writer, script string, args ...string) error {
	return r.pool.Host(r.cluster.Host(member.Host)).Run(ctx, remote.Command{Script: script, Args: args, Root: true, Stdout: stdout})
}
