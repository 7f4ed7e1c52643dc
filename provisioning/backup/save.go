package backup

import (
	"context"
	"fmt"
	"net/url"

	"helioscope/platform/solrapi"
	"helioscope/provisioning/fleet"
)

// Save backs a collection up, with every update that Solr had acknowledged, and returns the new backup.
func (s Store) Save(ctx context.Context, collection string) (point Point, _ error) {
	if err := s.checkCredentials(ctx); err != nil {
		return point, err
	}
	s.solr = fleet.Client(s.Cluster)
	params := s.Location.params(collection)
	params.Set("collection", collection)
	task, err := findTask(ctx, s.solr, "BACKUP", params)
	if err != nil {
		return point, err
	}
	if task.earlier.UnderWay() {
		s.Manager.Report.Say("%s: waiting for the backup that is under way", collection)
	} else if err := s.startBackup(ctx, collection, task); err != nil {
		return point, err
	}
	title := fmt.Sprintf("Backing %s up to %s", collection, s.Location)
	if err := s.Manager.Report.During(title, func() error { return task.await(ctx) }); err != nil {
		return point, err
	}
	return s.find(ctx, collection, Latest)
}

func (s Store) startBackup(ctx context.Context, collection string, task task) error {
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
		return fmt.Errorf("%s is %s, and a backup needs a leader for each shard; see `helio collection health %s`",
			collection, health, s.Cluster.Name)
	}
	if err := s.checkWritable(ctx); err != nil {
		return err
	}
	if err := s.allow(ctx); err != nil {
		return err
	}
	// A backup has only what is committed. This commit opens no searcher, so it changes no search result.
	if err := s.solr.Update(ctx, collection, url.Values{"commit": {"true"}, "openSearcher": {"false"}}, []any{}); err != nil {
		s.Manager.Report.Say("warning: %s took no commit, so the backup lacks the updates since its last one: %v", collection, err)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return task.submit(ctx)
}
