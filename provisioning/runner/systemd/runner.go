// Package systemd runs a cluster's services on hosts that it reaches over SSH: one unit for each member, and one
// account for each kind of service.
package systemd

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"
	"sync"

	"helioscope/platform/cluster"
	"helioscope/platform/disk"
	"helioscope/platform/progress"
	"helioscope/platform/remote"
	"helioscope/platform/service"
)

//go:embed scripts/*.sh
var scripts embed.FS

// Runner implements service.Hosted for one cluster.
type Runner struct {
	Layout
	pool   *remote.Pool
	report *progress.Reporter
}

// NewRunner returns the runner of a cluster. It connects to nothing yet.
func NewRunner(pool *remote.Pool, home cluster.Home, c *cluster.Cluster, report *progress.Reporter) *Runner {
	return &Runner{Layout: NewLayout(home, c), pool: pool, report: report}
}

func script(name string, args ...string) remote.Command {
	content, err := scripts.ReadFile("scripts/" + name)
	if err != nil {
		panic(err)
	}
	return remote.Command{Script: string(content), Args: args, Root: true}
}

// do runs one step on a host. Its error names both.
func (r *Runner) do(ctx context.Context, host, step string, command remote.Command) (string, error) {
	output, err := r.pool.Host(r.cluster.Host(host)).Output(ctx, command)
	if err != nil && !remote.IsConnectError(err) {
		err = fmt.Errorf("%s: could not %s: %w", host, step, err)
	}
	return output, err
}

func (r *Runner) onEachHost(step func(cluster.Host) error) error {
	failures := make([]error, len(r.cluster.Hosts))
	var running sync.WaitGroup
	for i, host := range r.cluster.Hosts {
		running.Go(func() { failures[i] = step(host) })
	}
	running.Wait()
	return errors.Join(failures...)
}

func (r *Runner) unitOf(member cluster.Member) string {
	if member.Foreign != nil {
		return member.Foreign.Unit
	}
	return r.Unit(member.Name)
}

// PortHolder implements service.Runner.
func (r *Runner) PortHolder(ctx context.Context, member cluster.Member, port int) (string, error) {
	holder, err := r.do(ctx, member.Host, fmt.Sprint("look at port ", port), script("port-holder.sh", strconv.Itoa(port)))
	return strings.TrimSpace(holder), err
}

// Start implements service.Runner. The service then also starts at boot.
func (r *Runner) Start(ctx context.Context, svc service.Service) error {
	if err := r.prune(ctx, svc.Site, svc.Files); err != nil {
		return err
	}
	if svc.Site.Foreign != nil {
		_, err := r.controlForeign(ctx, "start", svc.Site.Member)
		return err
	}
	_, err := r.do(ctx, svc.Site.Host, "start "+svc.Site.Name, script("start.sh", r.Unit(svc.Site.Name)))
	return err
}

// Stop implements service.Runner. The service then stays stopped at boot.
func (r *Runner) Stop(ctx context.Context, member cluster.Member) error {
	if member.Foreign != nil {
		_, err := r.controlForeign(ctx, "stop", member)
		return err
	}
	_, err := r.do(ctx, member.Host, "stop "+member.Name, script("stop.sh", r.Unit(member.Name)))
	return err
}

// Retire implements service.Hosted.
func (r *Runner) Retire(ctx context.Context, member cluster.Member) error {
	site := r.Site(member)
	if err := r.prune(ctx, site, nil); err != nil {
		return err
	}
	_, err := r.do(ctx, member.Host, "remove "+member.Name, script("retire.sh", r.Unit(member.Name), site.Dir))
	return err
}

// Process implements service.Runner.
func (r *Runner) Process(ctx context.Context, member cluster.Member) (service.Process, error) {
	if member.Foreign != nil {
		return r.controlForeign(ctx, "find", member)
	}
	output, err := r.do(ctx, member.Host, "look at "+member.Name, script("process.sh", r.Unit(member.Name), r.Site(member).Path(startedFile)))
	facts := readFacts(output)
	state := facts["ActiveState"]
	if err != nil || state == "inactive" || state == "failed" {
		return service.Process{}, err
	}
	pid, _ := strconv.Atoi(facts["MainPID"])
	return service.Process{Started: true, PID: pid, Fingerprint: facts["Fingerprint"]}, nil
}

// readFacts reads lines of NAME=VALUE.
func readFacts(output string) map[string]string {
	facts := map[string]string{}
	for line := range strings.Lines(output) {
		name, value, found := strings.Cut(line, "=")
		if found {
			facts[name] = strings.TrimSpace(value)
		}
	}
	return facts
}

// Output implements service.Runner.
func (r *Runner) Output(member cluster.Member) string {
	file := outputFile(r.Site(member))
	if file != "" {
		return file + " on " + member.Host
	}
	return r.journal(member)
}

func (r *Runner) journal(member cluster.Member) string {
	return fmt.Sprintf("`journalctl -u %s` on %s", r.unitOf(member), member.Host)
}

// LogTail implements service.Runner.
func (r *Runner) LogTail(ctx context.Context, svc service.Service) string {
	var tails []string
	add := func(title string, command remote.Command) {
		output, _ := r.do(ctx, svc.Site.Host, "read a log", command)
		tail := disk.LastLines(output, 15)
		if tail != "" {
			tails = append(tails, fmt.Sprintf("The end of %s:\n%s", title, tail))
		}
	}
	add(r.journal(svc.Site.Member), script("journal.sh", r.unitOf(svc.Site.Member)))
	logs := svc.Logs
	file := outputFile(svc.Site)
	if file != "" {
		logs = append([]string{file}, logs...)
	}
	for _, name := range logs {
		add(svc.Site.Path(name), script("tail.sh", svc.Site.User, svc.Site.Path(name)))
	}
	return cmp.Or(strings.Join(tails, "\n"), "It wrote nothing to "+r.Output(svc.Site.Member))
}

// Shutdown implements service.Runner.
func (r *Runner) Shutdown(ctx context.Context) error {
	return r.onEachHost(func(host cluster.Host) error {
		_, err := r.do(ctx, host.Name, "stop its services", script("stop.sh", r.unitPrefix()+"*.service"))
		return err
	})
}

// Remove implements service.Runner. The parts and the accounts stay, as other clusters may use them.
func (r *Runner) Remove(ctx context.Context) error {
	return r.onEachHost(func(host cluster.Host) error {
		dirs := []string{path.Dir(r.helioPath())}
		for _, disk := range host.Disks {
			dirs = append(dirs, r.dirOn(disk))
		}
		for _, member := range r.cluster.Members {
			if member.Host != host.Name {
				continue
			}
			dirs = append(dirs, r.dirOn(member.Disk))
			if member.Foreign != nil {
				if err := r.setHook(ctx, member, ""); err != nil {
					return err
				}
			}
		}
		// The last has the stamp, which says whose all this is.
		_, err := r.do(ctx, host.Name, "remove its services", script("remove.sh", append([]string{r.unitPrefix()}, append(dirs, r.dirOn(""))...)...))
		return err
	})
}
