package adopt

import (
	"context"
	"fmt"

	"helioscope/platform/cluster"
	"helioscope/platform/progress"
	"helioscope/platform/service"
	"helioscope/provisioning/runner/systemd"
)

// unmanaged is the runner of a bundle's cluster. It lays members out as the systemd runner does, and touches no host.
type unmanaged struct {
	layout *systemd.Runner
	name   string
}

// NewUnmanagedRunner returns the runner of a cluster that was adopted by a bundle.
func NewUnmanagedRunner(home cluster.Home, c *cluster.Cluster, report *progress.Reporter) service.Runner {
	return unmanaged{systemd.NewRunner(nil, home, c, report), c.Name}
}

func (u unmanaged) Place(member *cluster.Member) error      { return u.layout.Place(member) }
func (u unmanaged) Site(member cluster.Member) service.Site { return u.layout.Site(member) }
func (u unmanaged) Output(member cluster.Member) string     { return "its journal on " + member.Host }

func (unmanaged) PortHolder(context.Context, cluster.Member, int) (string, error) { return "", nil }
func (unmanaged) Install(context.Context, []service.Service) error                { return nil }
func (unmanaged) Write(context.Context, service.Service) error                    { return nil }
func (unmanaged) WriteFiles(context.Context, service.Site, []service.File) error  { return nil }
func (unmanaged) Stop(context.Context, cluster.Member) error                      { return nil }
func (unmanaged) Shutdown(context.Context) error                                  { return nil }
func (unmanaged) Remove(context.Context) error                                    { return nil }

// Process cannot know, and so leaves the verdict to the service's own check.
func (unmanaged) Process(context.Context, cluster.Member) (service.Process, error) {
	return service.Process{Started: true, PID: 1}, nil
}

func (u unmanaged) LogTail(_ context.Context, svc service.Service) string {
	return "See " + u.Output(svc.Site.Member)
}

func (u unmanaged) Start(context.Context, service.Service) error {
	return fmt.Errorf("%s was adopted by a bundle, so the site's own tools start and stop its services", u.name)
}
