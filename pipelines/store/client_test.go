package store

import (
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"helioscope/platform/solrapi"
	"helioscope/platform/timerange"
)

// cannedSolr stands in for a SolrCloud behind TLS and a password, with one day of logs on one core.
func cannedSolr(t *testing.T, replaying bool) Config {
	t.Helper()
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		if user != "helio" || password != "open sesame" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		// While a core replays its update log, only the node's health check says that anything is amiss.
		if replaying && strings.HasSuffix(r.URL.Path, "/health") {
			w.WriteHeader(http.StatusServiceUnavailable)
			fmt.Fprint(w, `{"error":{"msg":"1 out of 1 replicas are currently initializing or recovering"}}`)
			return
		}
		fmt.Fprint(w, `{"status":{"core1":{"lastPublished":"active"}},"cluster":{"live_nodes":["n"],"aliases":{"logs":"logs_20260301"},
			"collections":{"logs_20260301":{"configName":"helio_logs_v1","shards":{"shard1":{"state":"active",
			"replicas":{"r":{"core":"core1","node_name":"n","state":"active","leader":"true"}}}}}}}}`)
	}))
	t.Cleanup(server.Close)
	config := Config{
		URLs: []string{server.URL + "/solr"}, Username: "helio",
		PasswordFile: filepath.Join(t.TempDir(), "password"), CAFile: filepath.Join(t.TempDir(), "ca.pem"),
	}
	if err := errors.Join(
		os.WriteFile(config.PasswordFile, []byte("\ufeffopen sesame\r\n"), 0o600),
		os.WriteFile(config.CAFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	return config
}

func TestOnlyACollectionThatNeverHadACoreIsAbandoned(t *testing.T) {
	for _, c := range []struct {
		coreless bool
		alias    string
		want     bool
	}{{true, "", true}, {false, "", false}, {true, "logs_20260301", false}} {
		shard := solrapi.Shard{Replicas: map[string]solrapi.Replica{"r": {Coreless: c.coreless}}}
		l := Layout{solrapi.State{Aliases: map[string]string{"logs": c.alias}, Collections: map[string]solrapi.Collection{
			"logs_20260301": {Shards: map[string]solrapi.Shard{"shard1": shard}},
		}}}
		s := NewCatalog(nil)
		if s.isAbandoned(l, "logs_20260301", Logs) {
			t.Errorf("%+v: it was given no time", c)
		}
		s.emptySince["logs_20260301"] = time.Now().Add(-2 * abandonedAfter)
		got := s.isAbandoned(l, "logs_20260301", Logs)
		if got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestWhenTheStoreCanBeRead(t *testing.T) {
	for want, c := range map[string]struct {
		replaying bool
		change    func(*Config)
	}{
		"[logs_20260301] <nil>":   {false, func(*Config) {}},
		"is still recovering":     {true, func(*Config) {}},
		"refuses our credentials": {false, func(config *Config) { config.Username = "other" }},
		"unknown authority":       {false, func(config *Config) { config.CAFile = "" }},
	} {
		config := cannedSolr(t, c.replaying)
		c.change(&config)
		client, err := NewClient(config, Limits{})
		if err != nil {
			t.Fatal(err)
		}
		partitions, err := client.Readable(t.Context(), Logs, timerange.Range{})
		got := fmt.Sprint(partitions.Names(), err)
		if !strings.Contains(got, want) {
			t.Errorf("got %s, want %q", got, want)
		}
	}
}
