package fleet

import (
	"fmt"
	"strings"
	"testing"

	"helioscope/platform/cluster"
	"helioscope/platform/settings"
)

func TestNodesGoToHostsAndThenDisksInTurn(t *testing.T) {
	hosts := []cluster.Host{{Name: "a", Disks: []string{"/1", "/2"}}, {Name: "b"}}
	c := &cluster.Cluster{Provider: cluster.OverSSH, Nodes: 5, Meta: "meta", Hosts: hosts}
	var got []string
	for _, member := range SolrRole(c, settings.Settings{}) {
		got = append(got, member.Name+"@"+member.Host+member.Disk)
	}
	const want = "solr-1@a/1 solr-2@b solr-3@a/2 solr-4@b solr-5@a/1 " +
		"collectd-1@a node_exporter-1@a agent-1@a collectd-2@b node_exporter-2@b agent-2@b"
	if strings.Join(got, " ") != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestCountingNodes(t *testing.T) {
	for _, c := range []struct {
		provider               string
		listed, nodes, perHost int
		want                   string
	}{
		{"local", 0, 0, 0, "2 0 <nil>"},
		{"ssh", 3, 0, 0, "3 1 <nil>"},
		{"ssh", 3, 0, 2, "6 2 <nil>"},
		{"ssh", 3, 4, 0, "4 2 <nil>"},
		{"ssh", 3, 7, 2, "7 2 7 nodes do not fit on 3 hosts"},
		{"ec2", 0, 0, 0, "2 1 <nil>"},
		{"ec2", 0, 0, 3, "6 3 <nil>"},
	} {
		counted := &cluster.Cluster{Provider: c.provider, Hosts: make([]cluster.Host, c.listed), Nodes: c.nodes, NodesPerHost: c.perHost}
		err := countNodes(counted)
		got := fmt.Sprintln(counted.Nodes, counted.NodesPerHost, err)
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestAHeapLeavesRoomForThePageCache(t *testing.T) {
	const GiB = 1 << 30
	for _, c := range []struct {
		wanted, memory uint64
		nodes          int
		want           string
	}{
		{0, 0, 2, "512 MiB  <nil>"},
		{0, 1900 << 20, 1, "512 MiB  <nil>"},
		{0, 63 * GiB, 1, "15872 MiB  <nil>"},
		{0, 64 * GiB, 4, "4096 MiB  <nil>"},
		{0, 512 * GiB, 1, "31744 MiB  <nil>"},
		{6 * GiB, 16 * GiB, 2, "6144 MiB the heaps on h take 12 GiB of its 16 GiB, which leaves little"},
		{8 * GiB, 16 * GiB, 2, "8192 MiB  the heaps on h take 16 GiB of its 16 GiB; lower"},
	} {
		heap, warning, err := heapOf(c.wanted, cluster.Host{Name: "h", Memory: c.memory}, c.nodes)
		got := fmt.Sprintln(heap>>20, "MiB", warning, err)
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestAttachNeedsAWayInBothDirections(t *testing.T) {
	home := cluster.Home{Dir: t.TempDir()}
	for _, c := range []struct{ provider, metaProvider, endpoint, want string }{
		{"local", "local", "", "<nil>"},
		{"local", "ssh", "10.0.0.1", "cannot scrape it"},
		{"ssh", "local", "", "set public.host"},
		{"ssh", "local", "127.0.0.1", "started with public.host: 127.0.0.1, by which each host of shop would reach only itself; change"},
		{"bundle", "local", "localhost", "started with public.host: localhost"},
		{"ssh", "ssh", "::1", "as address: in the inventory"},
		{"ssh", "local", "meta.example.com", "<nil>"},
		{"ssh", "ec2", "", "has not been created whole"},
		{"ec2", "ssh", "10.0.0.1", "<nil>"},
	} {
		meta := &cluster.Cluster{Name: "meta", Role: cluster.Meta, Provider: c.metaProvider, Endpoint: c.endpoint}
		if err := home.Save(meta); err != nil {
			t.Fatal(err)
		}
		got := fmt.Sprint(CheckAttach(home, &cluster.Cluster{Name: "shop", Provider: c.provider}, "meta"))
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
