//go:build e2e

package faults

import (
	"context"
	"net/url"
	"testing"

	"helioscope/e2e/monitoring"
	"helioscope/e2e/stack"
	demostack "helioscope/lab/demo"
	"helioscope/provisioning/fleet"
)

func TestSolr10IsCreatedAttachedAndDestroyed(t *testing.T) {
	t.Cleanup(func() { demo.Helio(t, "destroy", "ten", "--yes") })
	demo.Refuses(t, "solr new ten --nodes 1 --solr-version 10.0.0 --set solr.java_options=-XX:+NoSuchOption",
		"ten/solr-1 failed while starting", "| Unrecognized VM option 'NoSuchOption'")
	demo.Succeeds(t, "solr new ten --set solr.java_options="+stack.QuickJVM)
	demo.Succeeds(t, "collection create ten books")
	check(t, stack.Contains(demo.Succeeds(t, "attach ten meta --level WARN").Stderr, "ten/solr-1: restarting"))

	ten, err := demo.Load("ten")
	check(t, err)
	_, answer := stack.Get(t, fleet.NodeURLs(ten)[0]+"/books/select", url.Values{"q": {"dingo:1"}})
	check(t, stack.Contains(answer, "undefined field dingo"))
	check(t, stack.Contains(demo.AwaitEvent(t, "cluster:ten collection:books SolrException dingo").Stack, "java.lang.Thread.run"))
	check(t, demo.HasCount("cluster:ten origin:appender level:INFO", 0))
	demo.AwaitMetric(t, `sum(up{cluster="ten"}) + sum(helio_appender_connected{cluster="ten"})`, "6")

	demo.Succeeds(t, "collection create ten products")
	traffic, stopTraffic := context.WithCancel(t.Context())
	defer stopTraffic()
	go func() { _ = demostack.RunTraffic(traffic, demostack.TrafficConfig{Nodes: fleet.NodeURLs(ten)}) }()
	// This node ships WARN and above, so its histogram counts requests whose lines it does not send.
	solr10 := monitoring.Subject{Demo: demo, Cluster: ten}
	t.Run("its metrics count what happened", solr10.CheckKnownWork)
	t.Run("every kind of reply is counted", func(t *testing.T) { solr10.CheckEveryKindOfReply(t) })
	t.Run("every panel has data", solr10.CheckEveryPanel)
	stopTraffic()
	demo.Succeeds(t, "collection delete ten products --yes")

	demo.Succeeds(t, "collection reload ten books")
	demo.Succeeds(t, "collection delete ten books --yes")
	check(t, stack.Equal("collections", demo.Succeeds(t, "collection list ten --json").Stdout, "{\"collections\":[]}\n"))
	demo.Refuses(t, "destroy meta --yes", "sends its logs to meta")
	demo.Refuses(t, "destroy ten", "This deletes", "nothing was destroyed")
	check(t, stack.Equal("exit code", demo.Try("y\n", "destroy", "ten").Code, 0))
	demo.AwaitMetric(t, `absent(up{cluster="ten"})`, "1")
}
