package usage

import (
	"cmp"
	"maps"
	"runtime"
	"slices"
)

// Usage is what was spent between two readings. Each figure is the worst host's or node's, and shares run from 0 to 1.
type Usage struct {
	// Measured is false if no host's exporter answered. The figures of CPU and disk are then unknown.
	Measured bool `json:"measured"`
	// CPU is the busy share of the host's cores, or of the cores that Solr is limited to if that share is higher.
	CPU     float64 `json:"cpu"`
	CPUHost string  `json:"cpu_host,omitempty"`
	// SolrCPU is the share that Solr itself used on that host.
	SolrCPU float64 `json:"solr_cpu"`
	// GC is the share of the time that a JVM was paused for garbage collection.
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

// rates has the increase a second of each series of a counter, by its label.
type rates map[string]float64

// ratesSince leaves out a series that is new, or that a restart has reset.
func (s scrape) ratesSince(earlier scrape, counter string) rates {
	found := rates{}
	for label, value := range s.counters[counter] {
		before, known := earlier.counters[counter][label]
		if known && value >= before {
			found[label] = (value - before) / s.at.Sub(earlier.at).Seconds()
		}
	}
	return found
}

func (r rates) sum() (total float64) {
	for _, rate := range r {
		total += rate
	}
	return total
}

func (r rates) highest() (peak float64) {
	for _, rate := range r {
		peak = max(peak, rate)
	}
	return peak
}

// Since is the usage between an earlier reading and this one.
func (r Reading) Since(earlier Reading) Usage {
	ownCores := float64(r.ownCPU-earlier.ownCPU) / float64(r.at.Sub(earlier.at))
	u := Usage{Generator: ownCores / float64(runtime.GOMAXPROCS(0))}
	// The nodes come first, because a host's figures need the CPU of all its nodes.
	exporters := slices.SortedFunc(maps.Keys(r.scrapes), func(a, b exporter) int {
		return cmp.Or(cmp.Compare(b.node, a.node), cmp.Compare(a.host, b.host))
	})
	solrCores := map[string]float64{}
	for _, e := range exporters {
		now, before := r.scrapes[e], earlier.scrapes[e]
		if e.node == "" {
			solrCPU := min(solrCores[e.host]/float64(cmp.Or(r.coreLimit, now.cores)), 1)
			u.addHost(e.host, now, before, solrCPU)
			continue
		}
		solrCores[e.host] += now.ratesSince(before, processSeconds).sum()
		paused := now.ratesSince(before, gcSeconds).sum()
		if paused > u.GC {
			u.GC, u.GCNode = min(paused, 1), e.node
		}
	}
	return u
}

// addHost keeps those of a host's figures that are the worst so far.
func (u *Usage) addHost(host string, now, before scrape, solrCPU float64) {
	modes := now.ratesSince(before, cpuSeconds)
	if modes.sum() == 0 {
		return
	}
	cpu := max(1-(modes["idle"]+modes["iowait"])/modes.sum(), solrCPU)
	if cpu > u.CPU || !u.Measured {
		u.CPU, u.SolrCPU, u.CPUHost = cpu, solrCPU, host
	}
	u.Measured = true
	// Only the busiest disk counts, because a sum would count both a volume and the disks under it.
	highest := func(counter string) float64 { return now.ratesSince(before, counter).highest() }
	busy := highest(diskSeconds)
	if busy > u.Disk {
		u.Disk, u.DiskHost = min(busy, 1), host
	}
	u.ReadBytes = max(u.ReadBytes, highest(diskRead))
	u.WrittenBytes = max(u.WrittenBytes, highest(diskWritten))
	u.MajorFaults = max(u.MajorFaults, highest(majorFaults))
}
