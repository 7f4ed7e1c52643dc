// Package systemd runs a cluster's services on hosts that it reaches over SSH: one unit for each member, and one
// account for each kind of service.
package systemd

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"

	"helioscope/platform/cluster"
	"helioscope/platform/disk"
	"helioscope/platform/parallel"
	"helioscope/platform/progress"
	"helioscope/platform/remote"
	"helioscope/platform/service"
)

//go:embed scripts/*.sh
var scripts embed.FS

// Runner runs one cluster on its hosts.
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

// do is output for a step that prints nothing of interest.
func (r *Runner) do(ctx context.Context, host, step string, command remote.Command) error {
	_, err := r.output(ctx, host, step, command)
	return err
}

// output runs one step on a host, and returns what it printed. An error names the host and the step.
func (r *Runner) output(ctx context.Context, host, step string, command remote.Command) (string, error) {
	output, err := r.pool.Host(r.cluster.Host(host)).Output(ctx, command)
	if err != nil && !remote.IsConnectError(err) {
		err = fmt.Errorf("%s: could not %s: %w", host, step, err)
	}
	return output, err
}

// onEach runs a step on several hosts at once, and returns every failure.
func onEach(hosts []cluster.Host, step func(cluster.Host) error) error {
	return parallel.Each(hosts, func(_ int, host cluster.Host) error { return step(host) })
}

// RunScript implements service.Shell.
func (r *Runner) RunScript(ctx context.Context, member cluster.Member, stdout io.Writer, script string, args ...string) error {
	return r.pool.Host(r.cluster.Host(member.Host)).Run(ctx, remote.Command{Script: script, Args: args, Root: true, Stdout: stdout})
}

func (r *Runner) unitOf(member cluster.Member) string {
	if member.Foreign != nil {
		return member.Foreign.Unit
	}
	return r.Unit(member.Name)
}

// PortHolder implements service.Supervisor.
func (r *Runner) PortHolder(ctx context.Context, member cluster.Member, port int) (string, error) {
	holder, err := r.output(ctx, member.Host, fmt.Sprint("look at port ", port), script("port-holder.sh", strconv.Itoa(port)))
	return strings.TrimSpace(holder), err
}

// Start implements service.Supervisor. The service then also starts at boot.
func (r *Runner) Start(ctx context.Context, svc service.Service) error {
	if err := r.prune(ctx, svc.Site, svc.Files); err != nil {
		return err
	}
	return r.control(ctx, "start", svc.Site.Member)
}

// Stop implements service.Supervisor. The service then stays stopped at boot.
func (r *Runner) Stop(ctx context.Context, member cluster.Member) error {
	return r.control(ctx, "stop", member)
}

// control runs start.sh or stop.sh on a member's unit, or foreign.sh for an adopted node.
func (r *Runner) control(ctx context.Context, verb string, member cluster.Member) error {
	if member.Foreign != nil {
		_, err := r.controlForeign(ctx, verb, member)
		return err
	}
	return r.do(ctx, member.Host, verb+" "+member.Name, script(verb+".sh", r.Unit(member.Name)))
}

// Retire implements service.Hosted.
func (r *Runner) Retire(ctx context.Context, member cluster.Member) error {
	site := r.Site(member)
	if err := r.prune(ctx, site, nil); err != nil {
		return err
	}
	return r.do(ctx, member.Host, "remove "+member.Name, script("retire.sh", r.Unit(member.Name), site.Dir))
}

// Process implements service.Observer.
func (r *Runner) Process(ctx context.Context, member cluster.Member) (service.Process, error) {
	if member.Foreign != nil {
		return r.controlForeign(ctx, "find", member)
	}
	command := script("process.sh", r.Unit(member.Name), r.Site(member).Path(startedFile))
	output, err := r.output(ctx, member.Host, "look at "+member.Name, command)
	if err != nil {
		return service.Process{}, err
	}
	facts := readFacts(output)
	state := facts["ActiveState"]
	if state == "inactive" || state == "failed" {
		return service.Process{}, nil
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

// Output implements service.Observer.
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

// LogTail implements service.Supervisor.
func (r *Runner) LogTail(ctx context.Context, svc service.Service) string {
	var tails []string
	add := func(title string, command remote.Command) {
		output, _ := r.output(ctx, svc.Site.Host, "read a log", command)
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

// Shutdown implements service.Supervisor.
func (r *Runner) Shutdown(ctx context.Context) error {
	return onEach(r.cluster.Hosts, func(host cluster.Host) error {
		return r.do(ctx, host.Name, "stop its services", script("stop.sh", r.unitPrefix()+"*.service"))
	})
}

// Remove implements service.Supervisor. The components and the accounts stay, as other clusters may use them.
func (r *Runner) Remove(ctx context.Context) error {
	return onEach(r.cluster.Hosts, func(host cluster.Host) error {
		args := []string{r.unitPrefix(), path.Dir(r.helioPath())}
		for _, disk := range host.Disks {
			args = append(args, r.dirOn(disk))
		}
		for _, member := range r.cluster.Members {
			if member.Host != host.Name {
				continue
			}
			args = append(args, r.dirOn(member.Disk))
			if member.Foreign != nil {
				if err := r.setHook(ctx, member, ""); err != nil {
					return err
				}
			}
		}
		// The folder with the stamp goes last, so that an interrupted removal still shows which home the rest belongs to.
		args = append(args, r.dirOn(""))
		return r.do(ctx, host.Name, "remove its services", script("remove.sh", args...))
	})
}
