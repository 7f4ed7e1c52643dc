package backup

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"helioscope/platform/solrapi"
	"helioscope/provisioning/fleet"
)

// RestoreRequest is a collection to create from a backup.
type RestoreRequest struct {
	Collection string
	// From is the collection that was backed up. If it is empty, that is the one of the same name.
	From string
	// ID is the backup's, or Latest.
	ID int
	// ConfigSet, if not empty, is one of the cluster's to use in place of the backup's.
	ConfigSet string
}

// Restore creates a collection from a backup, and waits until it is healthy. It overwrites nothing.
func (s Store) Restore(ctx context.Context, r RestoreRequest) error {
	if err := s.checkCredentials(ctx); err != nil {
		return err
	}
	s.solr = fleet.Client(s.Cluster)
	collection := r.Collection
	r.From = cmp.Or(r.From, collection)
	params := s.Location.params(r.From)
	params.Set("collection", collection)
	if r.ID != Latest {
		params.Set("backupId", strconv.Itoa(r.ID))
	}
	task, err := findTask(ctx, s.solr, "RESTORE", params)
	if err != nil {
		return err
	}
	state, err := s.solr.State(ctx)
	if err != nil {
		return err
	}
	report := s.Manager.Report
	_, exists := state.Collections[collection]
	switch {
	case task.earlier.UnderWay() || exists && task.earlier.State != solrapi.TaskUnknown:
		report.Say("%s: following the restore that was begun before", collection)
	case exists || state.Aliases[collection] != "":
		return fmt.Errorf("%s already has %s, and a restore overwrites nothing; restore beside it with "+
			"`helio restore %[1]s NEW_NAME %[3]s --from %[4]s`, or delete it first", s.Cluster.Name, collection, s.Location, r.From)
	default:
		if err := s.startRestore(ctx, r, task); err != nil {
			return err
		}
	}
	return report.During(fmt.Sprintf("Restoring %s from %s", collection, s.Location), func() error {
		if err := task.await(ctx); err != nil {
			return err
		}
		if _, err := fleet.AwaitHealthy(ctx, s.solr, collection); err != nil {
			return err
		}
		if err := s.dropDuplicateConfigSet(ctx, r); err != nil {
			report.Say("warning: %s is restored with the backup's configset, which may be under another name "+
				"(see `helio collection list %s`): %v", collection, s.Cluster.Name, err)
		}
		return ctx.Err()
	})
}

func (s Store) startRestore(ctx context.Context, r RestoreRequest, task task) error {
	if err := s.checkReadable(ctx, r.From); err != nil {
		return err
	}
	if err := s.allow(ctx); err != nil {
		return err
	}
	point, err := s.find(ctx, r.From, r.ID)
	if err != nil {
		return err
	}
	s.Manager.Report.Say("%s: backup %d is from %s", r.From, point.ID, point.Started)
	configSet, err := s.chooseConfigSet(ctx, r, point)
	if err != nil {
		return err
	}
	task.params.Set("collection.configName", configSet)
	return task.submit(ctx)
}
