package usage

import (
	"fmt"

	"helioscope/platform/render"
)

// Bottleneck is what held a load back.
type Bottleneck struct {
	// Name is errors, generator, throttle, gc, page-cache, disk, cpu, none or unknown.
	Name string `json:"name"`
	Why  string `json:"why"`
}

// Load is what is known of a load besides its usage.
type Load struct {
	// Failed is the share of requests that failed other than by a timeout. Reason is the first one's error.
	Failed float64
	Reason string
	// OfCeiling is the load's rate as a share of the rate that helio itself can send.
	OfCeiling float64
	// Slow says that the load missed a latency target. Queues cause that well before a resource is used up.
	Slow bool
	// Uneven says that a few requests took so much longer than most that a queue does not explain it.
	Uneven bool
}

// MaxErrorShare is the share of requests that may fail before the errors are the bottleneck.
const MaxErrorShare = 0.01

// The figures from which something counts as the bottleneck.
const (
	nearCeiling = 0.5
	saturated   = 0.85
	// queueing is how busy a resource has to be to explain a missed latency target.
	queueing = 0.65
	highGC   = 0.15
	// highFaults is in major page faults a second.
	highFaults = 100
)

// Bottleneck names what limited a load. It tries causes before their effects, because garbage collection and page faults
// also keep the CPU and the disk busy.
func (u Usage) Bottleneck(load Load) Bottleneck {
	named := func(name, why string, args ...any) Bottleneck { return Bottleneck{name, fmt.Sprintf(why, args...)} }
	busy := saturated
	if load.Slow && !load.Uneven {
		busy = queueing
	}
	cpu, solrCPU := render.Percent(u.CPU), render.Percent(u.SolrCPU)
	switch {
	case load.Failed > MaxErrorShare:
		return named("errors", "%s of the requests failed, the first with: %s", render.Percent(load.Failed), load.Reason)
	case load.OfCeiling >= nearCeiling || u.Generator >= saturated:
		return named("generator", "The client is the limit: it ran at %s of its own ceiling, on %s of its CPU. "+
			"Run it on a larger machine, or on several.", render.Percent(load.OfCeiling), render.Percent(u.Generator))
	case u.GC >= highGC:
		return named("gc", "%s stood still in garbage collection for %s of the time. Give it more heap.", u.GCNode, render.Percent(u.GC))
	case !u.Measured:
		return named("unknown", "No host's exporter answered. `helio attach` or `helio adopt` installs them.")
	case u.MajorFaults >= highFaults && u.Disk >= busy/2:
		return named("page-cache", "The index does not fit in memory: %s pages a second were read from disk on %s. "+
			"Leave more memory outside the heap.", render.Figure(u.MajorFaults), u.DiskHost)
	case u.Disk >= busy && u.Disk > u.CPU:
		return named("disk", "A disk of %s was busy %s of the time. Use faster disks, or more hosts.", u.DiskHost, render.Percent(u.Disk))
	case u.CPU >= busy && u.SolrCPU < u.CPU/2:
		return named("cpu", "The CPU of %s was %s busy, but Solr had only %s. "+
			"Move the other work, such as this client, to another machine.", u.CPUHost, cpu, solrCPU)
	case u.CPU >= busy:
		return named("cpu", "The CPU of %s was %s busy, %s with Solr. Add cores or hosts.", u.CPUHost, cpu, solrCPU)
	case load.Slow && load.Uneven:
		return named("none", "Nothing was used up (CPU %s), but a few queries take far longer than the rest. "+
			"`helio digest` ranks them.", cpu)
	case load.Slow:
		return named("none", "Nothing was busy (CPU %s), so the queries are slow in themselves, or wait on the network or a lock. "+
			"`helio digest` ranks them.", cpu)
	}
	return named("none", "Nothing was used up (CPU %s), so the cluster can take more.", cpu)
}
