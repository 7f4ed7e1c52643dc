// Package service is the one description of a service that every runner works from: local processes, systemd
// or a container. A description is plain data, and making one has no side effects.
package service

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"helioscope/platform/cluster"
	"helioscope/platform/component"
	"helioscope/platform/disk"
)

// Site is where one member runs. The runner decides it, and the description adapts to it.
type Site struct {
	cluster.Member
	// Dir is the member's own folder, and its working directory.
	Dir string
	// Bind is the address that it listens on.
	Bind string
	// User is the account that it runs as, where the runner gives services accounts of their own.
	User string
	// InContainer is true if it has a container to itself. For Logstash and Grafana that is their vendor's image.
	InContainer bool
	// Locate says where a component is on that host.
	Locate func(component.Component) component.Location
}

// OutputFile is the file in a member's folder that has its standard output. In a container that goes to the engine instead.
const OutputFile = "output.log"

// Path returns the path of a file in the member's folder. An absolute name is returned as it is.
func (s Site) Path(name string) string {
	if path.IsAbs(name) {
		return name
	}
	return path.Join(s.Dir, name)
}

// Listen is the address that one of the member's ports binds to.
func (s Site) Listen(port string) string {
	return cluster.Member{Address: s.Bind, Ports: s.Ports}.HostPort(port)
}

// Write writes files, and makes the folders dirs, in the member's folder, which must be on this machine.
func (s Site) Write(files []File, dirs ...string) error {
	for _, dir := range dirs {
		if err := os.MkdirAll(s.Path(dir), 0o700); err != nil {
			return err
		}
	}
	for _, file := range files {
		if err := disk.Write(s.Path(file.Name), file.Content, file.Mode()); err != nil {
			return err
		}
	}
	return nil
}

// Service says how to run one member.
type Service struct {
	Site       Site
	Components []component.Component
	// Dirs and Files are relative to Site.Dir.
	Dirs  []string
	Files []File

	// Command runs in the foreground. It gets Env and a plain PATH, and nothing of the user's environment.
	Command []string
	Env     map[string]string

	// After names the members of the same cluster that are ready before this one starts, and stop after it.
	After []string
	Ready Check
	// StartTimeout is how long it may take to become ready.
	StartTimeout time.Duration
	// StopTimeout is the time between SIGTERM and SIGKILL.
	StopTimeout time.Duration

	// URL is the base address for people and scripts, without credentials.
	URL string
	// Login tells people how to log in there, and holds no secret.
	Login string
	// Warnings are gaps in the settings that do not keep it from running.
	Warnings []string
	// Logs are files that may explain a failed start, besides the command's output.
	Logs []string
}

// ComponentsOf lists what some services need, each once and in order of name.
func ComponentsOf(services []Service) []component.Component {
	byName := map[string]component.Component{}
	for _, svc := range services {
		for _, comp := range svc.Components {
			byName[comp.String()] = comp
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b component.Component) int { return strings.Compare(a.String(), b.String()) })
}

// File is a rendered file.
type File struct {
	Name    string
	Content []byte
	Secret  bool
	// Watched files are read again by the running service, so a change needs no restart.
	Watched bool
}

// Mode is the file's permissions.
func (f File) Mode() fs.FileMode {
	if f.Secret {
		return 0o600
	}
	return 0o644
}

// Script is the POSIX shell script that becomes the service. Runners start this and nothing else, so that no
// command has to be quoted for supervisord, systemd or a Dockerfile.
func (s Service) Script() []byte {
	env := map[string]string{"PATH": "/usr/local/bin:/usr/bin:/bin", "HOME": s.Site.Dir, "LANG": "C.UTF-8"}
	maps.Copy(env, s.Env)
	var script strings.Builder
	fmt.Fprintf(&script, "#!/bin/sh\n# Written by helio, which overwrites any change.\ncd %s || exit\n", shellescape.Quote(s.Site.Dir))
	for _, name := range slices.Sorted(maps.Keys(env)) {
		fmt.Fprintf(&script, "export %s=%s\n", name, shellescape.Quote(env[name]))
	}
	fmt.Fprintf(&script, "exec %s\n", shellescape.QuoteCommand(s.Command))
	return []byte(script.String())
}

// ScriptFile is Script as the file run.sh, which is secret because the environment may hold a password.
func (s Service) ScriptFile() File { return File{Name: "run.sh", Content: s.Script(), Secret: true} }

// Fingerprint changes exactly when a running instance would have to restart to match the description.
func (s Service) Fingerprint() string {
	hash := sha256.New()
	hash.Write(s.Script())
	for _, file := range s.Files {
		if !file.Watched {
			fmt.Fprintf(hash, "\x00%s\x00%d\x00%s", file.Name, len(file.Content), file.Content)
		}
	}
	for _, comp := range s.Components {
		hash.Write([]byte(s.Site.Locate(comp).Digest))
	}
	return hex.EncodeToString(hash.Sum(nil))
}
