package systemd

import (
	"context"
	"path"
	"slices"
	"sync"

	"helioscope/platform/cluster"
	"helioscope/platform/component"
	"helioscope/platform/remote"
)

// installOverlay makes a patched distribution on hosts that have its base. A file travels to a host only once.
func (r *Runner) installOverlay(ctx context.Context, hosts []cluster.Host, part component.Component, overlay component.Overlay) error {
	at, files := component.HostCache.Locate(part), path.Join(path.Dir(r.helioPath()), "jars")
	hosts, err := r.lacking(ctx, hosts, part.String(), script("has-part.sh", at.Root, at.Program))
	if err != nil {
		return err
	}
	for _, edit := range overlay.Edits {
		digest := path.Base(edit.From)
		lacking, err := r.lacking(ctx, hosts, path.Base(edit.Add), script("has-file.sh", path.Join(files, digest), digest))
		if err == nil && len(lacking) > 0 {
			err = r.deliver(ctx, lacking, edit.From, path.Join(files, digest))
		}
		if err != nil {
			return err
		}
	}
	args := append([]string{component.HostCache.Locate(overlay.Base).Root, at.Root}, overlay.Args(files)...)
	return r.onEachHost(func(host cluster.Host) (err error) {
		if includesHost(hosts, host) {
			_, err = r.do(ctx, host.Name, "make "+part.String(), remote.Command{Script: component.OverlayScript(), Args: args, Root: true})
		}
		return err
	})
}

// lacking returns those of some hosts on which a command that looks for something prints nothing.
func (r *Runner) lacking(ctx context.Context, hosts []cluster.Host, what string, look remote.Command) (lacking []cluster.Host, _ error) {
	var mu sync.Mutex
	err := r.onEachHost(func(host cluster.Host) error {
		if !includesHost(hosts, host) {
			return nil
		}
		found, err := r.do(ctx, host.Name, "look for "+what, look)
		mu.Lock()
		defer mu.Unlock()
		if found == "" {
			lacking = append(lacking, host)
		}
		return err
	})
	return slices.DeleteFunc(slices.Clone(hosts), func(host cluster.Host) bool { return !includesHost(lacking, host) }), err
}

func includesHost(hosts []cluster.Host, host cluster.Host) bool {
	return slices.ContainsFunc(hosts, func(other cluster.Host) bool { return other.Name == host.Name })
}
