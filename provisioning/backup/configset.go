package backup

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// restoredSuffix and a number end the name that a backup's configset gets when its preferred name is taken.
const restoredSuffix = ".restored-"

// preferredConfigSet is the name that a restored collection's configset should have. A copy under another name gets a
// configset of its own, so that a later deploy to the copy does not reach the original.
func (r RestoreRequest) preferredConfigSet(point Point) string {
	if r.From != r.Collection {
		return r.Collection
	}
	return point.ConfigSet
}

// chooseConfigSet returns the name of the configset for Solr to restore with.
func (s Store) chooseConfigSet(ctx context.Context, r RestoreRequest, point Point) (string, error) {
	existing, err := s.solr.ConfigSets(ctx)
	if err != nil {
		return "", err
	}
	if slices.Contains(existing, r.ConfigSet) {
		return r.ConfigSet, nil
	}
	if r.ConfigSet != "" {
		return "", fmt.Errorf("%s has no configset %s; give one of %s, or leave out --configset for the backup's own",
			s.Cluster.Name, r.ConfigSet, strings.Join(existing, ", "))
	}
	// Given the name of a configset that exists, Solr would ignore the backup's files.
	preferred := r.preferredConfigSet(point)
	name := preferred
	for n := 1; slices.Contains(existing, name); n++ {
		name = fmt.Sprint(preferred, restoredSuffix, n)
	}
	return name, nil
}

// dropDuplicateConfigSet moves a restored collection to the configset of the preferred name, if that has the same files
// as the restored one. Only Solr can read a backup, so the two cannot be compared before the restore.
func (s Store) dropDuplicateConfigSet(ctx context.Context, r RestoreRequest) error {
	if r.ConfigSet != "" {
		return nil
	}
	point, err := s.find(ctx, r.From, r.ID)
	if err != nil {
		return err
	}
	state, err := s.solr.State(ctx)
	if err != nil {
		return err
	}
	preferred := r.preferredConfigSet(point)
	restored := state.Collections[r.Collection].ConfigName
	if !strings.HasPrefix(restored, preferred+restoredSuffix) {
		return nil
	}
	restoredFiles, err := s.solr.DownloadConfigSet(ctx, restored)
	if err != nil {
		return err
	}
	preferredFiles, err := s.solr.DownloadConfigSet(ctx, preferred)
	if err != nil {
		return err
	}
	if !maps.EqualFunc(restoredFiles, preferredFiles, bytes.Equal) {
		s.Manager.Report.Say("%s: the configset %s is not the same as the backup's, and is left alone. The collection uses the backup's, "+
			"as %s: give `helio config` that name", r.Collection, preferred, restored)
		return nil
	}
	if err := s.solr.UseConfigSet(ctx, r.Collection, preferred); err != nil {
		return err
	}
	return s.solr.DeleteConfigSet(ctx, restored)
}
