package configset

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/disk"
	"helioscope/platform/service"
	"helioscope/platform/solrapi"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

const undoPatience = 10 * time.Minute

// Deployment is one configset of a cluster, with the collections that use it.
type Deployment struct {
	manager *lifecycle.Manager
	cluster *cluster.Cluster
	solr    *solrapi.Client
	name    string
	users   []string
	live    Files
}

// Open reads the configset of a name or, if there is none, that of the collection of that name. It may be a new one.
func Open(ctx context.Context, m *lifecycle.Manager, c *cluster.Cluster, name string) (*Deployment, error) {
	d := &Deployment{manager: m, cluster: c, solr: fleet.Client(c), name: name}
	state, err := d.solr.State(ctx)
	if err != nil {
		return nil, err
	}
	existing, err := d.solr.ConfigSets(ctx)
	if err != nil {
		return nil, err
	}
	collection, isCollection := state.Collections[name]
	if isCollection && !slices.Contains(existing, name) {
		d.name = collection.ConfigName
	} else if isCollection && collection.ConfigName != name {
		m.Report.Say("warning: this is the configset %s, and the collection %[1]s uses %s", name, collection.ConfigName)
	}
	for _, user := range slices.Sorted(maps.Keys(state.Collections)) {
		if state.Collections[user].ConfigName == d.name {
			d.users = append(d.users, user)
		}
	}
	if slices.Contains(existing, d.name) {
		d.live, err = d.solr.DownloadConfigSet(ctx, d.name)
		if err != nil {
			return nil, fmt.Errorf("read the configset %s: %w", d.name, err)
		}
	}
	return d, nil
}

// Download writes the configset into a folder that is new or empty.
func (d *Deployment) Download(dir string) error {
	if d.live == nil {
		return fmt.Errorf("%s has no configset or collection %s; `helio collection list %[1]s` shows the ones in use", d.cluster.Name, d.name)
	}
	entries, _ := os.ReadDir(dir)
	if len(entries) > 0 {
		return fmt.Errorf("%s is not empty; give a new folder", dir)
	}
	return os.CopyFS(dir, d.live.FS())
}

// previousPath has the last configset that worked, for as long as a deploy has not ended.
func (d *Deployment) previousPath() string {
	return filepath.Join(d.manager.Home.ClusterDir(d.cluster.Name), "deploying", filepath.Base(d.name)+".json")
}

// previous is what a failure goes back to. After a deploy that was killed, that is not what is live.
func (d *Deployment) previous() (files Files, unfinished bool, _ error) {
	content, err := os.ReadFile(d.previousPath())
	if errors.Is(err, fs.ErrNotExist) {
		return d.live, false, nil
	}
	if err == nil {
		err = json.Unmarshal(content, &files)
	}
	if err != nil {
		return nil, false, fmt.Errorf("%s, from a deploy that did not end, cannot be read (%w); remove it to go on without a way back", d.previousPath(), err)
	}
	return files, true, nil
}

func (d *Deployment) merge(wanted Files) (merged, error) {
	next := merge(d.live, wanted)
	if next.lost != nil && !d.manager.Force {
		return next, fmt.Errorf("the schema of %s, which Solr has written, has fields that yours lacks: %.500s.\nNothing was changed. "+
			"Take them from `helio config download %s %[1]s FOLDER`, or give --force to drop them", d.name, strings.Join(next.lost, ", "), d.cluster.Name)
	}
	return next, nil
}

// Plan says in words what Deploy would do.
func (d *Deployment) Plan(wanted Files) ([]string, error) {
	next, err := d.merge(wanted)
	steps := Changes(d.live, next.Files)
	if err != nil || steps == nil {
		return nil, err
	}
	for _, name := range next.kept {
		steps = append(steps, "keep "+name+", which Solr wrote")
	}
	for _, user := range d.users {
		steps = append(steps, "reload "+user)
	}
	return steps, nil
}

// Deploy uploads the files and reloads each collection that uses them. If that fails or is interrupted, it goes back.
func (d *Deployment) Deploy(ctx context.Context, wanted Files) error {
	report := d.manager.Report
	previous, unfinished, err := d.previous()
	if err != nil {
		return err
	}
	next, err := d.merge(wanted)
	if err != nil {
		return err
	}
	steps, _ := d.Plan(wanted)
	if unfinished {
		report.Say("%s: the last deploy did not end; if this one fails, the configset from before that is put back", d.name)
	} else if steps == nil {
		report.Say("%s: is as given, so there is nothing to deploy", d.name)
		return nil
	}
	for _, step := range steps {
		report.Say("%s: %s", d.name, strings.Trim(strconv.Quote(step), `"`))
	}
	if previous == nil {
		return d.solr.UploadConfigSet(ctx, d.name, next.FS())
	}
	if err := disk.Write(d.previousPath(), service.JSON(previous), 0o600); err != nil {
		return err
	}
	if err := d.apply(ctx, next.Files, false); err != nil {
		return d.undo(ctx, previous, err)
	}
	return os.Remove(d.previousPath())
}

// apply stops at the first collection that fails to reload, unless it has to be thorough.
func (d *Deployment) apply(ctx context.Context, files Files, thorough bool) (failures error) {
	// Cut off, the request would go on in Solr and race with the way back.
	whole, cancel := context.WithTimeout(context.WithoutCancel(ctx), undoPatience)
	defer cancel()
	if err := d.solr.UploadConfigSet(whole, d.name, files.FS()); err != nil {
		return fmt.Errorf("upload %s: %w", d.name, err)
	}
	for _, user := range d.users {
		if !thorough && (failures != nil || ctx.Err() != nil) {
			break
		}
		if err := d.manager.Report.During("Reloading "+user, func() error { return d.solr.ReloadCollection(whole, user) }); err != nil {
			failures = errors.Join(failures, fmt.Errorf("reload %s: %w", user, err))
		}
	}
	if thorough {
		return failures
	}
	return errors.Join(failures, ctx.Err())
}

func (d *Deployment) undo(ctx context.Context, previous Files, cause error) error {
	d.manager.Report.Say("%s: putting the previous configset back", d.name)
	if err := d.apply(ctx, previous, true); err != nil {
		return fmt.Errorf("%w\nGoing back failed too: %w\nThe previous configset is kept in %s, and the next deploy goes back to it if it fails", cause, err, d.previousPath())
	}
	return errors.Join(fmt.Errorf("%w\nThe previous configset is back in place. Mend the files and run the same command again", cause), os.Remove(d.previousPath()))
}
