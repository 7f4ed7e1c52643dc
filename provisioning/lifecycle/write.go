package lifecycle

import (
	"context"
	"slices"

	"helioscope/platform/cluster"
	"helioscope/platform/disk"
	"helioscope/platform/parallel"
	"helioscope/platform/service"
)

// Write installs and writes all that clusters need, and starts nothing. It is for clusters whose services helio does not start.
func (m *Manager) Write(ctx context.Context, clusters ...*cluster.Cluster) error {
	_, err := m.write(ctx, clusters)
	return err
}

func (m *Manager) write(ctx context.Context, clusters []*cluster.Cluster) (deployments []*deployment, _ error) {
	for _, c := range clusters {
		if err := m.Record(ctx, c); err != nil {
			return nil, err
		}
	}
	if err := m.updateFirewalls(ctx, clusters); err != nil {
		return nil, err
	}
	for _, c := range clusters {
		d, err := m.open(c)
		if err != nil {
			return nil, err
		}
		if err := d.write(ctx); err != nil {
			return nil, err
		}
		deployments = append(deployments, d)
	}
	return deployments, m.updateMetaNodes(ctx, clusters)
}

// write describes the services, and installs and writes everything that they need.
func (d *deployment) write(ctx context.Context) error {
	if err := disk.RequireFree(d.home.Dir, d.settings.MinFreeDisk); err != nil {
		return err
	}
	if len(d.Overrides) > 0 {
		d.report.Say("%s: remembers these overrides of helio.yaml: %s", d.Name, d.Overrides)
	}
	if err := d.describe(); err != nil {
		return err
	}
	writer, canWrite := d.runner.(service.Writer)
	if canWrite {
		if err := writer.Install(ctx, d.services); err != nil {
			return err
		}
		if err := d.fitToVolumes(ctx); err != nil {
			return err
		}
		if err := writeAll(ctx, writer, d.services); err != nil {
			return err
		}
	}
	return disk.Write(appliedPath(d.home, d.Cluster), service.JSON(appliedOf(d.services)), 0o600)
}

func writeAll(ctx context.Context, writer service.Writer, services []service.Service) error {
	return parallel.Each(services, func(_ int, svc service.Service) error { return writer.Write(ctx, svc) })
}

// fitToVolumes describes the services again if installing their components has taken much of the room for their data.
func (d *deployment) fitToVolumes(ctx context.Context) error {
	before := d.Volumes
	if err := MeasureVolumes(ctx, d.Cluster, d.runner); err != nil {
		return err
	}
	if slices.EqualFunc(before, d.Volumes, similarVolumes) {
		return nil
	}
	if err := d.save(ctx); err != nil {
		return err
	}
	return d.describe()
}

// updateMetaNodes rewrites the watched files of every meta node that has not just been written, which is how Prometheus
// learns of targets that came or went.
func (m *Manager) updateMetaNodes(ctx context.Context, written []*cluster.Cluster) error {
	all, err := m.Home.List()
	if err != nil {
		return err
	}
	for _, meta := range all {
		if meta.Role != cluster.Meta || includes(written, meta.Name) {
			continue
		}
		d, err := m.openDescribed(meta)
		if err == nil {
			err = d.writeWatched(ctx)
		}
		// A meta node that is out of reach must not keep a fleet from being mended.
		if err != nil && meta.Has(cluster.OwnHosts) && ctx.Err() == nil {
			m.Report.Say("warning: %s has not learned of this change; run `helio start %[1]s` when this is mended: %v", meta.Name, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// writeWatched is for a meta node, whose runner is always a Writer.
func (d *deployment) writeWatched(ctx context.Context) error {
	for _, svc := range d.services {
		watched := slices.DeleteFunc(svc.Files, func(f service.File) bool { return !f.Watched })
		if len(watched) == 0 {
			continue
		}
		if err := d.runner.(service.Writer).WriteFiles(ctx, svc.Site, watched); err != nil {
			return err
		}
	}
	return nil
}

func includes(clusters []*cluster.Cluster, name string) bool {
	return cluster.Find(clusters, name) != nil
}
