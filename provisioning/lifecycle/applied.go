package lifecycle

import (
	"encoding/json"
	"os"
	"path/filepath"

	"helioscope/platform/cluster"
	"helioscope/platform/disk"
	"helioscope/platform/service"
)

// applied is what `status` needs of a description. That of the last start is kept, so that a mistake in the settings
// does not hide the services that still run on the old ones.
type applied struct {
	Member      cluster.Member `json:"member"`
	Dir         string         `json:"dir"`
	Ready       service.Check  `json:"ready"`
	URL         string         `json:"url"`
	Login       string         `json:"login,omitempty"`
	Warnings    []string       `json:"warnings,omitempty"`
	Fingerprint string         `json:"-"`
}

func appliedOf(services []service.Service) []applied {
	var all []applied
	for _, svc := range services {
		all = append(all, applied{svc.Site.Member, svc.Site.Dir, svc.Ready, svc.URL, svc.Login, svc.Warnings, svc.Fingerprint()})
	}
	return all
}

func (m *Manager) appliedPath(c *cluster.Cluster) string {
	return filepath.Join(m.Home.ClusterDir(c.Name), "applied.json")
}

func (m *Manager) saveApplied(c *cluster.Cluster, services []service.Service) error {
	return disk.Write(m.appliedPath(c), service.JSON(appliedOf(services)), 0o600)
}

// lastApplied returns nil for a cluster that has never been started.
func (m *Manager) lastApplied(c *cluster.Cluster) (all []applied) {
	content, err := os.ReadFile(m.appliedPath(c))
	if err != nil || json.Unmarshal(content, &all) != nil {
		return nil
	}
	return all
}
