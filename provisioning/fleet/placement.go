package fleet

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"helioscope/platform/cluster"
	"helioscope/provisioning/lifecycle"
)

// placed deals a cluster's servers out to its hosts in turn, and those of one host to its disks. index counts from 0.
func placed(c *cluster.Cluster, index int, server lifecycle.Blueprint) lifecycle.Blueprint {
	if len(c.Hosts) == 0 {
		return server
	}
	host := c.Hosts[index%len(c.Hosts)]
	server.Host = host.Name
	if len(host.Disks) > 0 {
		server.Disk = host.Disks[index/len(c.Hosts)%len(host.Disks)]
	}
	return server
}

const (
	smallHeap = 512 << 20
	// Above this the JVM's pointers double in size.
	largeHeap = 31 << 30
)

// heapOf is the heap of each of the nodes that share a host's memory. A wanted heap of 0 is chosen here. Solr's speed
// comes from the page cache, so the heaps together get a quarter.
func heapOf(wanted uint64, host cluster.Host, nodes int) (heap uint64, warning string, err error) {
	heap = wanted
	if heap == 0 {
		heap = min(max(host.Memory/4/uint64(nodes)/smallHeap*smallHeap, smallHeap), largeHeap)
	}
	total := heap * uint64(nodes)
	took := fmt.Sprintf("the heaps on %s take %s of its %s", host.Name, humanize.IBytes(total), humanize.IBytes(host.Memory))
	switch {
	case host.Memory == 0:
	case total > host.Memory/10*9:
		err = fmt.Errorf("%s; lower solr.heap, or run fewer nodes on a host", took)
	case total > host.Memory/10*6:
		warning = took + ", which leaves little for the page cache; lower solr.heap"
	}
	return heap, warning, err
}
