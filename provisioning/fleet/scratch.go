package fleet

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"helioscope/platform/cluster"
	"helioscope/platform/disk"
	"helioscope/platform/solrapi"
	"helioscope/provisioning/lifecycle"
)

// Scratch is a collection that a command makes for itself.
type Scratch struct {
	Solr *solrapi.Client
	// Record is a file that names it while it exists, so that the next command can remove it if this one is killed.
	Record string
}

// Create makes the collection. c is nil for a cluster that is known only by its address.
func (s Scratch) Create(ctx context.Context, m *lifecycle.Manager, c *cluster.Cluster, wanted NewCollection) error {
	if err := disk.Write(s.Record, []byte(wanted.Name), 0o600); err != nil {
		return err
	}
	if c != nil && c.Has(cluster.ManagedSolr) {
		return CreateCollection(ctx, m, c, wanted)
	}
	// Given no configset, Solr makes a copy of its own _default.
	spec := solrapi.CollectionSpec{Name: wanted.Name, Shards: wanted.Shards, Replicas: wanted.Replicas}
	if wanted.ConfigDir != "" {
		spec.ConfigSet = wanted.Name
		if err := uploadFolder(ctx, s.Solr, wanted.Name, wanted.ConfigDir); err != nil {
			return err
		}
	}
	if err := s.Solr.CreateCollection(ctx, spec); err != nil {
		return fmt.Errorf("create %s: %w", wanted.Name, err)
	}
	_, err := AwaitHealthy(ctx, s.Solr, wanted.Name)
	return err
}

// Remove deletes the recorded collection and its configset, if there is one.
func (s Scratch) Remove(ctx context.Context) error {
	recorded, err := os.ReadFile(s.Record)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := deleteWithConfigSet(ctx, s.Solr, string(recorded)); err != nil {
		return fmt.Errorf("remove %s: %w", recorded, err)
	}
	return os.Remove(s.Record)
}

func deleteWithConfigSet(ctx context.Context, solr *solrapi.Client, name string) error {
	state, err := solr.State(ctx)
	if err != nil {
		return err
	}
	_, exists := state.Collections[name]
	if exists {
		if err := solr.DeleteCollection(ctx, name); err != nil {
			return err
		}
	}
	configSets, err := solr.ConfigSets(ctx)
	if err != nil {
		return err
	}
	for _, configSet := range configSets {
		if configSet != name && configSet != name+".AUTOCREATED" {
			continue
		}
		if err := solr.DeleteConfigSet(ctx, configSet); err != nil {
			return err
		}
	}
	return nil
}
