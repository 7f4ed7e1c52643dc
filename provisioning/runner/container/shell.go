package container

import (
	"context"
	"io"

	"helioscope/platform/cluster"
	"helioscope/platform/service"
)

// RunScript implements service.Shell. The container that runs helio's commands mounts the members' volumes.
func (r *Runner) RunScript(ctx context.Context, member cluster.Member, stdout io.Writer, script string, args ...string) error {
	return service.LocalShell{}.RunScript(ctx, member, stdout, script, args...)
}
