//go:build e2e

package e2e

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"helioscope/e2e/stack"
	demostack "helioscope/lab/demo"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

func refuses(t *testing.T, h *stack.Home, args string, message ...string) {
	t.Helper()
	result := h.Try("", strings.Fields(args)...)
	check(t, errors.Join(equal("exit code", result.Code, 1), contains(result.Stderr, message...)))
	if strings.Contains(result.Stderr, "goroutine ") || strings.Contains(result.Stderr, "\tat ") {
		t.Errorf("a stack trace:\n%s", result.Stderr)
	}
}

func succeeds(t *testing.T, h *stack.Home, args string) stack.Result {
	t.Helper()
	result, err := h.Run(strings.Fields(args)...)
	check(t, err)
	return result
}

func TestBusyPortIsSkippedOrNamed(t *testing.T) {
	other := newHome(t)
	check(t, contains(succeeds(t, other, "zk new second").Stderr, "skipping port", "(java)"))
	second, err := other.Load("second")
	check(t, err)
	succeeds(t, other, "stop")

	address := second.Members[0].HostPort("client")
	squatter, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address)
	check(t, err)
	refuses(t, other, "start", fmt.Sprintf("needs port %d, which process %d", second.Members[0].Ports["client"], os.Getpid()))
	check(t, squatter.Close())
	succeeds(t, other, "start")
}

func TestFullDiskIsNamed(t *testing.T) {
	other := newHome(t)
	other.Env = []string{"HELIO_MIN_FREE_DISK=900PB"}
	refuses(t, other, "zk new zk", other.Dir, "needs 900 PB", "The disk is full")
	other.Env = nil
	succeeds(t, other, "zk new zk --set min_free_disk=")
}

func TestMissingPartIsNamedAndARerunInstallsIt(t *testing.T) {
	other := newHome(t)
	// An empty cache and a conda client that has no network. It stands in for the real one, which has.
	tools := t.TempDir()
	check(t, os.WriteFile(tools+"/micromamba", []byte("#!/bin/sh\necho 'could not resolve host' >&2\nexit 1\n"), 0o700))
	other.Env = []string{"HELIO_CACHE=" + t.TempDir(), "PATH=" + tools + ":" + os.Getenv("PATH")}
	refuses(t, other, "zk new zk", "could not install supervisor 4.3.0", "| could not resolve host", "run the same command again")
	other.Env = nil
	succeeds(t, other, "zk new zk")
}

func TestInterruptedCreationIsFinishedByARerun(t *testing.T) {
	other := newHome(t)
	command := other.Command(t.Context(), "zk", "new", "three", "--nodes", "3")
	progress, err := command.StderrPipe()
	check(t, errors.Join(err, command.Start()))
	var said string
	for lines, sent := bufio.NewScanner(progress), false; lines.Scan(); {
		said += lines.Text() + "\n"
		if !sent && strings.HasSuffix(lines.Text(), ": starting") {
			sent = command.Process.Signal(os.Interrupt) == nil
		}
	}
	_ = command.Wait()
	check(t, errors.Join(equal("exit code", command.ProcessState.ExitCode(), 1), contains(said, "interrupted. Run the same command again")))
	check(t, equal("servers in the quorum", strings.Count(succeeds(t, other, "zk new three --nodes 3").Stdout, " up "), 3))

	// The servers outlive a supervisord that is killed, and must still be found.
	supervisor, err := os.ReadFile(filepath.Join(other.ClusterDir("three"), "services/supervisord.pid"))
	check(t, err)
	var pid int
	_, err = fmt.Sscan(string(supervisor), &pid)
	check(t, err)
	check(t, syscall.Kill(pid, syscall.SIGKILL))
	succeeds(t, other, "destroy three --yes")
	check(t, equal("processes left", len(processesOf(t, other)), 0))
}

func TestSolr10IsCreatedAttachedAndDestroyed(t *testing.T) {
	t.Cleanup(func() { helio(t, "destroy", "ten", "--yes") })
	refuses(t, home, "solr new ten --nodes 1 --solr-version 10.0.0 --set solr.java_options=-XX:+NoSuchOption",
		"ten/solr-1 failed while starting", "| Unrecognized VM option 'NoSuchOption'")
	succeeds(t, home, "solr new ten --set solr.java_options=")
	succeeds(t, home, "collection create ten books")
	check(t, contains(succeeds(t, home, "attach ten meta --level WARN").Stderr, "ten/solr-1: restarting"))

	ten, err := home.Load("ten")
	check(t, err)
	_, answer := get(t, fleet.NodeURLs(ten)[0]+"/books/select", url.Values{"q": {"dingo:1"}})
	check(t, contains(answer, "undefined field dingo"))
	check(t, contains(awaitEvent(t, "cluster:ten collection:books SolrException dingo").Stack, "java.lang.Thread.run"))
	check(t, hasCount("cluster:ten origin:appender level:INFO", 0))
	awaitPrometheus(t, `sum(up{cluster="ten"}) + sum(helio_appender_connected{cluster="ten"})`, "6")

	succeeds(t, home, "collection create ten products")
	traffic, stopTraffic := context.WithCancel(t.Context())
	defer stopTraffic()
	go func() { _ = demostack.RunTraffic(traffic, demostack.TrafficConfig{Nodes: fleet.NodeURLs(ten)}) }()
	// This node ships WARN and above, so its histogram counts requests whose lines it does not send.
	t.Run("its metrics count what happened", func(t *testing.T) { checkMetricsCountWhatHappened(t, ten) })
	t.Run("every kind of reply is counted", func(t *testing.T) { checkEveryKindOfReplyIsCounted(t, ten) })
	t.Run("every panel has data", func(t *testing.T) { checkEveryPanel(t, "ten") })
	stopTraffic()
	succeeds(t, home, "collection delete ten products --yes")

	succeeds(t, home, "collection reload ten books")
	succeeds(t, home, "collection delete ten books --yes")
	check(t, equal("collections", succeeds(t, home, "collection list ten --json").Stdout, "{\"collections\":[]}\n"))
	refuses(t, home, "destroy meta --yes", "sends its logs to meta")
	refuses(t, home, "destroy ten", "This deletes", "nothing was destroyed")
	check(t, equal("exit code", home.Try("y\n", "destroy", "ten").Code, 0))
	awaitPrometheus(t, `absent(up{cluster="ten"})`, "1")
}

// Solr stops while the broker is frozen, so its last words wait in the spool until it is started again.
func TestLogsSurviveStopAndStart(t *testing.T) {
	get(t, fleet.NodeURLs(demo)[0]+"/products/select", url.Values{"q": {"echidna:1"}})
	awaitCount(t, "level:ERROR echidna", 1)
	broker := signal(t, home, "meta", "rabbitmq", syscall.SIGSTOP)
	get(t, fleet.NodeURLs(demo)[0]+"/products/select", url.Values{"q": {"echidna:2"}})
	helio(t, "stop", "demo")
	check(t, syscall.Kill(broker, syscall.SIGCONT))

	helio(t, "stop")
	check(t, equal("processes left", len(processesOf(t, home)), 0))
	check(t, equal("exit code of status", home.Try("", "status").Code, 1))
	for _, c := range statusOfAll(t) {
		check(t, equal(c.Name, c.Services[0].State, lifecycle.Stopped))
	}
	refuses(t, home, "logs search", "does not answer", "helio start")

	helio(t, "start")
	awaitCount(t, "level:ERROR echidna", 2)
	// This spans every fault that the tests before it have thrown at the meta node.
	await(t, func() error {
		node, err := ledgerOf(home, demoNode("solr-1"))
		if err != nil || len(node.Streams) != 2 {
			return fmt.Errorf("the ledger is %+v (%w)", node, err)
		}
		first := node.Streams[0]
		return errors.Join(equal("the first run", first.State, "stopped"), equal("its events", first.Indexed+first.Expired, first.Produced))
	})
}

// The demo's two Solr nodes serve as another meta node's store. The two tests share one outage, as it takes a minute.
func TestALostNodePagesAndAnExternalStoreWithTwoIndexersSurvivesIt(t *testing.T) {
	other := newHome(t)
	succeeds(t, other, "meta new wide --set store.shards=2 --set store.replicas=2 --set indexer.count=2 --set store.urls="+strings.Join(fleet.NodeURLs(demo), ","))
	wide, err := other.Load("wide")
	check(t, err)
	check(t, equal("its own store", wide.Member("store").Name, ""))
	p := pipeline{other, wide, fleet.Client(demo)}
	p.survives(t, "spread", func() {
		// The node stays down until events flow again without it.
		signal(t, home, "demo", "solr-1", syscall.SIGKILL)
		check(t, home.StopMember("demo", "solr-1"))
		await(t, func() error {
			return contains(home.Try("", "collection", "list", "demo").Stdout, "helio_ledger", "degraded")
		})
		p.awaitMore(t, "spread")
	})
	for _, indexer := range wide.MembersOf("indexer") {
		_, metrics := get(t, indexer.URL()+"/metrics", nil)
		check(t, contains(metrics, `helio_indexer_accepted_total{via="helio.logs"}`))
	}

	await(t, func() error { return pages.has("webhook", "SolrNodeDown", "firing") })
	paged := pages.last("webhook", "SolrNodeDown")
	check(t, equal("the page", [...]string{paged.Labels["cluster"], paged.Labels["node"], paged.Labels["severity"]}, [...]string{"demo", demoNode("solr-1"), "critical"}))
	for link, text := range map[string]string{"runbook_url": "Mitigation", "dashboard_url": "Helioscope", "diagnose_url": "Helioscope"} {
		_, body := request(t, http.MethodGet, paged.Annotations[link], nil)
		check(t, contains(body, text))
	}
	awaitPrometheus(t, `sum(helio_shard_active_replicas{collection="products", cluster="demo"}) + sum(helio_node_live{cluster="demo"})`, "3")

	helio(t, "start", "demo")
	await(t, func() error { return pages.has("webhook", "SolrNodeDown", "resolved") })
	await(t, func() error {
		node, err := ledgerOf(home, demoNode("solr-1"))
		return errors.Join(err, contains(fmt.Sprint(node.Streams), " crashed "))
	})
}

func TestDestroyLeavesNoProcess(t *testing.T) {
	if len(processesOf(t, home)) < 12 {
		t.Fatal("the demo's processes are not seen")
	}
	helio(t, "destroy", "--all", "--yes")
	check(t, equal("processes left", len(processesOf(t, home)), 0))
	left, err := os.ReadDir(filepath.Join(home.Dir, "clusters"))
	check(t, errors.Join(err, equal("clusters left", len(left), 0)))
}
