// Package usage measures what a cluster's hosts and JVMs spend during a load, and names the bottleneck.
package usage

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	jmxexporter "helioscope/agents/jmx_exporter"
	"helioscope/platform/cluster"
	"helioscope/platform/solrapi"
	"helioscope/provisioning/fleet"
)

const scrapeTimeout = 10 * time.Second

// Probe reads the exporters that the meta node scrapes. It asks them itself, so that a window is the step's to the
// second, where Prometheus would have a sample or two. The zero Probe has none.
type Probe struct {
	exporters []exporter
	access    *solrapi.Client
	// Cores is how many Solr is held to on each host, or 0.
	Cores int
}

type exporter struct {
	address, host string
	// node is "" for a host's own exporter.
	node string
}

// NewProbe is for a cluster that is attached to this meta node.
func NewProbe(c, meta *cluster.Cluster) Probe {
	p, scheme := Probe{access: solrapi.New()}, "http://"
	if c.Remote() {
		p.access, scheme = fleet.ScrapeAccess(meta).Client(), "https://"
	}
	p.access.Transport.DialContext = c.Dial
	for _, member := range c.MembersOf("node_exporter") {
		p.exporters = append(p.exporters, exporter{scheme + member.HostPort("http"), member.Host, ""})
	}
	for _, member := range c.MembersOf("solr") {
		p.exporters = append(p.exporters, exporter{scheme + member.HostPort(jmxexporter.Port), member.Host, member.Name})
	}
	return p
}

// Hosts is the probe without the JVMs, whose exporter is too costly to ask each second.
func (p Probe) Hosts() Probe {
	p.exporters = slices.DeleteFunc(slices.Clone(p.exporters), func(e exporter) bool { return e.node != "" })
	return p
}

// Reading is the counters at one time. An exporter that did not answer is missing.
type Reading struct {
	at      time.Time
	ownCPU  float64
	cores   int
	scrapes map[exporter]scrape
}

type scrape struct {
	at time.Time
	// counters are by name, and then by the label that tells them apart.
	counters map[string]map[string]float64
	cores    int
}

// The counters that are kept, each with the label that matters.
var wanted = map[string]string{
	cpuSeconds: "mode", diskSeconds: "device", diskRead: "device", diskWritten: "device", majorFaults: "", processSeconds: "", gcSeconds: "gc",
}

const (
	cpuSeconds     = "node_cpu_seconds_total"
	diskSeconds    = "node_disk_io_time_seconds_total"
	diskRead       = "node_disk_read_bytes_total"
	diskWritten    = "node_disk_written_bytes_total"
	majorFaults    = "node_vmstat_pgmajfault"
	processSeconds = "process_cpu_seconds_total"
	gcSeconds      = "jvm_gc_collection_seconds"
)

// Read asks all exporters at once. It does so after ctx has ended too, as a stopped step keeps its figures.
func (p Probe) Read(ctx context.Context) Reading {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), scrapeTimeout)
	defer cancel()
	var own syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &own) // It fails only for a bad argument.
	reading := Reading{at: time.Now(), ownCPU: time.Duration(own.Utime.Nano() + own.Stime.Nano()).Seconds(), cores: p.Cores, scrapes: map[exporter]scrape{}}
	var asking sync.WaitGroup
	var mu sync.Mutex
	for _, e := range p.exporters {
		asking.Go(func() {
			s, err := p.scrape(ctx, e)
			if err == nil {
				mu.Lock()
				defer mu.Unlock()
				reading.scrapes[e] = s
			}
		})
	}
	asking.Wait()
	return reading
}

func (p Probe) scrape(ctx context.Context, e exporter) (scrape, error) {
	s := scrape{at: time.Now(), counters: map[string]map[string]float64{}}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, e.address+"/metrics", nil)
	if err != nil {
		return s, err
	}
	if p.access.Username != "" {
		request.SetBasicAuth(p.access.Username, p.access.Password)
	}
	response, err := p.access.Transport.RoundTrip(request)
	if err != nil {
		return s, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return s, fmt.Errorf("%s answered %s", e.address, response.Status)
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(response.Body)
	for name, label := range wanted {
		s.counters[name] = map[string]float64{}
		for _, metric := range families[name].GetMetric() {
			key := ""
			for _, pair := range metric.GetLabel() {
				if pair.GetName() == label {
					key = pair.GetValue()
				}
			}
			if key == "idle" {
				s.cores++
			}
			// The cycles of ZGC and Shenandoah run beside the application.
			if !strings.HasSuffix(key, "Cycles") {
				s.counters[name][key] += metric.GetCounter().GetValue() + metric.GetUntyped().GetValue() + metric.GetSummary().GetSampleSum()
			}
		}
	}
	return s, err
}
