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

// packagePlugins is where the deb and rpm packages move the bundled plug-ins. Only their own service tells Grafana so.
const packagePlugins = "/var/lib/grafana/plugins-bundled"

// Unpacked is the installation that an archive or the maker's image has in a folder.
func Unpacked(home string) Installation {
	return Installation{Home: home, Program: home + "/bin/grafana", BundledPlugins: home + "/data/plugins-bundled"}
}

// OnHost is the installation in a folder of another host. In the packages' folder it is taken for a package's.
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
	// An archive may have been unpacked in the packages' folder.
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
			return found, fmt.Errorf("grafana.home is not a Grafana installation (%s); set it to the folder that has bin/grafana and conf/defaults.ini", err.Error())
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
	if err == nil {
		return found, nil
	}
	return Installation{}, ErrNotInstalled
}

func installedIn(home string) (Installation, error) {
	if _, err := os.Stat(filepath.Join(home, "conf", "defaults.ini")); err != nil {
		return Installation{}, err
	}
	found := Unpacked(filepath.Clean(home))
	_, err := exec.LookPath(found.Program)
	return found, err
}
