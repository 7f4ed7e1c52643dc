// Package patch lays jars over the Solr that a cluster runs, by a rolling restart, and takes them off again.
package patch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/component"
	"helioscope/platform/disk"
	"helioscope/provisioning/audit"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

// last returns the cluster's last patch, or an empty one if it has none.
func last(c *cluster.Cluster) *cluster.Patch {
	if len(c.Patches) == 0 {
		return new(cluster.Patch)
	}
	return &c.Patches[len(c.Patches)-1]
}

// hasExactly tells whether a patch consists of these files.
func hasExactly(patch *cluster.Patch, files []File) bool {
	digests := map[string]string{}
	for _, jar := range patch.Jars {
		digests[path.Base(jar.Path)] = jar.Digest
	}
	differs := func(file File) bool { return digests[file.Name] != file.digest() }
	return len(patch.Jars) == len(files) && !slices.ContainsFunc(files, differs)
}

// Plan says in words what Apply would do with each jar. With an error about the restart, it returns the steps too.
func Plan(ctx context.Context, m *lifecycle.Manager, c *cluster.Cluster, files []File) (steps []string, _ error) {
	jars, err := placeAll(ctx, m, c, files)
	for _, jar := range jars {
		steps = append(steps, describe(jar))
	}
	return steps, err
}

// placeAll says where each file would go, and checks that the nodes can restart. It returns no jars for the cluster's last patch.
func placeAll(ctx context.Context, m *lifecycle.Manager, c *cluster.Cluster, files []File) (jars []cluster.Jar, _ error) {
	previous := last(c)
	switch {
	case !c.Has(cluster.ManagedSolr):
		return nil, fmt.Errorf("helio did not install the Solr of %s, and does not change its files; "+
			"put the jars there as you installed it, and run `helio restart %[1]s`", c.Name)
	case previous.State == cluster.RollingBack:
		return nil, fmt.Errorf("the last patch of %s is half rolled back; finish that with `helio patch %[1]s --rollback`", c.Name)
	case hasExactly(previous, files):
		return nil, nil
	case previous.State == cluster.Applying:
		return nil, fmt.Errorf("the last patch of %s is half applied; "+
			"give its jars again to finish it, or run `helio patch %[1]s --rollback`", c.Name)
	}
	cache := component.Cache{Dir: m.Home.Cache}
	distribution := fleet.Distribution(m.Home, c)
	if err := cache.Install(ctx, distribution, m.Report); err != nil {
		return nil, err
	}
	// The program is bin/solr.
	root := path.Dir(path.Dir(cache.Locate(distribution).Program))
	present := installed(os.DirFS(root), c.Patches)
	for _, file := range files {
		jar, err := place(file, present)
		if err != nil {
			return nil, err
		}
		jars = append(jars, jar)
	}
	return jars, m.CheckRoll(ctx, c)
}

// Apply rolls some jars out, and rolls them back if a node does not come back with them.
func Apply(ctx context.Context, m *lifecycle.Manager, c *cluster.Cluster, files []File) error {
	jars, err := placeAll(ctx, m, c, files)
	if err != nil {
		return err
	}
	for i, jar := range jars {
		m.Report.Say("%s: %s", c.Name, describe(jar))
		if err := disk.Write(fleet.JarPath(m.Home, c, jar), files[i].Content, 0o600); err != nil {
			return err
		}
	}
	if jars != nil {
		now := time.Now().UTC().Truncate(time.Second)
		c.Patches = append(c.Patches, cluster.Patch{Jars: jars, State: cluster.Applying, Operator: audit.Operator(), Time: now})
	} else if last(c).State == cluster.Applied {
		m.Report.Say("%s: has this patch already", c.Name)
		return nil
	}
	err = m.Start(ctx, c)
	if errors.Is(err, lifecycle.ErrNotBack) && ctx.Err() == nil {
		m.Report.Say("%s: a node has not come back, so the patch is rolled back", c.Name)
		if undoErr := undo(ctx, m, c); undoErr != nil {
			return fmt.Errorf("%w\nRolling the patch back failed too: %w\n`helio patch %s --rollback` goes on with that",
				err, undoErr, c.Name)
		}
		return fmt.Errorf("%w\nThe patch was rolled back, and %s runs as it did before", err, c.Name)
	}
	if err != nil {
		return fmt.Errorf("%w\nThe same command finishes the patch, and `helio patch %s --rollback` takes it off", err, c.Name)
	}
	last(c).State = cluster.Applied
	return m.Record(ctx, c)
}

// Rollback takes off the last patch.
func Rollback(ctx context.Context, m *lifecycle.Manager, c *cluster.Cluster) error {
	if len(c.Patches) == 0 {
		return fmt.Errorf("%s has no patch to roll back", c.Name)
	}
	if last(c).State == cluster.Applied {
		if err := m.CheckRoll(ctx, c); err != nil {
			return err
		}
	}
	return undo(ctx, m, c)
}

// undo keeps the patch in the record until the end, so that running it again does not take off the one before.
func undo(ctx context.Context, m *lifecycle.Manager, c *cluster.Cluster) error {
	last(c).State = cluster.RollingBack
	if err := m.Start(ctx, c); err != nil {
		return err
	}
	jars := last(c).Jars
	c.Patches = c.Patches[:len(c.Patches)-1]
	if err := m.Record(ctx, c); err != nil {
		return err
	}
	inUse := map[string]bool{}
	for _, patch := range c.Patches {
		for _, jar := range patch.Jars {
			inUse[jar.Digest] = true
		}
	}
	for _, jar := range jars {
		if !inUse[jar.Digest] {
			_ = os.Remove(fleet.JarPath(m.Home, c, jar))
		}
	}
	return nil
}
