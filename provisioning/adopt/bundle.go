package adopt

import (
	"archive/tar"
	"context"
	_ "embed"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/component"
	"helioscope/platform/service"
	"helioscope/provisioning/lifecycle"
	"helioscope/provisioning/runner/systemd"
)

//go:embed README.md.tmpl
var readmeTemplate string

// Bundle records a cluster that Find has returned, has the meta node watch it, and writes a tar archive of what the
// site is to put on its hosts. These are the same files that Attach would write there.
func Bundle(ctx context.Context, m *lifecycle.Manager, c *cluster.Cluster, meta string, out io.Writer) error {
	c.Meta = meta
	if err := m.Redefine(ctx, c); err != nil {
		return err
	}
	if err := m.Write(ctx, c); err != nil {
		return err
	}
	services, err := m.Describe(c)
	if err != nil {
		return err
	}
	helio, err := os.ReadFile(component.Cache{}.Locate(component.Helio).Program)
	if err != nil {
		return err
	}
	archive := &bundleWriter{Writer: tar.NewWriter(out), top: c.Name + "-agents"}
	archive.add("common"+services[0].Site.Locate(component.Helio).Program, 0o755, helio)
	layout := systemd.NewLayout(m.Home, c)
	var hosts []map[string]any
	for _, host := range c.Hosts {
		var members []map[string]any
		for _, svc := range services {
			if svc.Site.Host == host.Name {
				members = append(members, archive.addService("hosts/"+host.Name, layout, svc))
			}
		}
		hosts = append(hosts, map[string]any{"Name": host.Name, "Members": members})
	}
	archive.add("README.md", 0o644, service.Render(readmeTemplate, map[string]any{"Cluster": c.Name, "Hosts": hosts}))
	if archive.err != nil {
		return fmt.Errorf("write the bundle: %w", archive.err)
	}
	return archive.Close()
}

// bundleWriter puts every file into one top folder. It keeps its first error, and writes nothing after that.
type bundleWriter struct {
	*tar.Writer
	top string
	err error
}

func (w *bundleWriter) add(name string, mode fs.FileMode, content []byte) {
	header := &tar.Header{
		Name:    path.Join(w.top, name),
		Mode:    int64(mode.Perm()),
		Size:    int64(len(content)),
		ModTime: time.Now().Truncate(time.Second),
	}
	if mode.IsDir() {
		header.Typeflag = tar.TypeDir
	}
	if w.err == nil {
		w.err = w.WriteHeader(header)
	}
	if w.err == nil {
		_, w.err = w.Write(content)
	}
}

// addService adds a service's folders, files and unit, and returns the values that the README shows for it.
func (w *bundleWriter) addService(root string, layout systemd.Layout, svc service.Service) map[string]any {
	site := svc.Site
	for _, dir := range append([]string{"."}, svc.Dirs...) {
		w.add(root+site.Path(dir), fs.ModeDir|0o700, nil)
	}
	for _, file := range systemd.FilesOf(svc) {
		w.add(root+site.Path(file.Name), file.Mode(), file.Content)
	}
	unit := ""
	if site.Foreign == nil {
		unit = layout.Unit(site.Name)
		w.add(root+"/etc/systemd/system/"+unit, 0o644, layout.UnitFile(svc))
	}
	return map[string]any{"Dir": site.Dir, "User": site.User, "Unit": unit, "Port": site.Ports["http"], "Hook": systemd.HookLine(site)}
}
