package grafana

import (
	"errors"
	"os"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"helioscope/platform/cluster"
	"helioscope/platform/disk"
	"helioscope/platform/service"
)

func TestFind(t *testing.T) {
	home, path := t.TempDir(), t.TempDir()
	t.Setenv("PATH", path)
	if _, err := find("", home); !errors.Is(err, ErrNotInstalled) {
		t.Errorf("with none: %v", err)
	}
	if _, err := find(home, ""); err == nil || errors.Is(err, ErrNotInstalled) || !strings.Contains(err.Error(), "grafana.home is not") {
		t.Errorf("with a wrong setting: %v", err)
	}
	want := Installation{home, home + "/bin/grafana", home + "/data/plugins-bundled"}
	if err := errors.Join(disk.Write(want.Program, nil, 0o700), disk.Write(home+"/conf/defaults.ini", nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	byPackage, _ := find("", home)
	bySetting, _ := find(home, "/absent")
	_ = os.Symlink(want.Program, path+"/grafana")
	byPath, err := find("", "/absent")
	if byPath != want || bySetting != want || byPackage != want {
		t.Errorf("got %v, %v and %v, %v", byPath, bySetting, byPackage, err)
	}
}

func TestTheProviderReadsTheFolderOfTheBoardsAndThePasswordStaysInItsFile(t *testing.T) {
	site := service.Site{Member: cluster.Member{Address: "127.0.0.1", Ports: map[string]int{"http": 3001}}, Dir: "/g", Bind: "127.0.0.1"}
	svc := Describe(site, Options{AdminPassword: "hush", Dashboards: map[string][]byte{"helio-overview.json": []byte("{}")}})
	files := map[string]string{}
	for _, file := range svc.Files {
		files[site.Path(file.Name)] = string(file.Content)
		if strings.Contains(string(file.Content), "hush") != file.Secret {
			t.Errorf("%s has the mode %s", file.Name, file.Mode())
		}
	}
	var provisioning struct {
		Providers []struct{ Options struct{ Path string } }
	}
	if err := yaml.Unmarshal([]byte(files["/g/provisioning/dashboards/helio.yml"]), &provisioning); err != nil {
		t.Fatal(err)
	}
	if files[provisioning.Providers[0].Options.Path+"/helio-overview.json"] != "{}" {
		t.Errorf("it reads %+v", provisioning)
	}
	for _, line := range []string{
		"admin_password = $__file{/g/admin-password}\n", "http_addr = 127.0.0.1\nhttp_port = 3001\n", "reporting_enabled = false\n",
	} {
		if !strings.Contains(files["/g/grafana.ini"], line) {
			t.Errorf("grafana.ini lacks %q", line)
		}
	}
}

func TestGrafanaIsToldWhereItsPrometheusPluginIs(t *testing.T) {
	for installation, want := range map[Installation]string{
		OnHost(PackageHome):       "/var/lib/grafana/plugins-bundled",
		OnHost(PackageHome + "/"): "/var/lib/grafana/plugins-bundled",
		OnHost("/opt/grafana"):    "/opt/grafana/data/plugins-bundled",
		Unpacked(PackageHome):     "/usr/share/grafana/data/plugins-bundled",
	} {
		site := service.Site{Member: cluster.Member{Ports: map[string]int{"http": 3001}}}
		config := string(Describe(site, Options{Installation: installation}).Files[0].Content)
		paths, _, _ := strings.Cut(config, "[server]")
		if !strings.Contains(paths, "\nbundled_plugins = "+want+"\n") {
			t.Errorf("%v: got %s", installation, paths)
		}
	}
}
