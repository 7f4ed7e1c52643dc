package audit

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"sync"
	"time"

	"helioscope/pipelines/event"
	"helioscope/platform/cluster"
	"helioscope/platform/disk"
)

const (
	// maxSpooled is the number of events that may wait in one cluster's folder. Beyond it the oldest are dropped.
	maxSpooled      = 1000
	deliveryTimeout = 5 * time.Second
)

func (l Log) spoolDir(name string) string { return filepath.Join(l.Home.ClusterDir(name), "actions") }

// spooled lists the files of a cluster's undelivered events, oldest first.
func (l Log) spooled(name string) []string {
	// A file that is still being written has a name that starts with a dot. A home's path has no wildcards.
	paths, _ := filepath.Glob(filepath.Join(l.spoolDir(name), "[^.]*.json"))
	return paths
}

// spool writes an event into the folder of the first of the named clusters that exists.
func (l Log) spool(e event.Event, candidates ...string) {
	for _, name := range candidates {
		if _, err := l.Home.Load(name); err != nil {
			continue
		}
		content, _ := e.MarshalJSON()
		file := e.Time.UTC().Format("20060102T150405.000") + "-" + e.ID + ".json"
		if err := disk.Write(filepath.Join(l.spoolDir(name), file), content, 0o600); err != nil {
			l.Report.Say("warning: this action will be missing from the logs: %v", err)
		}
		paths := l.spooled(name)
		removeAll(paths[:max(0, len(paths)-maxSpooled)])
		return
	}
}

// forward moves the events in each cluster's folder to its meta node's folder, where they outlast the cluster.
func (l Log) forward(all []*cluster.Cluster) {
	for _, c := range all {
		meta := metaOf(all, c)
		if meta == c.Name || cluster.Find(all, meta) == nil {
			continue
		}
		for _, path := range l.spooled(c.Name) {
			if os.MkdirAll(l.spoolDir(meta), 0o700) == nil {
				_ = os.Rename(path, filepath.Join(l.spoolDir(meta), filepath.Base(path)))
			}
		}
	}
}

// deliver sends each meta node the events that wait for it. An event that is sent twice replaces itself in the store.
func (l Log) deliver(ctx context.Context, all []*cluster.Cluster) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), deliveryTimeout)
	defer cancel()
	var sending sync.WaitGroup
	for _, c := range all {
		if c.Role == cluster.Meta {
			sending.Go(func() { l.deliverTo(ctx, c) })
		}
	}
	sending.Wait()
}

func (l Log) deliverTo(ctx context.Context, meta *cluster.Cluster) {
	var paths []string
	var events [][]byte
	for _, path := range l.spooled(meta.Name) {
		content, err := os.ReadFile(path)
		if err == nil {
			paths = append(paths, path)
			events = append(events, content)
		}
	}
	if events != nil && l.Ingest(ctx, meta, bytes.Join(events, []byte("\n"))) == nil {
		removeAll(paths)
	}
}

func removeAll(paths []string) {
	for _, path := range paths {
		_ = os.Remove(path)
	}
}
