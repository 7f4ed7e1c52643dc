package systemd

import (
	"context"
	"fmt"
	"path"
	"strings"

	"golang.org/x/sync/errgroup"

	"helioscope/platform/cluster"
	"helioscope/platform/component"
	"helioscope/platform/parallel"
	"helioscope/platform/remote"
	"helioscope/platform/service"
	"helioscope/provisioning/image"
)

// Install implements service.Writer. A host needs a package repository only if it lacks a system package.
func (r *Runner) Install(ctx context.Context, services []service.Service) error {
	servicesOn := map[string][]service.Service{}
	for _, svc := range services {
		servicesOn[svc.Site.Host] = append(servicesOn[svc.Site.Host], svc)
	}
	hostsOf := map[string][]cluster.Host{}
	for _, host := range r.cluster.Hosts {
		for _, comp := range service.ComponentsOf(servicesOn[host.Name]) {
			hostsOf[comp.String()] = append(hostsOf[comp.String()], host)
		}
	}
	err := onEach(r.cluster.Hosts, func(host cluster.Host) error { return r.installPackages(ctx, host, servicesOn[host.Name]) })
	if err != nil {
		return err
	}
	if err := onEach(r.cluster.Hosts, func(host cluster.Host) error { return r.installHelio(ctx, host) }); err != nil {
		return err
	}
	components := service.ComponentsOf(services)
	var group errgroup.Group
	for _, comp := range components {
		if comp.Packable() {
			group.Go(func() error { return r.installPacked(ctx, hostsOf[comp.String()], comp) })
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for _, comp := range components {
		overlay, patched := comp.Source.(component.Overlay)
		if !patched {
			continue
		}
		if err := r.installOverlay(ctx, hostsOf[comp.String()], comp, overlay); err != nil {
			return err
		}
	}
	return nil
}

// findProgram returns the path of a system package's program on a host, or "" if there is none that works.
func (r *Runner) findProgram(ctx context.Context, host string, source component.Debian) (string, error) {
	command := script("find-program.sh", append([]string{"/" + source.Program, source.OtherName, source.ProbeInput}, source.Probe...)...)
	found, err := r.output(ctx, host, "look for "+path.Base(source.Program), command)
	return strings.TrimSpace(found), err
}

func (r *Runner) installPackages(ctx context.Context, host cluster.Host, services []service.Service) error {
	var packages []string
	for _, comp := range service.ComponentsOf(services) {
		source, packaged := comp.Source.(component.Debian)
		if !packaged {
			continue
		}
		found, err := r.findProgram(ctx, host.Name, source)
		expected := r.locate(host, comp).Program
		switch {
		case err != nil:
			return err
		case found == "":
			packages = append(packages, source.SystemPackages()...)
		case found != expected:
			return fmt.Errorf("%s has %s at %s now, not at %s; run `helio %s new %s` again, which takes note of that",
				host.Name, comp, found, expected, r.cluster.Role.Command(), r.cluster.Name)
		}
	}
	if packages == nil {
		return nil
	}
	list := strings.Join(packages, " ")
	return r.report.During(host.Name+": installing the system packages "+list, func() error {
		command := script("packages.sh", append([]string{image.InstallPackagesScript}, packages...)...)
		err := r.do(ctx, host.Name, "install "+list, command)
		if err != nil && !remote.IsConnectError(err) {
			err = fmt.Errorf("%w\nInstall them there, or use an image that has them, and run the same command again", err)
		}
		return err
	})
}

func (r *Runner) installHelio(ctx context.Context, host cluster.Host) error {
	self := r.cache.Locate(component.Helio)
	same, err := r.output(ctx, host.Name, "look for helio", script("has-file.sh", r.helioPath(), self.Digest))
	if err != nil {
		return err
	}
	if same != "" {
		return nil
	}
	r.report.Say("%s: copying helio", host.Name)
	return r.upload(ctx, host, self.Program, r.helioPath(), self.Digest)
}

// installPacked delivers a component as an archive to those of the hosts that lack it, and unpacks it there.
func (r *Runner) installPacked(ctx context.Context, hosts []cluster.Host, comp component.Component) error {
	location := component.HostCache.Locate(comp)
	hosts, err := r.lacking(ctx, hosts, comp.String(), script("has-component.sh", location.Root, location.Program))
	if err != nil {
		return err
	}
	if len(hosts) == 0 {
		return nil
	}
	archive, err := r.cache.Pack(ctx, comp, r.report)
	if err != nil {
		return err
	}
	// The cluster's name keeps two clusters on one host from writing one file.
	packed := location.Root + "." + r.cluster.Name + ".tar.gz"
	if err := r.deliver(ctx, hosts, archive, packed); err != nil {
		return err
	}
	return onEach(hosts, func(host cluster.Host) error {
		if err := r.do(ctx, host.Name, "unpack "+comp.String(), script("unpack.sh", packed, location.Root, location.Program)); err != nil {
			return err
		}
		r.report.Say("%s: has %s", host.Name, comp)
		return nil
	})
}

// installOverlay makes a patched distribution on hosts that have its base. Each jar travels to a host only once.
func (r *Runner) installOverlay(ctx context.Context, hosts []cluster.Host, comp component.Component, overlay component.Overlay) error {
	location := component.HostCache.Locate(comp)
	hosts, err := r.lacking(ctx, hosts, comp.String(), script("has-component.sh", location.Root, location.Program))
	if err != nil {
		return err
	}
	jarDir := path.Join(path.Dir(r.helioPath()), "jars")
	for _, edit := range overlay.Edits {
		digest := path.Base(edit.From)
		jar := path.Join(jarDir, digest)
		lacking, err := r.lacking(ctx, hosts, path.Base(edit.Add), script("has-file.sh", jar, digest))
		if err != nil {
			return err
		}
		if len(lacking) == 0 {
			continue
		}
		if err := r.deliver(ctx, lacking, edit.From, jar); err != nil {
			return err
		}
	}
	args := append([]string{component.HostCache.Locate(overlay.Base).Root, location.Root}, overlay.Args(jarDir)...)
	command := remote.Command{Script: component.OverlayScript(), Args: args, Root: true}
	return onEach(hosts, func(host cluster.Host) error { return r.do(ctx, host.Name, "make "+comp.String(), command) })
}

// lacking runs a command that looks for something, and returns the hosts on which it printed nothing.
func (r *Runner) lacking(ctx context.Context, hosts []cluster.Host, what string, look remote.Command) (lacking []cluster.Host, _ error) {
	found := make([]string, len(hosts))
	err := parallel.Each(hosts, func(i int, host cluster.Host) (err error) {
		found[i], err = r.output(ctx, host.Name, "look for "+what, look)
		return err
	})
	for i, host := range hosts {
		if found[i] == "" {
			lacking = append(lacking, host)
		}
	}
	return lacking, err
}
