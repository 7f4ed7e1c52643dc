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
	for _, host := range c.Hosts {
		for _, svc := range services {
			if svc.Site.Host == host.Name {
				archive.addService(layout, svc)
			}
		}
	}
	readme := map[string]any{"Cluster": c, "Services": services, "Layout": layout, "HookLine": systemd.HookLine}
	archive.add("README.md", 0o644, service.Render(readmeTemplate, readme))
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
	if w.err == nil {
		w.err = service.AddToTar(w.Writer, path.Join(w.top, name), mode, content)
	}
}

// addService adds a service's folders and files, and its unit unless it is a Solr node, which has the site's own.
func (w *bundleWriter) addService(layout systemd.Layout, svc service.Service) {
	site := svc.Site
	root := "hosts/" + site.Host
	for _, dir := range append([]string{"."}, svc.Dirs...) {
		w.add(root+site.Path(dir), fs.ModeDir|0o700, nil)
	}
	for _, file := range systemd.FilesOf(svc) {
		w.add(root+site.Path(file.Name), file.Mode(), file.Content)
	}
	if site.Foreign == nil {
		w.add(root+"/etc/systemd/system/"+layout.Unit(site.Name), 0o644, layout.UnitFile(svc))
	}
}
