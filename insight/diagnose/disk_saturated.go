package diagnose

import (
	"fmt"

	"helioscope/insight/evidence"
	"helioscope/platform/render"
)

const (
	diskBusy    = "disk busy"
	diskLatency = "disk latency"
	// An SSD serves many requests at once, so always busy is not yet saturated. Its requests must also be slow.
	saturatedDisk   = 0.9
	slowDiskSeconds = 0.02
)

var diskSaturated = rule{
	rank: 130, cause: "disk-saturated", title: "A disk could not keep up", find: findDiskSaturated,
	explains: []string{"slow-shard"}, alerts: []string{"HostDiskSaturated", "SolrQueriesSlow"},
	metrics: map[string]string{
		diskBusy: `max by (host, device) (rate(node_disk_io_time_seconds_total{$cluster}[$window]))`,
		diskLatency: `max by (host, device) ((rate(node_disk_read_time_seconds_total{$cluster}[$window]) + rate(node_disk_write_time_seconds_total{$cluster}[$window]))
			/ (rate(node_disk_reads_completed_total{$cluster}[$window]) + rate(node_disk_writes_completed_total{$cluster}[$window])))`,
	},
}

func findDiskSaturated(in *incident) (all []*Finding) {
	for _, busy := range in.metric(diskBusy) {
		latency, host, device := in.like(busy, diskLatency, "host", "device"), busy.Labels["host"], busy.Labels["device"]
		for _, spell := range in.freshSpells(busy, 2, func(p evidence.Point) bool { return p.Value >= saturatedDisk && latency.at(p.Time) >= slowDiskSeconds }) {
			when := in.measured(spell)
			s, slowed := in.slowdownIn(when)
			if slowed {
				all = append(all, &Finding{
					Host: host, about: device, when: when,
					Summary: fmt.Sprintf("The disk %s of %s was saturated for %s, and queries were slow meanwhile.", device, host, lasting(when.length())),
					Evidence: []Fact{
						in.charted("hosts", when, "It was busy %s of the time, and took %s for a request.", render.Percent(min(busy.mean(spell), 1)), millis(1000*latency.mean(spell))),
						in.describeSlowdown(s),
					},
					Advice: "See what reads or writes it (iotop): a backup, a recovery or heavy indexing can wait or be throttled. On a cloud volume, check its IOPS and burst credits, or move the index to a local SSD.",
				})
			}
		}
	}
	return all
}
