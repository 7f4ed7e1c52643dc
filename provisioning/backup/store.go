// Package backup saves collections to a shared folder or to S3, and restores them, through Solr's Collections API.
package backup

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/solrapi"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

// Store is one cluster's way to one location.
type Store struct {
	Manager  *lifecycle.Manager
	Cluster  *cluster.Cluster
	Location Location
	// ConfigSet, if not empty, is one of the cluster's that a restore uses in place of the backup's.
	ConfigSet string
	// Confirm asks the operator before the nodes restart.
	Confirm func(question string) bool

	solr *solrapi.Client
}

// Point is one backup of a collection. Each shares the files that have not changed with those before it.
type Point struct {
	ID        int     `json:"id"`
	Started   string  `json:"started"`
	Files     int     `json:"files"`
	Megabytes float64 `json:"megabytes"`
	ConfigSet string  `json:"configset"`
}

// List returns a collection's backups, oldest first. It changes nothing.
func (s Store) List(ctx context.Context, collection string) ([]Point, error) {
	if err := s.checkCredentials(ctx); err != nil {
		return nil, err
	}
	s.solr = fleet.Client(s.Cluster)
	allowed, err := s.allowed(ctx)
	if err != nil {
		return nil, err
	} else if !allowed {
		return nil, fmt.Errorf("the nodes of %s may not use %s yet; a backup or a restore arranges that, as do backup.paths and backup.s3_buckets in helio.yaml", s.Cluster.Name, s.Location)
	}
	return s.list(ctx, collection)
}

func (s Store) list(ctx context.Context, collection string) ([]Point, error) {
	var reply struct {
		Backups []struct {
			BackupID, IndexFileCount int
			StartTime                time.Time
			IndexSizeMB              float64
			ConfigName               string `json:"collection.configName"`
		}
	}
	params := s.Location.params(collection)
	params.Set("action", "LISTBACKUP")
	if err := s.solr.Do(ctx, solrapi.Request{Path: "admin/collections", Params: params}, &reply); err != nil {
		return nil, fmt.Errorf("list the backups of %s in %s: %w", collection, s.Location, err)
	}
	points := []Point{}
	for _, b := range reply.Backups {
		points = append(points, Point{b.BackupID, b.StartTime.UTC().Format(time.RFC3339), b.IndexFileCount, b.IndexSizeMB, b.ConfigName})
	}
	slices.SortFunc(points, func(a, b Point) int { return a.ID - b.ID })
	return points, nil
}

// Save backs a collection up, with every update that Solr had acknowledged, and returns the new backup.
func (s Store) Save(ctx context.Context, collection string) (Point, error) {
	if err := s.checkCredentials(ctx); err != nil {
		return Point{}, err
	}
	s.solr = fleet.Client(s.Cluster)
	params := s.Location.params(collection)
	params.Set("collection", collection)
	work := newTask(s.solr, "BACKUP", params)
	earlier, err := s.solr.Task(ctx, work.id)
	if err == nil && !earlier.UnderWay() {
		if err = s.prepareToSave(ctx, collection); err == nil {
			err = work.submit(ctx, earlier)
		}
	} else if err == nil {
		s.Manager.Report.Say("%s: waiting for the backup that is under way", collection)
	}
	if err != nil {
		return Point{}, err
	}
	if err := s.Manager.Report.During(fmt.Sprintf("Backing %s up to %s", collection, s.Location), func() error { return work.await(ctx) }); err != nil {
		return Point{}, err
	}
	return s.find(ctx, collection, Latest)
}

func (s Store) prepareToSave(ctx context.Context, collection string) error {
	state, err := s.solr.State(ctx)
	if err != nil {
		return err
	}
	_, exists := state.Collections[collection]
	if !exists {
		return fmt.Errorf("%s has no collection %s; `helio collection list %[1]s` shows the ones it has", s.Cluster.Name, collection)
	}
	health := state.Health(collection)
	if health != solrapi.Healthy && health != solrapi.Degraded {
		return fmt.Errorf("%s is %s, and a backup needs a leader for each shard; see `helio collection health %s`", collection, health, s.Cluster.Name)
	}
	if err := s.checkWritable(ctx); err != nil {
		return err
	}
	if err := s.allow(ctx); err != nil {
		return err
	}
	// A backup has only what is committed. This commit shows searches nothing new.
	if err := s.solr.Update(ctx, collection, url.Values{"commit": {"true"}, "openSearcher": {"false"}}, []any{}); err != nil {
		s.Manager.Report.Say("warning: %s took no commit, so the backup lacks the updates since its last one: %v", collection, err)
	}
	return ctx.Err()
}

// Latest stands for the id of the newest backup.
const Latest = -1

func (s Store) find(ctx context.Context, collection string, id int) (Point, error) {
	points, err := s.list(ctx, collection)
	if err != nil {
		return Point{}, err
	}
	for _, point := range slices.Backward(points) {
		if id == Latest || id == point.ID {
			return point, nil
		}
	}
	return Point{}, fmt.Errorf("%s has no such backup of %s; `helio backup %s %[2]s %[1]s --list` shows the ones it has", s.Location, collection, s.Cluster.Name)
}

// Restore creates a collection from a backup of the collection from, or of its own name if that is "".
func (s Store) Restore(ctx context.Context, collection, from string, id int) error {
	if err := s.checkCredentials(ctx); err != nil {
		return err
	}
	s.solr, from = fleet.Client(s.Cluster), cmp.Or(from, collection)
	params := s.Location.params(from)
	params.Set("collection", collection)
	if id != Latest {
		params.Set("backupId", strconv.Itoa(id))
	}
	work := newTask(s.solr, "RESTORE", params)
	earlier, err := s.solr.Task(ctx, work.id)
	if err != nil {
		return err
	}
	state, err := s.solr.State(ctx)
	if err != nil {
		return err
	}
	switch _, exists := state.Collections[collection]; {
	case earlier.UnderWay() || exists && earlier.State != solrapi.TaskUnknown:
		s.Manager.Report.Say("%s: following the restore that was begun before", collection)
	case exists || state.Aliases[collection] != "":
		return fmt.Errorf("%s already has %s, and a restore overwrites nothing; restore beside it with `helio restore %[1]s NEW_NAME %[3]s --from %[4]s`, "+
			"or delete it first", s.Cluster.Name, collection, s.Location, from)
	default:
		configSet, err := s.prepareToRestore(ctx, collection, from, id)
		if err != nil {
			return err
		}
		work.params.Set("collection.configName", configSet)
		if err := work.submit(ctx, earlier); err != nil {
			return err
		}
	}
	return s.Manager.Report.During(fmt.Sprintf("Restoring %s from %s", collection, s.Location), func() error {
		if err := work.await(ctx); err != nil {
			return err
		}
		if _, err := fleet.AwaitHealthy(ctx, s.solr, collection); err != nil {
			return err
		}
		if err := s.settleConfigSet(ctx, collection, from, id); err != nil {
			s.Manager.Report.Say("warning: %s is restored with the backup's configset, which may be under another name "+
				"(see `helio collection list %s`): %v", collection, s.Cluster.Name, err)
		}
		return ctx.Err()
	})
}

// prepareToRestore returns the name of the configset to restore with.
func (s Store) prepareToRestore(ctx context.Context, collection, from string, id int) (string, error) {
	if err := s.checkReadable(ctx, from); err != nil {
		return "", err
	}
	if err := s.allow(ctx); err != nil {
		return "", err
	}
	point, err := s.find(ctx, from, id)
	if err != nil {
		return "", err
	}
	s.Manager.Report.Say("%s: backup %d is from %s", from, point.ID, point.Started)
	return s.chooseConfigSet(ctx, usualConfigSet(collection, from, point))
}
