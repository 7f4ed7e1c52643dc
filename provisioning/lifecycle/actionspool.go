package lifecycle

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"helioscope/pipelines/event"
	"helioscope/platform/cluster"
	"helioscope/platform/disk"
)

const (
	maxWaitingActions = 1000
	deliveryPatience  = 5 * time.Second
)

func (m *Manager) spoolDir(name string) string {
	return filepath.Join(m.Home.ClusterDir(name), "actions")
}

// waiting lists a cluster's undelivered events, oldest first.
func (m *Manager) waiting(name string) (paths []string) {
	entries, _ := os.ReadDir(m.spoolDir(name))
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".json") && !strings.HasPrefix(entry.Name(), ".") {
			paths = append(paths, filepath.Join(m.spoolDir(name), entry.Name()))
		}
	}
	return paths
}

// spool keeps an event in the folder of the first of these clusters that exists.
func (m *Manager) spool(e event.Event, keepers ...string) {
	for _, keeper := range keepers {
		if _, err := m.Home.Load(keeper); err != nil {
			continue
		}
		content, _ := e.MarshalJSON()
		name := e.Time.UTC().Format("20060102T150405.000") + "-" + e.ID + ".json"
		if err := disk.Write(filepath.Join(m.spoolDir(keeper), name), content, 0o600); err != nil {
			m.Report.Say("warning: this action will be missing from the logs: %v", err)
		}
		paths := m.waiting(keeper)
		removeAll(paths[:max(0, len(paths)-maxWaitingActions)])
		return
	}
}

// forwardActions moves what waits in a cluster's folder to that of its meta node, where it outlasts the cluster.
func (m *Manager) forwardActions(all []*cluster.Cluster) {
	for _, c := range all {
		meta := metaOf(all, c)
		if meta == c.Name || !includes(all, meta) {
			continue
		}
		for _, path := range m.waiting(c.Name) {
			if os.MkdirAll(m.spoolDir(meta), 0o700) == nil {
				_ = os.Rename(path, filepath.Join(m.spoolDir(meta), filepath.Base(path)))
			}
		}
	}
}

// deliverActions sends each meta node what waits for it. An event that is sent twice replaces itself.
func (m *Manager) deliverActions(ctx context.Context, all []*cluster.Cluster) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), deliveryPatience)
	defer cancel()
	_ = together(all, func(_ int, meta *cluster.Cluster) error {
		if meta.Role != cluster.Meta {
			return nil
		}
		var sent []string
		var events [][]byte
		for _, path := range m.waiting(meta.Name) {
			content, err := os.ReadFile(path)
			if err == nil {
				sent, events = append(sent, path), append(events, content)
			}
		}
		if events != nil && m.Ingest(ctx, meta, bytes.Join(events, []byte("\n"))) == nil {
			removeAll(sent)
		}
		return nil
	})
}

func removeAll(paths []string) {
	for _, path := range paths {
		_ = os.Remove(path)
	}
}
