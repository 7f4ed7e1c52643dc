//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"helioscope/e2e/stack"
)

func TestAHealthyDemoFiresOnlyTheWatchdog(t *testing.T) {
	// The alerts about the host are left out, as they tell the truth about whichever machine runs this.
	// So is what other tests provoke: the errors of their own collections, and the lag of events that they date back.
	const unexpected = `ALERTS{alertname!~"Watchdog|Host.*|MetaDisk.*|AlwaysFiring", collection!~"counted.v2|replies[0-9]+"}
		unless ALERTS{alertname="PipelineLagging", alertstate="pending"}`
	await(t, func() error {
		alerts, err := demo.PromQL(t, unexpected)
		return errors.Join(err, stack.Equal("alerts", alerts.String(), ""))
	})
	demo.AwaitMetric(t, `sum(prometheus_rule_evaluation_failures_total)`, "0")
	await(t, func() error { return demo.Pager.Has("heartbeat", "Watchdog", "firing") })
	for _, page := range demo.Pager.Pages("webhook") {
		name := page.Labels["alertname"]
		if !strings.HasPrefix(name, "Host") && !strings.HasPrefix(name, "MetaDisk") && name != "AlwaysFiring" {
			t.Errorf("%s has paged", name)
		}
	}
}

// The alert waits for a minute, in which the tests that need only the meta node run.
func TestALostNodePages(t *testing.T) {
	t.Parallel()
	demo.AwaitEvent(t, "origin:appender node:"+demo.NodeName("solr-2"))
	t.Cleanup(func() { demo.Restore(t) })
	demo.Signal(t, "demo", "solr-2", syscall.SIGKILL)
	// This keeps supervisord from starting it again.
	check(t, demo.StopMember("demo", "solr-2"))

	await(t, func() error { return demo.Pager.Has("webhook", "SolrNodeDown", "firing") })
	paged := demo.Pager.Last("webhook", "SolrNodeDown")
	labels := [...]string{paged.Labels["cluster"], paged.Labels["node"], paged.Labels["severity"]}
	check(t, stack.Equal("the page", labels, [...]string{"demo", demo.NodeName("solr-2"), "critical"}))
	for link, text := range map[string]string{"runbook_url": "Mitigation", "dashboard_url": "Helioscope", "diagnose_url": "Helioscope"} {
		_, body := stack.Request(t, http.MethodGet, paged.Annotations[link], nil)
		check(t, stack.Contains(body, text))
	}
	const replicasAndNodes = `sum(helio_shard_active_replicas{collection="products", cluster="demo"})
		+ sum(helio_node_live{cluster="demo"})`
	demo.AwaitMetric(t, replicasAndNodes, "3")
	demo.RunBrowserTests(t, "--grep", "@without-solr-2")

	demo.Helio(t, "start", "demo")
	await(t, func() error { return demo.Pager.Has("webhook", "SolrNodeDown", "resolved") })
	await(t, func() error {
		node, err := demo.Ledger(demo.NodeName("solr-2"))
		return errors.Join(err, stack.Contains(fmt.Sprint(node.Streams), " crashed "))
	})
}
