package lifecycle

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/disk"
	"helioscope/platform/service"
)

// journal is a restart that has begun. A member that runs as another process than it did then has restarted,
// so the journal is written once and is right wherever the command was cut off.
type journal struct {
	Operator string         `json:"operator"`
	Began    time.Time      `json:"began"`
	PIDs     map[string]int `json:"pids"`
}

func (m *Manager) journalPath(c *cluster.Cluster) string {
	return filepath.Join(m.Home.ClusterDir(c.Name), "restart.json")
}

func (m *Manager) saveJournal(c *cluster.Cluster, j journal) error {
	return disk.Write(m.journalPath(c), service.JSON(j), 0o600)
}

// loadJournal returns the zero journal if no restart is under way.
func (m *Manager) loadJournal(c *cluster.Cluster) (j journal, _ error) {
	content, err := os.ReadFile(m.journalPath(c))
	if errors.Is(err, fs.ErrNotExist) {
		return j, nil
	}
	if err == nil {
		err = json.Unmarshal(content, &j)
	}
	if err != nil {
		return journal{}, fmt.Errorf("%s cannot be read (%w); `helio restart %s --abandon` removes it", m.journalPath(c), err, c.Name)
	}
	return j, nil
}

func (m *Manager) removeJournal(c *cluster.Cluster) error { return os.RemoveAll(m.journalPath(c)) }

// AbandonRestart forgets a restart that was interrupted. It starts and stops nothing.
func (m *Manager) AbandonRestart(c *cluster.Cluster) error {
	if m.unfinishedRestart(c) == "" {
		m.Report.Say("%s has no unfinished restart", c.Name)
		return nil
	}
	m.Report.Say("%s: its unfinished restart is forgotten. If that left a member stopped, `helio start %[1]s` starts it", c.Name)
	return m.removeJournal(c)
}

// unfinishedRestart is a warning, or "".
func (m *Manager) unfinishedRestart(c *cluster.Cluster) string {
	j, err := m.loadJournal(c)
	if err != nil {
		return err.Error()
	}
	if j.PIDs == nil {
		return ""
	}
	members := strings.Join(slices.Sorted(maps.Keys(j.PIDs)), " ")
	return fmt.Sprintf("the restart that %s began at %s has not finished; `helio restart %s %s` finishes it, and `helio restart %[3]s --abandon` forgets it",
		j.Operator, j.Began.Format(time.RFC3339), c.Name, members)
}
