package metanode

import (
	"archive/tar"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"helioscope/platform/cluster"
	"helioscope/platform/progress"
	"helioscope/platform/service"
	"helioscope/platform/settings"
	"helioscope/provisioning/lifecycle"
	"helioscope/provisioning/runner/local"
)

// define records a local meta node. It starts nothing.
func define(t *testing.T, overrides settings.Overrides) (*lifecycle.Manager, *cluster.Cluster, settings.Settings) {
	home, report := cluster.Home{Dir: t.TempDir(), Cache: t.TempDir()}, progress.New(io.Discard)
	onThisMachine := func(c *cluster.Cluster) service.Runner { return local.NewRunner(home, c, report) }
	m := &lifecycle.Manager{
		Home: home, Report: report, Overrides: overrides,
		Roles:     map[cluster.Role]lifecycle.Role{cluster.Meta: Role},
		Providers: map[string]lifecycle.Provider{cluster.Local: onThisMachine},
	}
	meta, err := Define(t.Context(), m, cluster.Cluster{Name: "meta"})
	if err != nil {
		t.Fatal(err)
	}
	s, _ := m.Settings(meta)
	return m, meta, s
}

func TestOnlyAMetaNodeThatOthersReachWarnsAndLinksThroughItsGateway(t *testing.T) {
	for host, want := range map[string]string{
		"": "0 warnings, http://127.0.0.1:", "localhost": "0 warnings, http://127.0.0.1:",
		"Meta.Example.com.": "2 warnings, https://meta.example.com:", "2001:db8::5": "2 warnings, https://[2001:db8::5]:",
	} {
		m, meta, s := define(t, settings.Overrides{"public.host": host})
		status, err := m.Status(t.Context(), meta)
		got := fmt.Sprintf("%d warnings, %s", len(status.Warnings), browserURL(meta, s, "console"))
		if err != nil || !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %s, %v", host, got, err)
		}
		if (meta.Member("gateway").Name != "") != (host != "") {
			t.Errorf("%q: the members are %v", host, meta.Members)
		}
	}
}

func TestABundleHasNoSecretButTheProducersAndOnlyANameThatSolrWouldAccept(t *testing.T) {
	bundle := Bundle{Cluster: "shop", Dir: DefaultBundleDir}
	_, meta, s := define(t, nil)
	if !strings.Contains(fmt.Sprint(bundle.Write(io.Discard, meta, s)), "set public.host") {
		t.Error("a closed meta node gave a bundle")
	}
	_, meta, s = define(t, settings.Overrides{"public.host": "meta.example.com"})
	var archive bytes.Buffer
	if err := bundle.Write(&archive, meta, s); err != nil {
		t.Fatal(err)
	}
	for name, secret := range meta.Secrets {
		if strings.Contains(archive.String(), secret) != (name == "amqp_producer_password" || name == "authority_certificate") {
			t.Errorf("%s is in it, or is missing", name)
		}
	}
	reader := tar.NewReader(&archive)
	for header, err := reader.Next(); err == nil; header, err = reader.Next() {
		if !strings.HasPrefix(header.Name, "helio/") || (header.Mode == 0o600) != strings.Contains(header.Name, "password") {
			t.Errorf("%s has the mode %o", header.Name, header.Mode)
		}
	}
	bundle.Host = "other"
	if !strings.Contains(fmt.Sprint(bundle.Write(io.Discard, meta, s)), "meta.example.com, not other") {
		t.Error("a name that the certificate lacks was taken")
	}
}
