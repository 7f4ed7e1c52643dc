package fleet

import (
	"slices"
	"strings"
	"testing"

	"helioscope/platform/cluster"
	"helioscope/platform/component"
	"helioscope/platform/service"
)

func TestANodeBindsItsOwnPortAndHasNoStopPort(t *testing.T) {
	site := service.Site{
		Member: cluster.Member{Address: "127.0.0.1", Ports: map[string]int{"http": 8001}},
		Dir:    "/node", Bind: "127.0.0.1", Locate: component.Cache{Dir: "/cache"}.Locate,
	}
	for version, want := range map[string][]string{
		"9.10.1": {"SOLR_PORT=8001", "SOLR_JETTY_HOST=127.0.0.1"},
		"10.0.0": {"SOLR_PORT_LISTEN=8001", "SOLR_HOST_BIND=127.0.0.1"},
	} {
		files := SolrNode{Version: version, Heap: 1 << 30, ZooKeeper: "zk:1/a"}.Describe(site).Files
		include := files[slices.IndexFunc(files, func(f service.File) bool { return f.Name == "solr.in.sh" })].Content
		for _, line := range append(want, "STOP_PORT=-1", "SOLR_HEAP=1024m", "ZK_HOST=zk:1/a") {
			if !strings.Contains(string(include), "\n"+line+"\n") {
				t.Errorf("%s lacks %s:\n%s", version, line, include)
			}
		}
	}
}
