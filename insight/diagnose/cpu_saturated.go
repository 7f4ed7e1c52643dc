package diagnose

import (
	"fmt"

	"helioscope/insight/evidence"
	"helioscope/pipelines/enrich"
	"helioscope/platform/render"
)

const (
	cpuBusy  = "cpu busy"
	cpuSolr  = "cpu of Solr"
	cpuSteal = "cpu stolen"
	// saturatedCPU is the share of all cores that is busy.
	saturatedCPU = 0.9
)

func cpuShare(modes string) string {
	return fmt.Sprintf(`sum by (host) (rate(node_cpu_seconds_total{$cluster, %s}[$window])) / sum by (host) (rate(node_cpu_seconds_total{$cluster}[$window]))`, modes)
}

var cpuSaturated = rule{
	rank: 140, cause: "cpu-saturated", title: "A host had no CPU to spare", find: findCPUSaturated, alerts: []string{"HostCpuHigh", "SolrQueriesSlow"},
	metrics: map[string]string{
		cpuBusy: cpuShare(`mode!~"idle|iowait"`), cpuSteal: cpuShare(`mode="steal"`),
		cpuSolr: `sum by (host) (rate(process_cpu_seconds_total{job="solr", $cluster}[$window])) / count by (host) (node_cpu_seconds_total{$cluster, mode="idle"})`,
	},
}

// A busy host is a cause only while queries are slow.
func findCPUSaturated(in *incident) (all []*Finding) {
	for _, busy := range in.metric(cpuBusy) {
		for _, spell := range in.freshSpells(busy, 2, func(p evidence.Point) bool { return p.Value >= saturatedCPU }) {
			when, host := in.measured(spell), busy.Labels["host"]
			s, slowed := in.slowdownIn(when)
			if !slowed {
				continue
			}
			solr, stolen := min(in.like(busy, cpuSolr, "host").mean(spell), 1), in.like(busy, cpuSteal, "host").mean(spell)
			f := &Finding{Host: host, when: when, Summary: fmt.Sprintf("The CPU of %s was %s busy for %s, and queries waited for it.", host, render.Percent(busy.mean(spell)), lasting(when.length()))}
			f.Evidence = []Fact{in.charted("hosts", when, "Solr used %s of its cores.", render.Percent(solr)), in.describeSlowdown(s)}
			switch queries := in.of(enrich.Query).during(s.period); {
			case stolen >= 0.2:
				f.Advice = fmt.Sprintf("The hypervisor took %s of it. Move to an instance type without CPU credits or shared cores.", render.Percent(stolen))
			case solr < busy.mean(spell)/2:
				f.Advice = "Most of it was not Solr's. Find the other process on that host (top), and move or limit it."
			default:
				top := queries.largest(1, byFingerprint, lines.totalMS)[0]
				f.Evidence = append(f.Evidence, in.cite(top.most(qtime), "Of %.0f queries a second, one kind took %s of the time: %s", queries.rate(), render.Percent(top.totalMS()/queries.totalMS()), top[0].Fingerprint))
				f.Advice = "Solr has more work than cores. Make the costliest queries cheaper (`helio digest` ranks them), limit the clients' concurrency, or add replicas on more hosts."
			}
			all = append(all, f)
		}
	}
	return all
}
