package fleet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"helioscope/platform/cluster"
	"helioscope/platform/component"
	"helioscope/platform/disk"
	"helioscope/provisioning/lifecycle"
)

func tarballPath(home cluster.Home, name string) string {
	return filepath.Join(home.ClusterDir(name), "solr.tgz")
}

// Distribution is the Solr that a cluster runs.
func Distribution(home cluster.Home, c *cluster.Cluster) component.Component {
	if c.SolrTarball != "" {
		return component.OwnSolr(tarballPath(home, c.Name), c.SolrTarball)
	}
	return component.Solr(c.SolrVersion)
}

// DefineOwnSolr is DefineSolr for the distribution in a tarball. The cluster keeps a copy of the tarball.
func DefineOwnSolr(ctx context.Context, m *lifecycle.Manager, wanted cluster.Cluster, tarball string) (c *cluster.Cluster, err error) {
	wanted.SolrVersion, wanted.SolrTarball, err = component.InspectSolr(tarball)
	if err != nil {
		return nil, err
	}
	if err := checkRunnable(tarball, wanted.SolrVersion); err != nil {
		return nil, err
	}
	if _, err := m.Home.Load(wanted.Name); errors.Is(err, cluster.ErrNotFound) && !m.DryRun {
		// The copy is made before the record, which is of no use without it.
		if err := copyFile(tarball, tarballPath(m.Home, wanted.Name)); err != nil {
			return nil, err
		}
	}
	return DefineSolr(ctx, m, wanted)
}

func copyFile(from, to string) error {
	original, err := os.Open(from)
	if err != nil {
		return err
	}
	defer original.Close()
	return disk.Replace(to, 0o600, func(out io.Writer) error {
		if _, err := io.Copy(out, original); err != nil {
			return fmt.Errorf("keep a copy of %s: %w", from, err)
		}
		return nil
	})
}

// JarPath is where a cluster keeps its copy of a patch's jar.
func JarPath(home cluster.Home, c *cluster.Cluster, jar cluster.Jar) string {
	return filepath.Join(home.ClusterDir(c.Name), "jars", jar.Digest)
}

// patched is Distribution with the cluster's patches.
func patched(home cluster.Home, c *cluster.Cluster) component.Component {
	var edits []component.Edit
	for _, patch := range c.Patches {
		for _, jar := range patch.Jars {
			if patch.State != cluster.RollingBack {
				edits = append(edits, component.Edit{Add: jar.Path, Remove: jar.Replaces, From: JarPath(home, c, jar)})
			}
		}
	}
	return component.Overlaid(Distribution(home, c), edits)
}
