package grafana

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// PackageHome is where Grafana's packages and images install it.
const PackageHome = "/usr/share/grafana"

// ErrNotInstalled says that no Grafana was found, and that none was asked for.
var ErrNotInstalled = errors.New("no Grafana is installed")

// Installation is a Grafana on this machine.
type Installation struct {
	// Home has conf/ and public/.
	Home, Program string
	// BundledPlugins is the folder of the plug-ins that came with it.
	BundledPlugins string
}

// packagePlugins is where the deb and rpm packages put the bundled plug-ins. Only the packages' own unit tells
// Grafana of that folder, so helio has to as well.
const packagePlugins = "/var/lib/grafana/plugins-bundled"

// Unpacked returns the installation in a folder that is laid out as Grafana's archive and container image are.
func Unpacked(home string) Installation {
	return Installation{Home: home, Program: home + "/bin/grafana", BundledPlugins: home + "/data/plugins-bundled"}
}

// OnHost returns the installation in a folder of another host. One in PackageHome is assumed to come from a package.
func OnHost(home string) Installation {
	installation := Unpacked(filepath.Clean(home))
	if installation.Home == PackageHome {
		installation.BundledPlugins = packagePlugins
	}
	return installation
}

// Find returns the installation in home if that is set, else that of the grafana on PATH, else the packages'.
func Find(home string) (Installation, error) {
	found, err := find(home, PackageHome)
	if err != nil {
		return found, err
	}
	// PackageHome may also hold an unpacked archive, which has its plug-ins inside it.
	plugins, _ := os.ReadDir(found.BundledPlugins)
	if len(plugins) == 0 {
		found.BundledPlugins = OnHost(found.Home).BundledPlugins
	}
	return found, nil
}

func find(home, fallback string) (Installation, error) {
	if home != "" {
		found, err := installedIn(home)
		if err != nil {
			return found, fmt.Errorf("grafana.home is not a Grafana installation (%s); "+
				"set it to the folder that has bin/grafana and conf/defaults.ini", err.Error())
		}
		return found, nil
	}
	program, err := exec.LookPath("grafana")
	if err == nil {
		target, _ := filepath.EvalSymlinks(program)
		found, err := installedIn(filepath.Dir(filepath.Dir(target)))
		if err == nil {
			return found, nil
		}
	}
	found, err := installedIn(fallback)
	if err != nil {
		return Installation{}, ErrNotInstalled
	}
	return found, nil
}

func installedIn(home string) (Installation, error) {
	if _, err := os.Stat(filepath.Join(home, "conf", "defaults.ini")); err != nil {
		return Installation{}, err
	}
	found := Unpacked(filepath.Clean(home))
	_, err := exec.LookPath(found.Program)
	return found, err
}
