package configset

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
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

// applyTimeout bounds an upload with all its reloads, which an interrupt does not cut off.
const applyTimeout = 10 * time.Minute

// Deployment is one configset of a cluster, with the collections that use it.
type Deployment struct {
	manager *lifecycle.Manager
	cluster *cluster.Cluster
	solr    *solrapi.Client
	name    string
	// collections are those that use the configset, sorted by name.
	collections []string
	// live is the configset as it is in ZooKeeper, or nil if it is new.
	live Files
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
	for other, collection := range state.Collections {
		if collection.ConfigName == d.name {
			d.collections = append(d.collections, other)
		}
	}
	slices.Sort(d.collections)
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
		return fmt.Errorf("%s has no configset or collection %s; `helio collection list %[1]s` shows the ones in use",
			d.cluster.Name, d.name)
	}
	entries, _ := os.ReadDir(dir)
	if len(entries) > 0 {
		return fmt.Errorf("%s is not empty; give a new folder", dir)
	}
	return os.CopyFS(dir, d.live.FS())
}

// previousPath is the file that holds the last configset that worked. It exists only until a deploy has ended.
func (d *Deployment) previousPath() string {
	return filepath.Join(d.manager.Home.ClusterDir(d.cluster.Name), "deploying", filepath.Base(d.name)+".json")
}

// previous returns the configset to go back to if this deploy fails. That is the live one, unless an earlier deploy was killed.
func (d *Deployment) previous() (files Files, unfinished bool, _ error) {
	err := service.ReadJSON(d.previousPath(), &files)
	if errors.Is(err, fs.ErrNotExist) {
		return d.live, false, nil
	}
	if err != nil {
		return nil, false, fmt.Errorf("%s, from a deploy that did not end, cannot be read (%w); "+
			"remove it to go on without a way back", d.previousPath(), err)
	}
	return files, true, nil
}

func (d *Deployment) merge(wanted Files) (merged, error) {
	next := merge(d.live, wanted)
	if next.lost != nil && !d.manager.Force {
		return next, fmt.Errorf("the schema of %s, which Solr has written, has fields that yours lacks: %.500s.\nNothing was changed. "+
			"Take them from `helio config download %s %[1]s FOLDER`, or give --force to drop them",
			d.name, strings.Join(next.lost, ", "), d.cluster.Name)
	}
	return next, nil
}

// Plan says in words what Deploy would do. It returns no steps if the configset is as wanted.
func (d *Deployment) Plan(wanted Files) ([]string, error) {
	next, err := d.merge(wanted)
	if err != nil {
		return nil, err
	}
	return d.steps(next), nil
}

func (d *Deployment) steps(next merged) []string {
	steps := changes(d.live, next.Files)
	if steps == nil {
		return nil
	}
	for _, name := range next.kept {
		steps = append(steps, "keep "+name+", which Solr wrote")
	}
	for _, collection := range d.collections {
		steps = append(steps, "reload "+collection)
	}
	return steps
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
	steps := d.steps(next)
	if unfinished {
		report.Say("%s: the last deploy did not end; if this one fails, the configset from before that is put back", d.name)
	} else if steps == nil {
		report.Say("%s: is as given, so there is nothing to deploy", d.name)
		return nil
	}
	for _, step := range steps {
		// Quoting escapes any control characters in a file's name.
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

// apply uploads files and reloads the collections. Unless it is undoing a deploy, it stops after a failure or an interrupt.
func (d *Deployment) apply(ctx context.Context, files Files, undoing bool) (failures error) {
	// A request that was cut off would go on in Solr, and race with the undo.
	uninterrupted, cancel := context.WithTimeout(context.WithoutCancel(ctx), applyTimeout)
	defer cancel()
	if err := d.solr.UploadConfigSet(uninterrupted, d.name, files.FS()); err != nil {
		return fmt.Errorf("upload %s: %w", d.name, err)
	}
	for _, name := range d.collections {
		if !undoing && (failures != nil || ctx.Err() != nil) {
			break
		}
		err := d.manager.Report.During("Reloading "+name, func() error { return d.solr.ReloadCollection(uninterrupted, name) })
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("reload %s: %w", name, err))
		}
	}
	return errors.Join(failures, ctx.Err())
}

func (d *Deployment) undo(ctx context.Context, previous Files, cause error) error {
	d.manager.Report.Say("%s: putting the previous configset back", d.name)
	if err := d.apply(context.WithoutCancel(ctx), previous, true); err != nil {
		return fmt.Errorf("%w\nGoing back failed too: %w\n"+
			"The previous configset is kept in %s, and the next deploy goes back to it if it fails", cause, err, d.previousPath())
	}
	undone := fmt.Errorf("%w\nThe previous configset is back in place. Mend the files and run the same command again", cause)
	return errors.Join(undone, os.Remove(d.previousPath()))
}
