package cluster

import "time"

// Patch is some jars that are laid over a cluster's Solr, and over the patches before it.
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

// PatchState says whether every node has restarted since a patch came or went.
type PatchState string

// The states. Only a cluster's last patch can be in another than Applied.
const (
	Applying    PatchState = "applying"
	Applied     PatchState = "applied"
	RollingBack PatchState = "rolling back"
)
