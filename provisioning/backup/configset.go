package backup

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// spareMark is in the name that a backup's configset gets when its usual name is taken.
const spareMark = ".restored-"

// usualConfigSet is the name that a restored collection's configset should have. A copy gets one of its own, so that
// a later deploy to it does not reach the original.
func usualConfigSet(collection, from string, point Point) string {
	if from != collection {
		return collection
	}
	return point.ConfigSet
}

// freeConfigSet returns a name that no configset has. Given one that exists, Solr would ignore the backup's files.
func freeConfigSet(usual string, existing []string) string {
	name := usual
	for n := 1; slices.Contains(existing, name); n++ {
		name = fmt.Sprint(usual, spareMark, n)
	}
	return name
}

// chooseConfigSet returns the name of the configset for Solr to restore with.
func (s Store) chooseConfigSet(ctx context.Context, usual string) (string, error) {
	existing, err := s.solr.ConfigSets(ctx)
	if err != nil {
		return "", err
	}
	if s.ConfigSet == "" {
		return freeConfigSet(usual, existing), nil
	}
	if !slices.Contains(existing, s.ConfigSet) {
		return "", fmt.Errorf("%s has no configset %s; give one of %s, or leave out --configset for the backup's own",
			s.Cluster.Name, s.ConfigSet, strings.Join(existing, ", "))
	}
	return s.ConfigSet, nil
}

// settleConfigSet moves a restored collection from a spare configset to the usual one, if they have the same files.
// Only Solr can read a backup, so they cannot be compared before the restore.
func (s Store) settleConfigSet(ctx context.Context, collection, from string, id int) error {
	if s.ConfigSet != "" {
		return nil
	}
	point, err := s.find(ctx, from, id)
	if err != nil {
		return err
	}
	state, err := s.solr.State(ctx)
	if err != nil {
		return err
	}
	usual := usualConfigSet(collection, from, point)
	spare := state.Collections[collection].ConfigName
	if !strings.HasPrefix(spare, usual+spareMark) {
		return nil
	}
	saved, err := s.solr.DownloadConfigSet(ctx, spare)
	if err != nil {
		return err
	}
	present, err := s.solr.DownloadConfigSet(ctx, usual)
	if err != nil {
		return err
	}
	if !maps.EqualFunc(saved, present, bytes.Equal) {
		s.Manager.Report.Say("%s: the configset %s is not the same as the backup's, and is left alone. The collection uses the backup's, "+
			"as %s: give `helio config` that name", collection, usual, spare)
		return nil
	}
	if err := s.solr.UseConfigSet(ctx, collection, usual); err != nil {
		return err
	}
	return s.solr.DeleteConfigSet(ctx, spare)
}
