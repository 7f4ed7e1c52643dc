// Package container runs each service as the one foreground process of a container. The runner only writes each
// service's folder, which is a volume: starting and stopping are the container engine's.
package container

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/component"
	"helioscope/platform/disk"
	"helioscope/platform/progress"
	"helioscope/platform/service"
)

//go:embed entrypoint.sh
var entrypoint []byte

const (
	// Root has the folder of each container, under its name in docker-compose.yml.
	Root = "/srv/helio"
	// Program is where the image has helio.
	Program = "/usr/local/bin/helio"

	fingerprintFile = "described.sha256"
	checkFile       = "ready.json"
)

var errEngines = errors.New("its services are containers; use `docker compose up`, `stop` or `down`")

// Runner implements service.Runner for one cluster.
type Runner struct {
	cluster *cluster.Cluster
	cache   component.Cache
	report  *progress.Reporter
}

// NewRunner returns the runner of a cluster.
func NewRunner(home cluster.Home, c *cluster.Cluster, report *progress.Reporter) service.Runner {
	return &Runner{cluster: c, cache: component.Cache{Dir: home.Cache}, report: report}
}

// Name is a member's service in docker-compose.yml, and so its host name and the name of its folder.
func Name(c *cluster.Cluster, member string) string {
	if c.Role == cluster.Meta {
		return member
	}
	return c.Name + "-" + member
}

// Place gives all members one host in logs and metrics, as their containers share a machine.
func (r *Runner) Place(member *cluster.Member) (err error) {
	member.Address = Name(r.cluster, member.Name)
	member.Host, err = os.Hostname()
	return err
}

// Site implements service.Runner.
func (r *Runner) Site(member cluster.Member) service.Site {
	return service.Site{Member: member, Dir: filepath.Join(Root, member.Address), Bind: "0.0.0.0", InContainer: true, Locate: r.locate}
}

func (r *Runner) locate(part component.Component) component.Location {
	at := r.cache.Locate(part)
	if part.Name == component.Helio.Name {
		at.Program = Program
	}
	return at
}

// PortHolder finds none, as each container has its ports to itself.
func (r *Runner) PortHolder(context.Context, cluster.Member, int) (string, error) { return "", nil }

// Install downloads nothing: a part is in the image or it is an error.
func (r *Runner) Install(_ context.Context, services []service.Service) error {
	for _, part := range service.ComponentsOf(services) {
		if !r.cache.Has(part) {
			return fmt.Errorf("the image lacks %s; build it again with `docker compose build`", part)
		}
	}
	return nil
}

// Write implements service.Runner. A running container takes the change up by itself.
func (r *Runner) Write(_ context.Context, svc service.Service) error {
	site := svc.Site
	if _, err := os.Stat(site.Dir); err != nil {
		return fmt.Errorf("the settings ask for %s, and docker-compose.yml has no such service; undo that setting, or add it to the file as its like are", site.Address)
	}
	for _, dir := range svc.Dirs {
		if err := os.MkdirAll(site.Path(dir), 0o700); err != nil {
			return err
		}
	}
	files := append([]service.File{
		{Name: "entrypoint.sh", Content: entrypoint}, {Name: "run.sh", Content: svc.Script(), Secret: true}, {Name: checkFile, Content: service.JSON(svc.Ready)},
	}, svc.Files...)
	if err := site.Write(files); err != nil {
		return err
	}
	if err := r.writeChecker(svc); err != nil {
		return err
	}
	before, err := os.ReadFile(site.Path(fingerprintFile))
	if err == nil && string(before) != svc.Fingerprint() {
		r.report.Say("%s: its configuration has changed, so it restarts if it runs", site.Address)
	}
	return disk.Write(site.Path(fingerprintFile), []byte(svc.Fingerprint()), 0o644)
}

// writeChecker gives a maker's image a copy of helio, which runs its health check.
func (r *Runner) writeChecker(svc service.Service) error {
	if svc.Site.Service != component.Logstash.Name && svc.Site.Service != component.Grafana.Name {
		return nil
	}
	program, err := os.ReadFile(r.cache.Locate(component.Helio).Program)
	if err != nil {
		return err
	}
	return disk.Write(svc.Site.Path("helio"), program, 0o755)
}

// WriteFiles implements service.Runner.
func (r *Runner) WriteFiles(_ context.Context, site service.Site, files []service.File) error {
	return site.Write(files)
}

// Process finds a member's container if the engine resolves its name, which it does while that runs.
func (r *Runner) Process(ctx context.Context, member cluster.Member) (process service.Process, _ error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	// The dot keeps the search domains from finding some other host of that name.
	if _, err := net.DefaultResolver.LookupIP(ctx, "ip4", member.Address+"."); err == nil {
		process = service.Process{Started: true, PID: 1}
	}
	return process, nil
}

// Check runs the readiness check of the service whose folder is dir.
func Check(ctx context.Context, dir string) error {
	content, err := os.ReadFile(filepath.Join(dir, checkFile))
	if err != nil {
		return err
	}
	var check service.Check
	if err := json.Unmarshal(content, &check); err != nil {
		return err
	}
	return check.Run(ctx)
}

// Start is the engine's.
func (r *Runner) Start(context.Context, service.Service) error { return r.refusal() }

// Stop does nothing. The engine removes a service that the settings no longer have.
func (r *Runner) Stop(context.Context, cluster.Member) error { return nil }

// Shutdown is the engine's.
func (r *Runner) Shutdown(context.Context) error { return r.refusal() }

// Remove is the engine's.
func (r *Runner) Remove(context.Context) error { return r.refusal() }

// Output implements service.Runner.
func (r *Runner) Output(member cluster.Member) string {
	return "`docker compose logs " + member.Address + "`"
}

// LogTail implements service.Runner.
func (r *Runner) LogTail(_ context.Context, svc service.Service) string {
	return "See " + r.Output(svc.Site.Member)
}

func (r *Runner) refusal() error { return fmt.Errorf("%s: %w", r.cluster.Name, errEngines) }
