package usage

import (
	"cmp"
	"maps"
	"runtime"
	"slices"
)

// Usage is what was spent between two readings. Each figure is the worst host's or node's, and shares run from 0 to 1.
type Usage struct {
	// Measured is false without figures from a host. Only Generator is then known.
	Measured bool `json:"measured"`
	// CPU is of the host's cores or, if that is more, of those that Solr is held to.
	CPU     float64 `json:"cpu"`
	CPUHost string  `json:"cpu_host,omitempty"`
	// SolrCPU is Solr's own part of that.
	SolrCPU float64 `json:"solr_cpu"`
	// GC is the share of the time that a JVM stood still.
	GC     float64 `json:"gc"`
	GCNode string  `json:"gc_node,omitempty"`
	// Disk is the share of the time that a disk was busy.
	Disk         float64 `json:"disk"`
	DiskHost     string  `json:"disk_host,omitempty"`
	ReadBytes    float64 `json:"read_bytes_per_second"`
	WrittenBytes float64 `json:"written_bytes_per_second"`
	MajorFaults  float64 `json:"major_faults_per_second"`
	// Generator is helio's own share of the cores that it can use.
	Generator float64 `json:"generator_cpu"`
}

// rates are the increases of one counter, a second. One that was reset by a restart has none.
func (s scrape) rates(earlier scrape, name string) (byLabel map[string]float64, sum, most float64) {
	byLabel = map[string]float64{}
	for label, value := range s.counters[name] {
		before, known := earlier.counters[name][label]
		if known && value >= before {
			rate := (value - before) / s.at.Sub(earlier.at).Seconds()
			byLabel[label], sum, most = rate, sum+rate, max(most, rate)
		}
	}
	return byLabel, sum, most
}

// Since is the usage after an earlier reading.
func (r Reading) Since(earlier Reading) Usage {
	u := Usage{Generator: (r.ownCPU - earlier.ownCPU) / r.at.Sub(earlier.at).Seconds() / float64(runtime.GOMAXPROCS(0))}
	// The nodes come before the hosts, which need their sum.
	exporters := slices.SortedFunc(maps.Keys(r.scrapes), func(a, b exporter) int { return cmp.Or(cmp.Compare(b.node, a.node), cmp.Compare(a.host, b.host)) })
	solrCores := map[string]float64{}
	for _, e := range exporters {
		now, before := r.scrapes[e], earlier.scrapes[e]
		if e.node == "" {
			u.addHost(e.host, now, before, solrCores[e.host], r.cores)
			continue
		}
		_, cores, _ := now.rates(before, processSeconds)
		solrCores[e.host] += cores
		_, paused, _ := now.rates(before, gcSeconds)
		if paused > u.GC {
			u.GC, u.GCNode = min(paused, 1), e.node
		}
	}
	return u
}

func (u *Usage) addHost(host string, now, before scrape, solrCores float64, heldTo int) {
	modes, all, _ := now.rates(before, cpuSeconds)
	if all == 0 {
		return
	}
	solr := min(solrCores/float64(cmp.Or(heldTo, now.cores)), 1)
	cpu := max(1-(modes["idle"]+modes["iowait"])/all, solr)
	if cpu > u.CPU || !u.Measured {
		u.Measured, u.CPU, u.SolrCPU, u.CPUHost = true, cpu, solr, host
	}
	_, _, busy := now.rates(before, diskSeconds)
	if busy > u.Disk {
		u.Disk, u.DiskHost = min(busy, 1), host
	}
	// The busiest disk, as a sum would count a volume and the disks under it.
	for name, figure := range map[string]*float64{diskRead: &u.ReadBytes, diskWritten: &u.WrittenBytes, majorFaults: &u.MajorFaults} {
		_, _, most := now.rates(before, name)
		*figure = max(*figure, most)
	}
}
