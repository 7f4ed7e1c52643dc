package cluster

import "time"

// Patch is a set of jars that replace or add to those of a cluster's Solr and of its earlier patches.
type Patch struct {
	Jars     []Jar      `json:"jars"`
	State    PatchState `json:"state"`
	Operator string     `json:"operator"`
	Time     time.Time  `json:"time"`
}

// Jar is one file of a patch. Its paths start at the top of the distribution.
type Jar struct {
	Path     string `json:"path"`
	Digest   string `json:"sha256"`
	Replaces string `json:"replaces,omitempty"`
}

// PatchState says whether every node has restarted since a patch was added or rolled back.
type PatchState string

// The states. Every patch but a cluster's last is Applied.
const (
	Applying    PatchState = "applying"
	Applied     PatchState = "applied"
	RollingBack PatchState = "rolling back"
)
