package cluster

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestNames(t *testing.T) {
	for name, valid := range map[string]bool{
		"a": true, "Shop_2-b": true, "": false, "2a": false, "../a": false, "a b": false, "a\n": false, strings.Repeat("a", 41): false,
	} {
		if err := CheckName(name); (err == nil) != valid {
			t.Errorf("%q: %v", name, err)
		}
	}
}

func TestFindHome(t *testing.T) {
	for variable, value := range map[string]string{
		"HELIO_HOME": "", "HELIO_CACHE": "", "HOME": "/u", "XDG_DATA_HOME": "relative", "XDG_CACHE_HOME": "/x",
	} {
		t.Setenv(variable, value)
	}
	got, err := FindHome()
	if err != nil || got.Dir != "/u/.local/share/helio" || got.Cache != "/x/helio" {
		t.Errorf("got %+v, %v", got, err)
	}
	t.Setenv("HELIO_HOME", "/my files")
	_, err = FindHome()
	wantError(t, err, "set HELIO_HOME to a path without it")
}

func TestSaveLoadForget(t *testing.T) {
	home := Home{Dir: t.TempDir()}
	node := Member{Name: "solr-1", Address: "::1", Ports: map[string]int{"http": 1}}
	saved := &Cluster{Name: "a", Role: Solr, Secrets: map[string]string{"token": "hush"}, Members: []Member{node}}
	saved.Overrides = map[string]string{"alerting.pagerduty_key": "hush", "route": "direct"}
	must(t, home.Save(saved))
	got, err := home.Load("a")
	if err != nil || !reflect.DeepEqual(got, saved) || got.Member("solr-1").URL() != "http://[::1]:1" {
		t.Errorf("got %+v, %v", got, err)
	}
	public, _ := os.ReadFile(filepath.Join(home.ClusterDir("a"), "cluster.json"))
	secrets, err := os.Stat(filepath.Join(home.ClusterDir("a"), "secrets.json"))
	if err != nil || secrets.Mode() != 0o600 || strings.Contains(string(public), "hush") {
		t.Errorf("the secret is exposed: %v, %v, %s", secrets, err, public)
	}
	must(t, errors.Join(home.Forget(saved), home.Forget(saved)))
	if _, err := home.Load("a"); !errors.Is(err, ErrNotFound) {
		t.Errorf("after Forget: %v", err)
	}
}

func TestDamagedRecords(t *testing.T) {
	for content, want := range map[string]string{
		`{"format":1,`:                                                       "cluster.json is damaged",
		`{"format":2,"members":{"solr-1":{}}}`:                               "has format 2 and this helio reads up to 1; upgrade helio",
		`{"format":1,"name":"b","role":"solr"}`:                              `does not describe a cluster named "a"`,
		`{"format":1,"name":"a","role":"solr"}`:                              "secrets.json is missing; restore it",
		`{"format":1,"name":"a","role":"solr","members":[{"name":"../.."}]}`: `a member is named "../.."`,
	} {
		home := Home{Dir: t.TempDir()}
		must(t, os.MkdirAll(home.ClusterDir("a"), 0o700))
		must(t, os.WriteFile(filepath.Join(home.ClusterDir("a"), "cluster.json"), []byte(content), 0o600))
		_, err := home.List()
		wantError(t, err, want)
	}
}

func TestPick(t *testing.T) {
	home := Home{Dir: t.TempDir()}
	for name, role := range map[string]Role{"a": Solr, "b": Solr, "m": Meta} {
		must(t, home.Save(&Cluster{Name: name, Role: role}))
	}
	must(t, os.Mkdir(home.ClusterDir("interrupted"), 0o700))
	got, err := home.Pick(Meta, "", "--meta")
	if err != nil || got.Name != "m" {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, c := range []struct {
		role       Role
		name, want string
	}{
		{Solr, "", "more than one Solr cluster (a, b); choose with --flag"},
		{ZooKeeper, "", "`helio zk new NAME`"},
		{ZooKeeper, "z", "`helio zk new z`"},
		{Meta, "a", "is a Solr cluster, not a meta node"},
	} {
		_, err := home.Pick(c.role, c.name, "--flag")
		wantError(t, err, c.want)
	}
}
