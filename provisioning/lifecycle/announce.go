package lifecycle

import (
	"context"
	"slices"

	"helioscope/platform/cluster"
	"helioscope/platform/service"
)

// announce rewrites the watched files of every meta node that is not among the changed clusters, which is how
// Prometheus learns of targets that came or went.
func (m *Manager) announce(ctx context.Context, changed []*cluster.Cluster) error {
	all, err := m.Home.List()
	if err != nil {
		return err
	}
	for _, meta := range all {
		if meta.Role != cluster.Meta || includes(changed, meta.Name) {
			continue
		}
		// A meta node that is out of reach must not keep a fleet from being mended.
		if err := m.rewriteWatched(ctx, meta); err != nil && meta.Remote() && ctx.Err() == nil {
			m.Report.Say("warning: %s has not learned of this change; run `helio start %[1]s` when this is mended: %v", meta.Name, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (m *Manager) rewriteWatched(ctx context.Context, meta *cluster.Cluster) error {
	runner, err := m.runner(meta)
	if err != nil {
		return err
	}
	services, err := m.describe(meta, runner)
	if err != nil {
		return err
	}
	for _, svc := range services {
		watched := slices.DeleteFunc(svc.Files, func(f service.File) bool { return !f.Watched })
		if len(watched) > 0 {
			if err := runner.WriteFiles(ctx, svc.Site, watched); err != nil {
				return err
			}
		}
	}
	return nil
}
