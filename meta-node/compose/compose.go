// Package compose is what docker-compose.yml runs before its services: it records the clusters, generates their
// secrets on the first start, and writes each service's description into its volume.
package compose

import (
	"context"
	"errors"

	"helioscope/lab/demo"
	metanode "helioscope/meta-node"
	"helioscope/platform/cluster"
	"helioscope/platform/service"
	"helioscope/platform/settings"
	"helioscope/provisioning/lifecycle"
	"helioscope/provisioning/runner/container"
)

// SetUpMeta describes the meta node.
func SetUpMeta(ctx context.Context, m *lifecycle.Manager) error {
	if err := forgetOverrides(m, demo.MetaName); err != nil {
		return err
	}
	meta, err := metanode.Define(ctx, m, cluster.Cluster{Name: demo.MetaName, Provider: cluster.InContainers})
	if err != nil {
		return err
	}
	if err := forgetStoppedDemo(ctx, m); err != nil {
		return err
	}
	if err := m.Write(ctx, meta); err != nil || meta.Member("store").Name != "" {
		return err
	}
	// The file cannot leave a service out for a setting in helio.yaml, so this one idles.
	runner := container.NewRunner(m.Home, meta, m.Report)
	return runner.Write(ctx, service.Service{Site: runner.Site(cluster.Member{Address: "store"}), Command: []string{"sleep", "infinity"}})
}

// SetUpDemo describes the demo's ensemble and cluster, and attaches them.
func SetUpDemo(ctx context.Context, m *lifecycle.Manager) error {
	if err := forgetOverrides(m, demo.SolrName); err != nil {
		return err
	}
	ensemble, solr, err := demo.DefineFleet(ctx, m, cluster.Cluster{Provider: cluster.InContainers, Chroot: "/demo", DemoTraffic: true})
	if err != nil {
		return err
	}
	return m.Write(ctx, ensemble, solr)
}

// forgetOverrides lets a variable that is taken out of .env stop counting. Elsewhere a cluster remembers them.
func forgetOverrides(m *lifecycle.Manager, name string) error {
	c, err := m.Home.Load(name)
	if errors.Is(err, cluster.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	// A refusal must leave the record as it was.
	if _, err := settings.Load(m.Home.SettingsPath(), m.Overrides); err != nil {
		return err
	}
	c.Overrides = m.Overrides
	return m.Home.Save(c)
}

// forgetStoppedDemo keeps a demo that was tried once from paging for ever. Its data stays in its volumes.
func forgetStoppedDemo(ctx context.Context, m *lifecycle.Manager) error {
	for _, name := range []string{demo.SolrName, demo.ZooKeeperName} {
		c, err := m.Home.Load(name)
		if errors.Is(err, cluster.ErrNotFound) {
			continue
		} else if err != nil {
			return err
		}
		for _, member := range c.Members {
			process, err := container.NewRunner(m.Home, c, m.Report).Process(ctx, member)
			if err != nil || process.Started {
				return err
			}
		}
		if err := m.Home.Forget(c); err != nil {
			return err
		}
	}
	return nil
}
