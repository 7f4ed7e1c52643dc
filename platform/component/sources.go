package component

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// Conda is the conda-forge package of the component's name and version.
type Conda struct {
	// Program is the main program's path in the package.
	Program string
	// With pins dependencies. Alone leaves them all out.
	With  []string
	Alone bool
	// Size is the disk that the download and the installed files need together.
	Size uint64
}

func (s Conda) diskNeeded() uint64 { return s.Size }

func (s Conda) locate(dir string) Location {
	return Location{Root: dir, Program: filepath.Join(dir, s.Program)}
}

func (s Conda) install(ctx context.Context, job installation) error {
	args := append([]string{job.dir, job.component.Name + "=" + job.component.Version}, s.With...)
	if s.Alone {
		args = append(args, "--no-deps")
	}
	if job.forHosts {
		args = append(args, "--relocate-prefix", HostCache.dirOf(job.component))
	}
	return job.runScript(ctx, "conda-create.sh", args...)
}

// Debian is the program on PATH if one works, and otherwise the system's package, unpacked and not installed.
type Debian struct {
	Packages, Libraries []string
	// Program is the program's path in the package, and OtherName what its makers call it.
	Program, OtherName string
	// Probe and ProbeInput are arguments and input with which a usable program exits 0.
	Probe      []string
	ProbeInput string
	// SystemOnly is for a package that does not work unless it is installed.
	SystemOnly bool
}

// SystemPackages are what to install with apt. The optional libraries, which end in "?", are left to apt's own dependencies.
func (s Debian) SystemPackages() []string {
	isOptional := func(name string) bool { return strings.HasSuffix(name, "?") }
	return slices.DeleteFunc(slices.Concat(s.Packages, s.Libraries), isOptional)
}

func (Debian) diskNeeded() uint64 { return 400e6 }

func (s Debian) locate(dir string) Location {
	for _, name := range []string{filepath.Base(s.Program), s.OtherName, "/" + s.Program} {
		path, err := exec.LookPath(name)
		if err == nil && s.works(path) {
			return Location{Program: path}
		}
	}
	return Location{Root: dir, Program: filepath.Join(dir, s.Program)}
}

func (s Debian) works(program string) bool {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	probe := exec.CommandContext(ctx, program, s.Probe...)
	probe.Stdin = strings.NewReader(s.ProbeInput)
	return probe.Run() == nil
}

func (s Debian) install(ctx context.Context, job installation) error {
	return job.runScript(ctx, "unpack-debs.sh", slices.Concat([]string{job.dir}, s.Packages, s.Libraries)...)
}

// Maker is a package in its maker's own apt repository. Only an image installs one: elsewhere it is the user's to install.
type Maker struct {
	Repository string
	// KeyURL has the key that signs the repository, which must have this Fingerprint.
	KeyURL, Fingerprint string
	// PackageVersion is the format of the component's version in apt.
	PackageVersion string
	// Program is the program's path in the package.
	Program string
}

func (Maker) diskNeeded() uint64 { return 0 }

func (Maker) locate(dir string) Location { return Location{Root: dir} }

func (Maker) install(context.Context, installation) error { return errors.ErrUnsupported }

// Self is the running binary. A runner copies it to wherever its services can count on finding it.
type Self struct{}

func (Self) diskNeeded() uint64 { return 0 }

func (Self) install(context.Context, installation) error { return nil }

func (Self) locate(string) Location { return locateSelf() }

var locateSelf = sync.OnceValue(func() Location {
	// This path stays valid when a new build replaces the file.
	const program = "/proc/self/exe"
	content, _ := os.ReadFile(program)
	return Location{Program: program, Digest: fmt.Sprintf("%x", sha256.Sum256(content))}
})
