package diagnose

import (
	"fmt"
	"slices"
	"time"

	"helioscope/pipelines/enrich"

	"github.com/dustin/go-humanize"
)

const diskLeft = "bytes left on a full disk"

var diskFull = rule{
	rank: 20, cause: "disk-full", title: "A disk was full", find: findDiskFull, breaks: true,
	explains: []string{"node-lost", "zookeeper-unavailable"}, alerts: []string{"HostDiskFull", "HostDiskFilling", "SolrServerErrorsHigh", "ReplicaStuckRecovering"},
	// Small file systems, such as /boot, are often full and hold no index.
	metrics: map[string]string{diskLeft: `min by (host, mountpoint) (node_filesystem_avail_bytes{$cluster, fstype!~"tmpfs|ramfs|fuse.*"} < 50e6
		and node_filesystem_size_bytes > 4e9 and node_filesystem_readonly == 0)`},
}

const diskFullAdvice = "Free space first: old logs, backups, heap dumps, and index.TIMESTAMP folders that index.properties does not name. Then restart the node, as a writer " +
	"that has failed stays closed. Keep as much free as the largest core takes, for merges and recoveries."

func findDiskFull(in *incident) (all []*Finding) {
	for node, own := range in.of(enrich.NoSpace).by(byNode) {
		for _, burst := range own.bursts(5 * time.Minute) {
			all = append(all, &Finding{
				Node: node, Host: burst[0].Host, when: burst.period(), Summary: fmt.Sprintf("%s could not write, as its disk was full.", node),
				Evidence: []Fact{in.cite(burst[0], "It logged %s of that.", counted(burst.count(), "error"))}, Advice: diskFullAdvice,
			})
		}
	}
	for _, left := range in.metric(diskLeft) {
		host, mount := left.Labels["host"], left.Labels["mountpoint"]
		for _, spell := range in.spells(left, 1, anyPoint) {
			fact := in.charted("hosts", spell, "%s had %s left.", mount, humanize.Bytes(uint64(left.mean(spell))))
			at := slices.IndexFunc(all, func(f *Finding) bool { return f.Host == host && f.when.overlaps(spell.widened(aftermath)) })
			if at >= 0 {
				all[at].Evidence = append(all[at].Evidence, fact)
			} else if spell.length() > 0 {
				all = append(all, &Finding{Host: host, about: mount, when: spell, Summary: fmt.Sprintf("%s on %s was full.", mount, host), Evidence: []Fact{fact}, Advice: diskFullAdvice})
			}
		}
	}
	return all
}
