package usage

import (
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"helioscope/platform/solrapi"
)

func TestUsageIsTheIncreaseOfTheExportersCounters(t *testing.T) {
	seconds := 0.0
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintln(w, "# TYPE jvm_gc_collection_seconds summary")
		for series, rate := range map[string]float64{
			`node_cpu_seconds_total{cpu="0",mode="idle"}`: 0.7, `node_cpu_seconds_total{cpu="0",mode="iowait"}`: 0.3,
			`node_cpu_seconds_total{cpu="1",mode="idle"}`: 0.1, `node_cpu_seconds_total{cpu="1",mode="user"}`: 0.9,
			`node_disk_io_time_seconds_total{device="a"}`: 0.3, `node_disk_io_time_seconds_total{device="b"}`: 0.2,
			`node_vmstat_pgmajfault`:                         7,
			`process_cpu_seconds_total`:                      0.4,
			`jvm_gc_collection_seconds_sum{gc="ZGC Pauses"}`: 0.05, `jvm_gc_collection_seconds_sum{gc="ZGC Cycles"}`: 0.9,
		} {
			fmt.Fprintln(w, series, 1000+rate*seconds)
		}
	}))
	defer server.Close()
	exporters := []exporter{{server.URL, "h", ""}, {server.URL, "h", "solr-1"}, {server.URL, "h", "solr-2"}}
	probe := Probe{client: solrapi.New(), exporters: exporters}
	for cores, want := range map[int][2]float64{0: {0.45, 0.4}, 1: {0.8, 0.8}} {
		probe.Cores, seconds = cores, 0
		before := probe.Read(t.Context())
		seconds = 10
		after := probe.Read(t.Context())
		for e, s := range after.scrapes {
			s.at = before.scrapes[e].at.Add(10 * time.Second)
			after.scrapes[e] = s
		}
		u := after.Since(before)
		cpuError := math.Abs(u.CPU-want[0]) + math.Abs(u.SolrCPU-want[1])
		if cpuError+math.Abs(u.GC-0.05)+math.Abs(u.Disk-0.3)+math.Abs(u.MajorFaults-7) > 1e-6 || u.CPUHost != "h" {
			t.Errorf("held to %d cores: %+v", cores, u)
		}
		server.CloseClientConnections()
		if after.Since(Probe{}.Read(t.Context())).Measured {
			t.Error("one reading alone gives figures")
		}
	}
}

func TestACauseIsNamedBeforeItsEffects(t *testing.T) {
	for _, c := range []struct {
		usage     Usage
		load      Load
		name, why string
	}{
		{Usage{CPU: 1, GC: 0.5}, Load{Failed: 0.2, Reason: "no field"}, "errors", "no field"},
		{Usage{CPU: 1}, Load{OfCeiling: 0.6}, "generator", "client"},
		{Usage{CPU: 1, GC: 0.3, GCNode: "solr-2"}, Load{}, "gc", "solr-2"},
		{Usage{CPU: 0.3, Disk: 0.95, MajorFaults: 900}, Load{}, "page-cache", "900"},
		{Usage{CPU: 0.3, Disk: 0.95}, Load{}, "disk", "95%"},
		{Usage{CPU: 0.99, SolrCPU: 0.9, Disk: 0.9}, Load{}, "cpu", "Add cores"},
		{Usage{CPU: 0.99, SolrCPU: 0.2}, Load{}, "cpu", "other work"},
		{Usage{CPU: 0.7, SolrCPU: 0.7}, Load{Slow: true}, "cpu", "70%"},
		{Usage{CPU: 0.7, SolrCPU: 0.7}, Load{Slow: true, Uneven: true}, "none", "a few queries"},
		{Usage{CPU: 0.7, SolrCPU: 0.7}, Load{}, "none", "can take more"},
		{Usage{CPU: 0.1}, Load{Slow: true}, "none", "helio digest"},
		{Usage{}, Load{}, "unknown", "helio attach"},
	} {
		c.usage.Measured = c.usage.CPU > 0
		got := c.usage.Bottleneck(c.load)
		if got.Name != c.name || !strings.Contains(got.Why, c.why) {
			t.Errorf("%+v, %+v: got %+v", c.usage, c.load, got)
		}
	}
}
