// Package usage measures what a cluster's hosts and JVMs spend during a load, and names the bottleneck.
package usage

import (
	"context"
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

// Probe reads the exporters that the meta node scrapes. It asks them itself, at the very start and end of a step, because
// Prometheus would have only a sample or two in that time. The zero Probe has no exporters.
type Probe struct {
	exporters []exporter
	// client has the login and the dialer for the exporters.
	client *solrapi.Client
	// Cores is the number of cores that Solr is limited to on each host, or 0 for no limit.
	Cores int
}

type exporter struct {
	address, host string
	// node is the Solr node that a JVM's exporter runs in, or "" for a host's exporter.
	node string
}

// NewProbe is for a cluster that is attached to this meta node.
func NewProbe(c, meta *cluster.Cluster) Probe {
	p := Probe{client: solrapi.New()}
	scheme := "http://"
	if c.Needs(cluster.Authentication) {
		p.client = fleet.ScrapeAccess(meta).Client()
		scheme = "https://"
	}
	p.client.Transport.DialContext = c.Dial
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
	at time.Time
	// ownCPU is the CPU time that this process has used.
	ownCPU    time.Duration
	coreLimit int
	scrapes   map[exporter]scrape
}

type scrape struct {
	at time.Time
	// counters are by name, and then by the label that tells them apart.
	counters map[string]map[string]float64
	cores    int
}

// counterLabels has the counters that are kept, each with the label that tells its series apart.
var counterLabels = map[string]string{
	cpuSeconds: "mode", diskSeconds: "device", diskRead: "device", diskWritten: "device", gcSeconds: "gc",
	majorFaults: "", processSeconds: "",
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

// Read asks all exporters at once. It does so after ctx has ended too, so that an interrupted step still gets its figures.
func (p Probe) Read(ctx context.Context) Reading {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), scrapeTimeout)
	defer cancel()
	var own syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &own) // It fails only for a bad argument.
	ownCPU := time.Duration(own.Utime.Nano() + own.Stime.Nano())
	reading := Reading{at: time.Now(), ownCPU: ownCPU, coreLimit: p.Cores, scrapes: map[exporter]scrape{}}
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
	response, err := p.client.With(e.address).Open(ctx, solrapi.Request{Path: "metrics"})
	if err != nil {
		return s, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return s, solrapi.Refusal(response)
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(response.Body)
	if err != nil {
		return s, err
	}
	for name, label := range counterLabels {
		s.counters[name] = map[string]float64{}
		for _, metric := range families[name].GetMetric() {
			key := ""
			for _, pair := range metric.GetLabel() {
				if pair.GetName() == label {
					key = pair.GetValue()
				}
			}
			// Each core has one series for its idle time.
			if key == "idle" {
				s.cores++
			}
			// The cycles of ZGC and Shenandoah run beside the application, and do not pause it.
			if !strings.HasSuffix(key, "Cycles") {
				// A metric has only one of these types, and the others are 0.
				value := metric.GetCounter().GetValue() + metric.GetUntyped().GetValue() + metric.GetSummary().GetSampleSum()
				s.counters[name][key] += value
			}
		}
	}
	return s, nil
}
