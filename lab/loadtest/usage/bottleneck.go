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
	// Failed is the share of requests that failed outright, and Reason the first one's.
	Failed float64
	Reason string
	// OfCeiling is its rate as a share of what the generator can make.
	OfCeiling float64
	// Slow says that it missed a latency target. Queues do that well before a resource is used up.
	Slow bool
	// Uneven says that a few requests took so much longer than most that a queue does not explain it.
	Uneven bool
}

// The shares from which something counts as the limit.
const (
	ManyErrors  = 0.01
	nearCeiling = 0.5
	usedUp      = 0.85
	queueing    = 0.65
	muchGC      = 0.15
	manyFaults  = 100
)

// Bottleneck tries causes before their effects: collections and page faults keep the CPU and the disk busy too.
func (u Usage) Bottleneck(load Load) Bottleneck {
	named := func(name, why string, args ...any) Bottleneck { return Bottleneck{name, fmt.Sprintf(why, args...)} }
	busy := usedUp
	if load.Slow && !load.Uneven {
		busy = queueing
	}
	switch {
	case load.Failed > ManyErrors:
		return named("errors", "%s of the requests failed, the first with: %s", render.Percent(load.Failed), load.Reason)
	case load.OfCeiling >= nearCeiling || u.Generator >= usedUp:
		return named("generator", "The client is the limit: it ran at %s of its own ceiling, on %s of its CPU. Run it on a larger machine, or on several.", render.Percent(load.OfCeiling), render.Percent(u.Generator))
	case u.GC >= muchGC:
		return named("gc", "%s stood still in garbage collection for %s of the time. Give it more heap.", u.GCNode, render.Percent(u.GC))
	case !u.Measured:
		return named("unknown", "No host's exporter answered. `helio attach` or `helio adopt` installs them.")
	case u.MajorFaults >= manyFaults && u.Disk >= busy/2:
		return named("page-cache", "The index does not fit in memory: %s pages a second were read from disk on %s. Leave more memory outside the heap.", render.Figure(u.MajorFaults), u.DiskHost)
	case u.Disk >= busy && u.Disk > u.CPU:
		return named("disk", "A disk of %s was busy %s of the time. Use faster disks, or more hosts.", u.DiskHost, render.Percent(u.Disk))
	case u.CPU >= busy && u.SolrCPU < u.CPU/2:
		return named("cpu", "The CPU of %s was %s busy, but Solr had only %s. Move the other work, such as this client, to another machine.", u.CPUHost, render.Percent(u.CPU), render.Percent(u.SolrCPU))
	case u.CPU >= busy:
		return named("cpu", "The CPU of %s was %s busy, %s with Solr. Add cores or hosts.", u.CPUHost, render.Percent(u.CPU), render.Percent(u.SolrCPU))
	case load.Slow && load.Uneven:
		return named("none", "Nothing was used up (CPU %s), but a few queries take far longer than the rest. `helio digest` ranks them.", render.Percent(u.CPU))
	case load.Slow:
		return named("none", "Nothing was busy (CPU %s), so the queries are slow in themselves, or wait on the network or a lock. `helio digest` ranks them.", render.Percent(u.CPU))
	}
	return named("none", "Nothing was used up (CPU %s), so the cluster can take more.", render.Percent(u.CPU))
}
