// Package local runs a cluster as processes on this machine, on loopback, under a supervisord of its own.
package local

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"helioscope/platform/cluster"
	"helioscope/platform/component"
	"helioscope/platform/disk"
	"helioscope/platform/progress"
	"helioscope/platform/service"
)

//go:embed program.conf.tmpl
var programTemplate string

const (
	loopback        = "127.0.0.1"
	servicesDir     = "services"
	fingerprintFile = "started.sha256"
)

// Runner runs one cluster on this machine.
type Runner struct {
	service.LocalFolders
	home string
	// dir holds supervisord's files and one folder for each member.
	dir        string
	cache      component.Cache
	report     *progress.Reporter
	supervisor *supervisor
}

// MemberDir is the folder of a local cluster's member.
func MemberDir(home cluster.Home, clusterName, member string) string {
	return filepath.Join(home.ClusterDir(clusterName), servicesDir, member)
}

// NewRunner returns the runner of a cluster. It starts nothing.
func NewRunner(home cluster.Home, c *cluster.Cluster, report *progress.Reporter) *Runner {
	dir := filepath.Join(home.ClusterDir(c.Name), servicesDir)
	cache := component.Cache{Dir: home.Cache}
	supervisor := newSupervisor(dir, cache.Locate(component.Supervisor).Program)
	return &Runner{home: home.Dir, dir: dir, cache: cache, report: report, supervisor: supervisor}
}

// Place puts every member on this machine.
func (r *Runner) Place(member *cluster.Member) (err error) {
	member.Address = loopback
	member.Host, err = os.Hostname()
	return err
}

// Site implements service.Runner.
func (r *Runner) Site(member cluster.Member) service.Site {
	return service.Site{Member: member, Dir: r.dirOf(member.Name), Bind: loopback, Locate: r.locate}
}

func (r *Runner) dirOf(member string) string { return filepath.Join(r.dir, member) }

func (r *Runner) locate(comp component.Component) component.Location {
	location := r.cache.Locate(comp)
	if comp.Name == component.Helio.Name {
		// Services run a copy, so that they come back after the user has moved or rebuilt the binary.
		location.Program = filepath.Join(r.dir, "helio")
	}
	return location
}

// Install implements service.Writer.
func (r *Runner) Install(ctx context.Context, services []service.Service) error {
	for _, comp := range append([]component.Component{component.Supervisor}, service.ComponentsOf(services)...) {
		if err := r.cache.Install(ctx, comp, r.report); err != nil {
			return err
		}
		from, to := r.cache.Locate(comp).Program, r.locate(comp).Program
		if from == to {
			continue
		}
		content, err := os.ReadFile(from)
		if err != nil {
			return err
		}
		if err := disk.Write(to, content, 0o700); err != nil {
			return err
		}
	}
	return nil
}

// Write implements service.Writer.
func (r *Runner) Write(_ context.Context, svc service.Service) error {
	program := service.Render(programTemplate, struct {
		service.Service
		Marker string
	}{svc, markerVariable})
	own := []service.File{svc.ScriptFile(), {Name: "program.conf", Content: program}}
	return svc.Site.Write(append(own, svc.Files...), svc.Dirs...)
}

// Start implements service.Supervisor.
func (r *Runner) Start(ctx context.Context, svc service.Service) error {
	if err := disk.Write(svc.Site.Path(fingerprintFile), []byte(svc.Fingerprint()), 0o600); err != nil {
		return err
	}
	// The output of a failed start should not be mixed with that of the run before.
	err := os.Rename(svc.Site.Path(service.OutputFile), svc.Site.Path("output.log.previous"))
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return r.supervisor.start(ctx, svc.Site.Name)
}

// Stop implements service.Supervisor.
func (r *Runner) Stop(ctx context.Context, member cluster.Member) error {
	if err := r.supervisor.stop(ctx, member.Name); err != nil {
		return err
	}
	// This ends what supervisord does not know of: Erlang's epmd, and the orphans of a supervisord that was killed.
	return endProcesses(ctx, r.dirOf(member.Name))
}

// Process implements service.Observer.
func (r *Runner) Process(ctx context.Context, member cluster.Member) (service.Process, error) {
	program, err := r.supervisor.program(ctx, member.Name)
	if err != nil {
		return service.Process{}, err
	}
	switch program.State {
	case "", "STOPPED": // A new supervisord calls STOPPED what an earlier one left running.
		return r.orphan(member)
	case "STOPPING":
		return service.Process{}, nil
	}
	fingerprint, _ := os.ReadFile(filepath.Join(r.dirOf(member.Name), fingerprintFile))
	return service.Process{Started: true, PID: program.PID, Fingerprint: string(fingerprint)}, nil
}

// orphan finds a service that has outlived its supervisord. Its fingerprint matches no description, so that
// `helio start` restarts it under a new one.
func (r *Runner) orphan(member cluster.Member) (service.Process, error) {
	pid, err := mainProcess(r.dirOf(member.Name))
	if pid == 0 {
		return service.Process{}, err
	}
	return service.Process{Started: true, PID: pid, Fingerprint: "unsupervised", Unsupervised: true}, nil
}

// Output implements service.Observer.
func (r *Runner) Output(member cluster.Member) string {
	return filepath.Join(r.dirOf(member.Name), service.OutputFile)
}

// LogTail implements service.Supervisor.
func (r *Runner) LogTail(_ context.Context, svc service.Service) string {
	var tails []string
	for _, name := range append([]string{service.OutputFile}, svc.Logs...) {
		tail := disk.Tail(svc.Site.Path(name), 15)
		if tail != "" {
			tails = append(tails, fmt.Sprintf("The end of %s:\n%s", svc.Site.Path(name), tail))
		}
	}
	return cmp.Or(strings.Join(tails, "\n"), "It wrote nothing to "+r.Output(svc.Site.Member))
}

// Shutdown implements service.Supervisor.
func (r *Runner) Shutdown(ctx context.Context) error {
	return endProcesses(ctx, r.dir)
}

// Remove implements service.Supervisor.
func (r *Runner) Remove(context.Context) error {
	return os.RemoveAll(r.dir)
}
