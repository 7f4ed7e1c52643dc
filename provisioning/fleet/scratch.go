package fleet

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"slices"

	"helioscope/platform/cluster"
	"helioscope/platform/disk"
	"helioscope/platform/solrapi"
	"helioscope/provisioning/lifecycle"
)

// Scratch is a collection that a command makes for itself.
type Scratch struct {
	Solr *solrapi.Client
	// Record is a file that names it while it exists, so that the next command can remove one whose maker was killed.
	Record string
}

// Create makes the collection. c is nil for a cluster that is known only by its address.
func (s Scratch) Create(ctx context.Context, m *lifecycle.Manager, c *cluster.Cluster, wanted NewCollection) error {
	if err := disk.Write(s.Record, []byte(wanted.Name), 0o600); err != nil {
		return err
	}
	if c != nil && !c.Adopted {
		return CreateCollection(ctx, m, c, wanted)
	}
	// Given no configset, Solr makes a copy of its own _default.
	spec := solrapi.CollectionSpec{Name: wanted.Name, Shards: wanted.Shards, Replicas: wanted.Replicas}
	if wanted.ConfigDir != "" {
		files, err := userConfigSet(wanted.ConfigDir)
		spec.ConfigSet = wanted.Name
		if err == nil {
			err = s.Solr.UploadConfigSet(ctx, wanted.Name, files)
		}
		if err != nil {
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
	} else if err != nil {
		return err
	}
	name := string(recorded)
	state, err := s.Solr.State(ctx)
	_, exists := state.Collections[name]
	if exists {
		err = s.Solr.DeleteCollection(ctx, name)
	}
	var configSets []string
	if err == nil {
		configSets, err = s.Solr.ConfigSets(ctx)
	}
	for _, own := range []string{name, name + ".AUTOCREATED"} {
		if err == nil && slices.Contains(configSets, own) {
			err = s.Solr.Do(ctx, solrapi.Request{Path: "admin/configs", Params: url.Values{"action": {"DELETE"}, "name": {own}}}, nil)
		}
	}
	if err != nil {
		return fmt.Errorf("remove %s: %w", name, err)
	}
	return os.Remove(s.Record)
}
