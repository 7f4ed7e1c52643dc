// Package container runs each service as the one foreground process of a container. The runner only writes each
// service's folder, which is a volume: the container engine starts and stops the services.
package container

import (
	"context"
	_ "embed"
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

// Runner writes the services of one cluster into their volumes. It is no service.Supervisor.
type Runner struct {
	// The container that runs helio's commands mounts every member's volume.
	service.LocalFolders
	cluster *cluster.Cluster
	cache   component.Cache
	report  *progress.Reporter
}

// NewRunner returns the runner of a cluster.
func NewRunner(home cluster.Home, c *cluster.Cluster, report *progress.Reporter) *Runner {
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

func (r *Runner) locate(comp component.Component) component.Location {
	location := r.cache.Locate(comp)
	if comp.Name == component.Helio.Name {
		location.Program = Program
	}
	return location
}

// Install implements service.Writer. It downloads nothing, and only checks that the image has every component.
func (r *Runner) Install(_ context.Context, services []service.Service) error {
	for _, comp := range service.ComponentsOf(services) {
		if !r.cache.Has(comp) {
			return fmt.Errorf("the image lacks %s; build it again with `docker compose build`", comp)
		}
	}
	return nil
}

// Write implements service.Writer. A running container notices the new fingerprint, and restarts by itself.
func (r *Runner) Write(_ context.Context, svc service.Service) error {
	site := svc.Site
	if _, err := os.Stat(site.Dir); err != nil {
		return fmt.Errorf("the settings ask for %s, and docker-compose.yml has no such service; "+
			"undo that setting, or add it to the file as its like are", site.Address)
	}
	own := []service.File{
		{Name: "entrypoint.sh", Content: entrypoint},
		svc.ScriptFile(),
		{Name: checkFile, Content: service.JSON(svc.Ready)},
	}
	if err := site.Write(append(own, svc.Files...), svc.Dirs...); err != nil {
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

// writeChecker gives a vendor's image a copy of helio, to run its health check.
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

// Process implements service.Observer. The engine's DNS resolves a container's name only while the container runs.
func (r *Runner) Process(ctx context.Context, member cluster.Member) (service.Process, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	// The dot keeps the search domains from finding some other host of that name.
	_, err := net.DefaultResolver.LookupIP(ctx, "ip4", member.Address+".")
	running := err == nil
	return service.Process{Started: running, Hidden: running}, nil
}

// Check runs the readiness check of the service whose folder is dir.
func Check(ctx context.Context, dir string) error {
	var check service.Check
	if err := service.ReadJSON(filepath.Join(dir, checkFile), &check); err != nil {
		return err
	}
	return check.Run(ctx)
}

// Output implements service.Observer.
func (r *Runner) Output(member cluster.Member) string {
	return "`docker compose logs " + member.Address + "`"
}
