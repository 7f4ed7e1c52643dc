package lifecycle

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/service"
)

// journal is restart.json: a restart that has begun. A member whose process id is no longer the one noted here has
// restarted, so the journal needs no update as the restart goes on, and is right wherever the command was cut off.
type journal struct {
	Operator string         `json:"operator"`
	Began    time.Time      `json:"began"`
	PIDs     map[string]int `json:"pids"`
}

func journalPath(home cluster.Home, c *cluster.Cluster) string {
	return filepath.Join(home.ClusterDir(c.Name), "restart.json")
}

// loadJournal returns the zero journal if no restart is under way.
func loadJournal(home cluster.Home, c *cluster.Cluster) (j journal, _ error) {
	path := journalPath(home, c)
	err := service.ReadJSON(path, &j)
	if errors.Is(err, fs.ErrNotExist) {
		return j, nil
	}
	if err != nil {
		return journal{}, fmt.Errorf("%s cannot be read (%w); `helio restart %s --abandon` removes it", path, err, c.Name)
	}
	return j, nil
}

func (j journal) members() []string { return slices.Sorted(maps.Keys(j.PIDs)) }

// unfinishedRestart returns a warning if a restart was interrupted, or "".
func unfinishedRestart(home cluster.Home, c *cluster.Cluster) string {
	j, err := loadJournal(home, c)
	if err != nil {
		return err.Error()
	}
	if j.PIDs == nil {
		return ""
	}
	return fmt.Sprintf("the restart that %s began at %s has not finished; "+
		"`helio restart %s %s` finishes it, and `helio restart %[3]s --abandon` forgets it",
		j.Operator, j.Began.Format(time.RFC3339), c.Name, strings.Join(j.members(), " "))
}
