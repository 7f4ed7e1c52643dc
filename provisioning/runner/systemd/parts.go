package systemd

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"helioscope/platform/cluster"
	"helioscope/platform/component"
	"helioscope/platform/remote"
	"helioscope/platform/service"
	"helioscope/provisioning/image"
)

// Install implements service.Runner. Only a system package that a host lacks needs that host to reach a repository.
func (r *Runner) Install(ctx context.Context, services []service.Service) error {
	on := func(host cluster.Host) []component.Component {
		return service.ComponentsOf(slices.DeleteFunc(slices.Clone(services), func(svc service.Service) bool { return svc.Site.Host != host.Name }))
	}
	if err := r.onEachHost(func(host cluster.Host) error { return r.installPackages(ctx, host, on(host)) }); err != nil {
		return err
	}
	if err := r.onEachHost(func(host cluster.Host) error { return r.installHelio(ctx, host) }); err != nil {
		return err
	}
	needing := func(part component.Component) []cluster.Host {
		return slices.DeleteFunc(slices.Clone(r.cluster.Hosts), func(host cluster.Host) bool {
			return !slices.ContainsFunc(on(host), func(needed component.Component) bool { return needed.String() == part.String() })
		})
	}
	var group errgroup.Group
	for _, part := range service.ComponentsOf(services) {
		if part.Packable() {
			group.Go(func() error { return r.installPart(ctx, needing(part), part) })
		}
	}
	err := group.Wait()
	for _, part := range service.ComponentsOf(services) {
		overlay, patched := part.Source.(component.Overlay)
		if patched && err == nil {
			err = r.installOverlay(ctx, needing(part), part, overlay)
		}
	}
	return err
}

// findProgram returns the path of a system package's program on a host, or "" if there is none that works.
func (r *Runner) findProgram(ctx context.Context, host string, source component.Debian) (string, error) {
	command := script("find-program.sh", append([]string{"/" + source.Program, source.OtherName, source.ProbeInput}, source.Probe...)...)
	found, err := r.do(ctx, host, "look for "+path.Base(source.Program), command)
	return strings.TrimSpace(found), err
}

func (r *Runner) installPackages(ctx context.Context, host cluster.Host, parts []component.Component) error {
	var packages []string
	for _, part := range parts {
		source, packaged := part.Source.(component.Debian)
		if !packaged {
			continue
		}
		found, err := r.findProgram(ctx, host.Name, source)
		switch expected := r.locate(host, part).Program; {
		case err != nil:
			return err
		case found == "":
			packages = append(packages, source.SystemPackages()...)
		case found != expected:
			return fmt.Errorf("%s has %s at %s now, not at %s; run `helio %s new %s` again, which takes note of that",
				host.Name, part, found, expected, r.cluster.Role.Command(), r.cluster.Name)
		}
	}
	if packages == nil {
		return nil
	}
	list := strings.Join(packages, " ")
	return r.report.During(host.Name+": installing the system packages "+list, func() error {
		_, err := r.do(ctx, host.Name, "install "+list, script("packages.sh", append([]string{image.InstallPackagesScript()}, packages...)...))
		if err != nil && !remote.IsConnectError(err) {
			err = fmt.Errorf("%w\nInstall them there, or use an image that has them, and run the same command again", err)
		}
		return err
	})
}

func (r *Runner) installHelio(ctx context.Context, host cluster.Host) error {
	self := r.cache.Locate(component.Helio)
	same, err := r.do(ctx, host.Name, "look for helio", script("has-file.sh", r.helioPath(), self.Digest))
	if err != nil || same != "" {
		return err
	}
	r.report.Say("%s: copying helio", host.Name)
	return r.upload(ctx, host, self.Program, r.helioPath(), self.Digest)
}

func (r *Runner) installPart(ctx context.Context, hosts []cluster.Host, part component.Component) error {
	at := component.HostCache.Locate(part)
	lacking, err := r.lacking(ctx, hosts, part.String(), script("has-part.sh", at.Root, at.Program))
	if err != nil || len(lacking) == 0 {
		return err
	}
	archive, err := r.cache.Pack(ctx, part, r.report)
	if err != nil {
		return err
	}
	// The cluster's name keeps two clusters on one host from writing one file.
	packed := at.Root + "." + r.cluster.Name + ".tar.gz"
	if err := r.deliver(ctx, lacking, archive, packed); err != nil {
		return err
	}
	failures := make([]error, len(lacking))
	var unpacking errgroup.Group
	for i, host := range lacking {
		unpacking.Go(func() error {
			if _, failures[i] = r.do(ctx, host.Name, "unpack "+part.String(), script("unpack.sh", packed, at.Root, at.Program)); failures[i] == nil {
				r.report.Say("%s: has %s", host.Name, part)
			}
			return nil
		})
	}
	return errors.Join(append(failures, unpacking.Wait())...)
}
