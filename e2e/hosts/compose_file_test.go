//go:build hosts

package hosts

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"helioscope/e2e/stack"
	"helioscope/lab/demo"
	"helioscope/meta-node/compose"
	"helioscope/platform/component"
)

// project is a copy of the files that Compose reads, so that a developer's own .env and settings do not count.
func project(t *testing.T, env ...string) shell {
	dir := t.TempDir()
	shell{dir: stack.InRepository("")}.run(t, "cp", "--parents",
		"docker-compose.yml", "meta-node/compose/services.yml", "meta-node/Dockerfile", "meta-node/site/README.md", dir)
	return shell{dir: dir, env: env}
}

type composeService struct {
	Image, Restart string
	WorkingDir     string `json:"working_dir"`
	MemLimit       string `json:"mem_limit"`
	Scale          *int
	Build          struct{ Context, Dockerfile string }
	Healthcheck    struct{ Test []string }
	Environment    map[string]string
	Ports          []struct {
		HostIP    string `json:"host_ip"`
		Published string
	}
	Volumes []struct {
		Type, Source, Target string
		ReadOnly             bool `json:"read_only"`
	}
}

func resolve(t *testing.T, p shell) map[string]composeService {
	var config struct{ Services map[string]composeService }
	check(t, json.Unmarshal([]byte(p.run(t, "docker-compose", "--profile", "*", "config", "--format", "json")), &config))
	return config.Services
}

func TestComposeFileHasAServiceForEachDescriptionAndEveryFileThatItMounts(t *testing.T) {
	services := resolve(t, project(t))
	folders, err := compose.MetaFolders()
	check(t, err)
	folders = append(folders, demo.ContainerFolders()...)
	for _, folder := range folders {
		name := filepath.Base(folder)
		if name != "data" && services[name].WorkingDir != folder {
			t.Errorf("no service runs in %s", folder)
		}
	}
	for name, svc := range services {
		if svc.MemLimit == "" || svc.WorkingDir != "" && (svc.Restart != "unless-stopped" || svc.Healthcheck.Test == nil) {
			t.Errorf("%s lacks a memory limit, a restart policy or a health check", name)
		}
		for _, volume := range svc.Volumes {
			_, missing := os.Stat(volume.Source)
			switch {
			case volume.Type == "bind" && (missing != nil || !volume.ReadOnly):
				t.Errorf("%s mounts %+v: %v", name, volume, missing)
			case volume.Type == "volume" && volume.Source != "state" && !slices.Contains(folders, volume.Target):
				t.Errorf("%s mounts %+v, where the image has no folder", name, volume)
			case volume.Source == "state" && svc.WorkingDir != "":
				t.Errorf("%s can read every secret", name)
			}
		}
	}
	_, err = os.Stat(filepath.Join(services["helio"].Build.Context, services["helio"].Build.Dockerfile))
	check(t, err)
	images := map[string]string{
		"logstash": "logstash:" + component.Logstash.Version,
		"grafana":  "grafana/grafana:" + component.Grafana.Version,
	}
	for name, image := range images {
		svc := services[name]
		if svc.Image != image || !svc.Volumes[0].ReadOnly || svc.Scale != nil {
			t.Errorf("%s is %+v", name, svc)
		}
	}
}

func TestEachVariableHasADefaultAndIsDocumented(t *testing.T) {
	manual, err := os.ReadFile(stack.InRepository("docs/compose.md"))
	check(t, err)
	files := project(t).run(t, "cat", "docker-compose.yml", "meta-node/compose/services.yml")
	variables := regexp.MustCompile(`\$\{?(\w+)(:-[^}])?`).FindAllStringSubmatch(files, -1)
	for _, variable := range variables {
		if variable[2] == "" || !strings.Contains(string(manual), "`"+variable[1]+"`") {
			t.Errorf("%s has no default, or docs/compose.md lacks it", variable[1])
		}
	}
	if len(variables) < 4 {
		t.Errorf("only %v were seen", variables)
	}
}

func TestOnlyPortsWithTLSLeaveLoopbackAndOnlyByASetting(t *testing.T) {
	open := func(p shell) string {
		var ports []string
		services := resolve(t, p)
		for _, name := range slices.Sorted(maps.Keys(services)) {
			for _, port := range services[name].Ports {
				if port.HostIP != "127.0.0.1" {
					ports = append(ports, port.HostIP+":"+port.Published)
				}
			}
		}
		return fmt.Sprint(ports)
	}
	p := project(t)
	check(t, stack.Equal("open ports", open(p), "[]"))
	check(t, os.WriteFile(p.dir+"/.env", []byte("HELIO_PUBLIC_BIND=10.0.0.5\r\nHELIO_STORE_HEAP=2GiB\r\nHELIO_ROUTE=direct\r\n"), 0o600))
	check(t, stack.Equal("open ports", open(p), "[10.0.0.5:8443 10.0.0.5:8444 10.0.0.5:8445 10.0.0.5:8446 10.0.0.5:5671]"))

	services := resolve(t, p)
	env := services["helio"].Environment
	settings := [...]string{env["HELIO_STORE_HEAP"], env["HELIO_ROUTE"], env["HELIO_PUBLIC_BIND"]}
	check(t, stack.Equal("helio's settings", settings, [...]string{"2GiB", "direct", "0.0.0.0"}))
	logstash := services["logstash"]
	if logstash.Scale == nil || *logstash.Scale != 0 || strings.Contains(logstash.Image, "logstash") {
		t.Errorf("the direct route has %+v", logstash)
	}
}
