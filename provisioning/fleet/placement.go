package fleet

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"helioscope/platform/cluster"
	"helioscope/provisioning/lifecycle"
)

// placed gives a server its host and disk. Servers go to the hosts in turn, and on one host to its disks in turn.
// index counts from 0.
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
	minHeap = 512 << 20
	// With a larger heap the JVM cannot compress its pointers.
	maxHeap = 31 << 30
)

// heapOf returns the heap of each of the nodes that share a host. If wanted is 0, the heaps together get a quarter of
// the host's memory, because Solr's speed comes from the page cache.
func heapOf(wanted uint64, host cluster.Host, nodes int) (heap uint64, warning string, err error) {
	heap = wanted
	if heap == 0 {
		heap = min(max(host.Memory/4/uint64(nodes)/minHeap*minHeap, minHeap), maxHeap)
	}
	total := heap * uint64(nodes)
	usage := fmt.Sprintf("the heaps on %s take %s of its %s", host.Name, humanize.IBytes(total), humanize.IBytes(host.Memory))
	switch {
	case host.Memory == 0: // It is not known.
	case total > host.Memory/10*9:
		err = fmt.Errorf("%s; lower solr.heap, or run fewer nodes on a host", usage)
	case total > host.Memory/10*6:
		warning = usage + ", which leaves little for the page cache; lower solr.heap"
	}
	return heap, warning, err
}
