package lifecycle

import (
	"path/filepath"

	"helioscope/platform/cluster"
	"helioscope/platform/service"
)

// applied is what `status` needs of a description. applied.json keeps those of the last start, so that a mistake in the
// settings does not hide the services that still run on the old ones.
type applied struct {
	Member      cluster.Member `json:"member"`
	Dir         string         `json:"dir"`
	Ready       service.Check  `json:"ready"`
	URL         string         `json:"url"`
	Login       string         `json:"login,omitempty"`
	Warnings    []string       `json:"warnings,omitempty"`
	Fingerprint string         `json:"-"`
}

func appliedOf(services []service.Service) (all []applied) {
	for _, svc := range services {
		all = append(all, applied{svc.Site.Member, svc.Site.Dir, svc.Ready, svc.URL, svc.Login, svc.Warnings, svc.Fingerprint()})
	}
	return all
}

func appliedPath(home cluster.Home, c *cluster.Cluster) string {
	return filepath.Join(home.ClusterDir(c.Name), "applied.json")
}
