package fleet

import (
	"fmt"
	"strings"
	"testing"

	"helioscope/platform/cluster"
	"helioscope/provisioning/lifecycle"
)

func TestAttachRefusesASolrThatWouldNotComeBack(t *testing.T) {
	// The meta node does not exist, so a version that passes is stopped by that.
	const passes = "nowhere"
	for _, c := range []struct {
		adopted       bool
		version, want string
	}{
		{true, "9.3.0", "overrides the security policy"},
		{true, "9.4.0", passes},
		{false, "9.6.1", "rejects the options"},
		{false, "9.7.0-SNAPSHOT", passes},
		{false, "9.10.1", passes},
		{false, "10.0.0", passes},
	} {
		m := &lifecycle.Manager{Home: cluster.Home{Dir: t.TempDir()}}
		recorded := &cluster.Cluster{
			Name: "shop", Role: cluster.Solr, Provider: cluster.OverSSH, Adopted: c.adopted, SolrVersion: c.version,
		}
		if err := m.Home.Save(recorded); err != nil {
			t.Fatal(err)
		}
		got := fmt.Sprint(Attach(t.Context(), m, "shop", "nowhere"))
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
