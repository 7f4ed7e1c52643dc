// Package image fills a container image or a machine image with the components that its services run, through the same
// installer as the local provider, so that nothing is downloaded when they start.
package image

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"helioscope/platform/component"
	"helioscope/platform/progress"
)

//go:embed scripts
var scripts embed.FS

var (
	solrHost = []component.Component{component.JDK, component.Solr(component.SolrVersions[0]), component.NodeExporter, component.Collectd}
	metaNode = slices.Concat(solrHost, []component.Component{component.RabbitMQ, component.Prometheus, component.Alertmanager})

	// componentsOf has each kind of image. That of a meta node includes a Solr host's, for the store and the demo.
	componentsOf = map[string][]component.Component{
		"container": metaNode,
		"meta":      slices.Concat(metaNode, []component.Component{component.Supervisor, component.Logstash, component.Grafana}),
		"fleet":     slices.Concat(solrHost, []component.Component{component.Supervisor, component.Solr(component.SolrVersions[1])}),
	}
)

// InstallPackagesScript is the bash script that installs system packages, and keeps their own services from starting.
//
//go:embed scripts/install-packages.sh
var InstallPackagesScript string

// Kinds lists the kinds of image.
func Kinds() []string { return slices.Sorted(maps.Keys(componentsOf)) }

// Install makes this Debian system an image of one kind. It starts and enables no service, and can be run again.
// withoutMakers leaves out the components that come from their makers' own apt repositories.
func Install(ctx context.Context, kind string, withoutMakers bool, report *progress.Reporter) error {
	if os.Geteuid() != 0 {
		return errors.New("this installs system packages, so run it as root, in the image that is being built")
	}
	workDir, err := os.MkdirTemp("", "helio-image-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(workDir)
	if err := os.CopyFS(workDir, scripts); err != nil {
		return err
	}
	run := func(script string, args ...string) error {
		command := exec.CommandContext(ctx, "bash", append([]string{filepath.Join(workDir, "scripts", script)}, args...)...)
		command.Stdout, command.Stderr = os.Stderr, os.Stderr
		if err := command.Run(); err != nil {
			return fmt.Errorf("%s failed (%w); mend the cause that it names above, and build again", script, err)
		}
		return nil
	}

	packages := []string{"ca-certificates", "procps"}
	var cached []component.Component
	for _, comp := range componentsOf[kind] {
		switch source := comp.Source.(type) {
		case component.Debian:
			packages = append(packages, source.SystemPackages()...)
		case component.Maker:
			if withoutMakers {
				continue
			}
			if err := run("add-repository.sh", comp.Name, source.KeyURL, source.Fingerprint, source.Repository); err != nil {
				return err
			}
			packages = append(packages, comp.Name+"="+fmt.Sprintf(source.PackageVersion, comp.Version))
		default:
			cached = append(cached, comp)
		}
	}
	if err := run("install-packages.sh", packages...); err != nil {
		return err
	}
	if err := os.MkdirAll(component.HostCache.Dir, 0o755); err != nil {
		return err
	}
	for _, comp := range cached {
		if err := component.HostCache.Install(ctx, comp, report); err != nil {
			return err
		}
	}
	return run("finish.sh", component.HostCache.Dir)
}
