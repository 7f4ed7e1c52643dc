package fleet

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing/fstest"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/component"
	"helioscope/platform/solrapi"
	"helioscope/provisioning/lifecycle"
)

// prepareConfigSet makes sure that ZooKeeper has a configset with the new collection's name.
func prepareConfigSet(ctx context.Context, m *lifecycle.Manager, c *cluster.Cluster, state solrapi.State, wanted NewCollection) error {
	solr := Client(c)
	if wanted.ConfigDir != "" {
		for name, collection := range state.Collections {
			if collection.ConfigName == wanted.Name {
				return fmt.Errorf("the collection %s uses a configset of that name; "+
					"choose another name, or leave out --config to share it", name)
			}
		}
		return uploadFolder(ctx, solr, wanted.Name, wanted.ConfigDir)
	}
	existing, err := solr.ConfigSets(ctx)
	if err != nil {
		return err
	}
	if slices.Contains(existing, wanted.Name) {
		return nil
	}
	if !c.Has(cluster.ManagedSolr) {
		return fmt.Errorf("%s was adopted, so helio has no copy of its _default; give --config", c.Name)
	}
	s, err := m.Settings(c)
	if err != nil {
		return err
	}
	// Without authentication, Solr refuses to copy its own _default, so the copy is made from the distribution.
	cache, distribution := component.Cache{Dir: m.Home.Cache}, Distribution(m.Home, c)
	if err := cache.Install(ctx, distribution, m.Report); err != nil {
		return err
	}
	stock := filepath.Join(cache.Locate(distribution).Program, "../../server/solr/configsets/_default/conf")
	files, err := instrumented(os.DirFS(stock), s.SolrSlowQuery)
	if err != nil {
		return err
	}
	return solr.UploadConfigSet(ctx, wanted.Name, files)
}

// uploadFolder uploads the configset in a folder, or in its conf folder.
func uploadFolder(ctx context.Context, solr *solrapi.Client, name, dir string) error {
	for _, candidate := range []string{dir, filepath.Join(dir, "conf")} {
		if _, err := os.Stat(filepath.Join(candidate, "solrconfig.xml")); err == nil {
			return solr.UploadConfigSet(ctx, name, os.DirFS(candidate))
		}
	}
	return fmt.Errorf("there is no solrconfig.xml in %s or its conf folder; give --config the folder that has it", dir)
}

var (
	slowQueryElement = regexp.MustCompile(`<slowQueryThresholdMillis>[^<]*</slowQueryThresholdMillis>`)
	queryElement     = regexp.MustCompile(`(?m)^\s*<query>`)
	indexElement     = regexp.MustCompile(`(?m)^\s*<indexConfig>`)
)

// instrumented copies a configset, sets its slow-query threshold and has Solr 9 count its merges. Solr's Config API
// can do neither.
func instrumented(configSet fs.FS, threshold time.Duration) (fs.FS, error) {
	files := fstest.MapFS{}
	return files, fs.WalkDir(configSet, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(configSet, name)
		if err != nil {
			return err
		}
		if name == "solrconfig.xml" {
			element := fmt.Sprintf("${0}<slowQueryThresholdMillis>%d</slowQueryThresholdMillis>", threshold.Milliseconds())
			content = queryElement.ReplaceAll(slowQueryElement.ReplaceAll(content, nil), []byte(element))
			content = indexElement.ReplaceAll(content, []byte(`${0}<metrics><bool name="merge">true</bool></metrics>`))
		}
		files[name] = &fstest.MapFile{Data: content}
		return nil
	})
}
