package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"helioscope/platform/disk"
)

// Home is the pair of folders that helio works in.
type Home struct {
	// Dir holds state and data, and Cache holds downloads that any number of homes can share.
	Dir, Cache string
	// Config is the folder of the site's own files, such as helio.yaml, and helio never writes there. If empty, they are in Dir.
	Config string
	// Tunnel returns a dialer that connects from a host. The clusters that are loaded from this home use it.
	Tunnel func(Host) Dial
}

// FindHome reads HELIO_HOME and HELIO_CACHE, with the XDG folders as defaults. It creates nothing.
func FindHome() (Home, error) {
	dir, err := folder("HELIO_HOME", "XDG_DATA_HOME", ".local/share")
	if err != nil {
		return Home{}, err
	}
	cache, err := folder("HELIO_CACHE", "XDG_CACHE_HOME", ".cache")
	if err != nil {
		return Home{}, err
	}
	home := Home{Dir: dir, Cache: cache, Config: os.Getenv("HELIO_CONFIG")}
	if home.Config == "" {
		return home, nil
	}
	if _, err := os.ReadDir(home.Config); err != nil || !filepath.IsAbs(home.Config) {
		return home, fmt.Errorf("HELIO_CONFIG is %q; set it to the whole path of a folder that this user can read, or unset it",
			home.Config)
	}
	return home, nil
}

// Solr's start script splits its options on spaces, and the JVM's log options on colons.
var unsafeInPath = regexp.MustCompile(`[^\pL\pM\pN/._@+~-]`)

func folder(variable, xdgVariable, underUserHome string) (string, error) {
	path := os.Getenv(variable)
	xdg := os.Getenv(xdgVariable)
	if path == "" && filepath.IsAbs(xdg) {
		path = filepath.Join(xdg, "helio")
	}
	if path == "" {
		userHome, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("neither HOME nor %[1]s is set; set %[1]s to a folder that you can write to", variable)
		}
		path = filepath.Join(userHome, underUserHome, "helio")
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	found := unsafeInPath.FindString(path)
	if found != "" {
		return "", fmt.Errorf("the folder %q has %q in its path, which Solr's start script cannot take; set %s to a path without it",
			path, found, variable)
	}
	return path, nil
}

// SitePath is where one of the site's own files or folders is.
func (h Home) SitePath(name string) string { return filepath.Join(cmp.Or(h.Config, h.Dir), name) }

// OfferStarter writes a commented file for the site to edit, unless that file exists or the site has a Config folder.
func (h Home) OfferStarter(path string, content []byte) error {
	if _, err := os.Lstat(path); h.Config != "" || !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return disk.Write(path, content, 0o600)
}

// SettingsPath is where helio.yaml is.
func (h Home) SettingsPath() string { return h.SitePath("helio.yaml") }

// ThresholdsPath is where the site's alert thresholds are.
func (h Home) ThresholdsPath() string { return h.SitePath("thresholds.yaml") }

// InventoryPath is where the hosts of the provider ssh are listed, unless a flag says otherwise.
func (h Home) InventoryPath() string { return h.SitePath("inventory.yaml") }

// ClusterDir is the folder of one cluster.
func (h Home) ClusterDir(name string) string { return filepath.Join(h.Dir, "clusters", name) }
