// Package backup saves collections to a shared folder or to S3, and restores them, through Solr's Collections API.
package backup

import (
	"context"
	"fmt"
	"slices"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/solrapi"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

// Store is the backups of one cluster in one location.
type Store struct {
	Manager  *lifecycle.Manager
	Cluster  *cluster.Cluster
	Location Location
	// Confirm asks the operator before the nodes restart.
	Confirm func(question string) bool

	// solr is set by each exported method.
	solr *solrapi.Client
}

// Latest stands for the id of the newest backup.
const Latest = -1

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
	}
	if !allowed {
		return nil, fmt.Errorf("the nodes of %s may not use %s yet; a backup or a restore arranges that, "+
			"as do backup.paths and backup.s3_buckets in helio.yaml", s.Cluster.Name, s.Location)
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
	return Point{}, fmt.Errorf("%s has no such backup of %s; `helio backup %s %[2]s %[1]s --list` shows the ones it has",
		s.Location, collection, s.Cluster.Name)
}
