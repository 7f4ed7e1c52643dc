package metanode

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"helioscope/platform/cluster"
	"helioscope/platform/disk"
	"helioscope/platform/service"
	"helioscope/platform/settings"
	"helioscope/provisioning/lifecycle"
)

func TestAccessShowsTheIngestTokenOfAClosedMetaNodeToo(t *testing.T) {
	_, meta, s := define(t, nil)
	want := Endpoint{Name: "ingest", URL: Indexer(meta).URL + "/api/v1/ingest", Password: Indexer(meta).Token}
	got := Endpoints(meta, s)
	hasCollectd := slices.ContainsFunc(got, func(e Endpoint) bool { return e.Name == "collectd" })
	if !slices.Contains(got, want) || want.Password == "" || hasCollectd {
		t.Errorf("got %v", got)
	}
}

// onLogstashRoute describes the Logstash of a meta node that takes collectd's protocol.
func onLogstashRoute(t *testing.T, overrides settings.Overrides) (*cluster.Cluster, settings.Settings, service.Service) {
	home := t.TempDir()
	if err := disk.Write(filepath.Join(home, "bin/logstash"), nil, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(home, "auth"), []byte("web: hush\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	m, meta, s := define(t, overrides.Merge(settings.Overrides{
		"route": "logstash", "logstash.home": home, "logstash.collectd_auth_file": filepath.Join(home, "auth"),
	}))
	env := lifecycle.Environment{Home: m.Home, Cluster: meta, Settings: s}
	svc, err := describeLogstash(env, service.Site{Member: meta.Member("logstash"), Dir: home, Bind: "127.0.0.1"})
	if err != nil {
		t.Fatal(err)
	}
	return meta, s, svc
}

func TestAccessShowsWhereLogstashListensForCollectd(t *testing.T) {
	for _, c := range []struct{ publicHost, shown, bound string }{
		{"", "127.0.0.1", "127.0.0.1"},
		{"meta.example.com", "meta.example.com", "0.0.0.0"},
	} {
		meta, s, svc := onLogstashRoute(t, settings.Overrides{"public.host": c.publicHost})
		want := Endpoint{Name: "collectd", URL: fmt.Sprintf("udp://%s:%d", c.shown, svc.Site.Ports["collectd"])}
		got := Endpoints(meta, s)
		if !slices.Contains(got, want) || svc.Env["HELIO_BIND"] != c.bound {
			t.Errorf("got %v, on %s", got, svc.Env["HELIO_BIND"])
		}
	}
}

func TestLogstashPostsToEveryIndexer(t *testing.T) {
	meta, _, svc := onLogstashRoute(t, settings.Overrides{"indexer.count": "2"})
	for variable, name := range map[string]string{"HELIO_INGEST_URL": "indexer-1", "HELIO_INGEST_URL_2": "indexer-2"} {
		if svc.Env[variable] != meta.Member(name).URL()+"/api/v1/ingest" || !slices.Contains(svc.After, name) {
			t.Errorf("%s is %q, and it starts after %v", variable, svc.Env[variable], svc.After)
		}
	}
}
