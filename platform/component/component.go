// Package component installs the third-party programs that services run, by name, without root and without
// touching the system.
package component

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"helioscope/platform/disk"
	"helioscope/platform/progress"
)

// The build uses the same scripts to install its own tools.
//
//go:embed scripts/*.sh
var scripts embed.FS

// completeMarker is written last, so that an interrupted installation is started again.
const completeMarker = ".helio-complete"

// Component is a third-party program that a service needs on its host.
type Component struct {
	Name, Version string
	Source        Source
}

func (c Component) String() string { return strings.TrimSpace(c.Name + " " + c.Version) }

// Source is where a component comes from.
type Source interface {
	// locate says where the component is or will be, given its folder in the cache.
	locate(dir string) Location
	// install fills that folder, which does not exist yet.
	install(ctx context.Context, job installation) error
	diskNeeded() uint64
}

// Location is an installed component.
type Location struct {
	// Root is the folder that it was unpacked into, or "" when the system provides it.
	Root    string
	Program string
	// Digest tells builds apart, for a component whose path stays the same.
	Digest string
}

// Cache is the folder that components are installed in.
type Cache struct {
	Dir string
	// forHosts makes it install a copy to be packed for remote hosts, whose paths point into HostCache.
	forHosts bool
}

func (c Cache) dirOf(component Component) string {
	folder := "parts"
	if c.forHosts {
		folder = "for-hosts"
	}
	return filepath.Join(c.Dir, folder, strings.ReplaceAll(component.String(), " ", "-"))
}

// Locate says where a component is, or will be once it is installed.
func (c Cache) Locate(component Component) Location {
	return component.Source.locate(c.dirOf(component))
}

// OnSystem tells whether the system provides a component.
func OnSystem(component Component) bool { return Cache{}.Locate(component).Root == "" }

// Has tells whether a component is there.
func (c Cache) Has(component Component) bool { return present(c.Locate(component)) }

func present(at Location) bool {
	_, programErr := os.Stat(at.Program)
	_, markerErr := os.Stat(filepath.Join(at.Root, completeMarker))
	return at.Root == "" || programErr == nil && markerErr == nil
}

// Install makes sure that a component is there. Several processes can call it at once.
func (c Cache) Install(ctx context.Context, component Component, report *progress.Reporter) error {
	at := c.Locate(component)
	if present(at) {
		return nil
	}
	source, ok := component.Source.(Debian)
	if ok && source.SystemOnly {
		return fmt.Errorf("the settings need %s, and helio cannot install that without root; "+
			"install the package %s or put %s on PATH, and run the same command again", component, source.Packages[0], source.OtherName)
	}
	unlock, err := disk.Lock(ctx, filepath.Join(c.Dir, "lock"), func() { report.Say("Waiting for another installation in %s", c.Dir) })
	if err != nil {
		return err
	}
	defer unlock()
	if present(at) {
		return nil
	}
	if err := os.RemoveAll(at.Root); err != nil {
		return err
	}
	if err := disk.RequireFree(c.Dir, component.Source.diskNeeded()); err != nil {
		return fmt.Errorf("install %s: %w", component, err)
	}
	return report.During("Installing "+component.String(), func() error { return c.install(ctx, component, at) })
}

func (c Cache) install(ctx context.Context, component Component, at Location) error {
	work := at.Root + ".work"
	if err := errors.Join(os.RemoveAll(work), os.CopyFS(work, scripts)); err != nil {
		return err
	}
	defer os.RemoveAll(work)
	log, err := os.Create(at.Root + ".log")
	if err != nil {
		return err
	}
	defer log.Close()

	err = component.Source.install(ctx, installation{component: component, dir: at.Root, cache: c.Dir, forHosts: c.forHosts, log: log})
	if err == nil {
		_, err = os.Stat(at.Program)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		tail := disk.Tail(log.Name(), 12)
		if strings.Contains(tail, "No space left") {
			err = syscall.ENOSPC
		}
		const failed = "could not install %s: %w\n%s\nThe whole output is in %s. Mend the cause and run the same command again"
		return fmt.Errorf(failed, component, err, tail, log.Name())
	}
	return disk.Write(filepath.Join(at.Root, completeMarker), nil, 0o644)
}

type installation struct {
	component  Component
	dir, cache string
	forHosts   bool
	log        io.Writer
}

func (job installation) runScript(ctx context.Context, name string, args ...string) error {
	script := filepath.Join(job.dir+".work", "scripts", name)
	command := exec.CommandContext(ctx, "bash", append([]string{script}, args...)...)
	command.Env = append(os.Environ(), "HELIO_CACHE="+job.cache)
	command.Stdout, command.Stderr = job.log, job.log
	// The script gets its own process group, so that cancelling it also kills the downloads that it started.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	command.WaitDelay = time.Second
	return command.Run()
}
