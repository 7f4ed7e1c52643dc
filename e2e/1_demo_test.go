//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prometheus/procfs"

	"helioscope/e2e/stack"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

func statusOfAll(t *testing.T) []lifecycle.ClusterStatus {
	t.Helper()
	var status struct{ Clusters []lifecycle.ClusterStatus }
	check(t, home.JSON(&status, "status"))
	return status.Clusters
}

func TestDemoIsUpAndSaysWhatToTry(t *testing.T) {
	var services []string
	for _, c := range statusOfAll(t) {
		for _, svc := range c.Services {
			check(t, equal(c.Name+"/"+svc.Instance, svc.State, lifecycle.Up))
			services = append(services, c.Name+"/"+svc.Name)
		}
	}
	check(t, equal("services", strings.Replace(strings.Join(services, " "), " meta/grafana", "", 1),
		"demo/solr demo/solr demo/collectd demo/node_exporter demo/agent demo/traffic meta/rabbitmq meta/store meta/indexer "+
			"meta/cluster_exporter meta/node_exporter meta/prometheus meta/alertmanager meta/console meta/banana zk/zookeeper"))
	check(t, contains(welcome, meta.Member("console").URL(), meta.Member("banana").URL(), "curl '"+fleet.NodeURLs(demo)[0]))
	check(t, contains(helio(t, "collection", "list", "--json").Stdout, `"name":"products","health":"healthy","shards":2,"replicas":4`))
	documents, err := solrCount(fleet.Client(demo), "products", "*:*")
	check(t, err)
	check(t, equal("documents", documents, 20_000))
}

func TestACommandWithNothingToShowSaysSo(t *testing.T) {
	conf := filepath.Join(t.TempDir(), "conf")
	for _, step := range [][2]string{
		{"logs search cluster:nowhere", "No events match. A line takes"},
		{"logs search lveel:ERROR", "No events match. Did you mean the field level, for lveel?"},
		{"logs rejected --replay", "Nothing has been rejected."},
		{"config download demo products " + conf, "Wrote " + conf},
		{"config deploy --dry-run demo products " + conf, "nothing to deploy"},
	} {
		result := helio(t, strings.Fields(step[0])...)
		check(t, equal(step[0], result.Stdout, ""))
		check(t, contains(result.Stderr, step[1]))
	}
}

func TestRunningAgainChangesNothing(t *testing.T) {
	before := fmt.Sprint(statusOfAll(t))
	for _, args := range []string{
		"demo --detach", "meta new meta", "zk new zk", "solr new demo --nodes 2", "attach demo meta",
		"collection create demo products --shards 2 --replicas 2", "start",
	} {
		helio(t, strings.Fields(args)...)
	}
	check(t, equal("status", fmt.Sprint(statusOfAll(t)), before))
	check(t, contains(home.Try("", "solr", "new", "demo", "--nodes", "3").Stderr, "already exists with --nodes 2"))
	check(t, contains(home.Try("", "collection", "create", "demo", "products", "--shards", "3").Stderr, "already exists with 2 shards"))
}

func TestBadQueryIsFoundWithItsCauses(t *testing.T) {
	status, _ := get(t, fleet.NodeURLs(demo)[1]+"/products/select", url.Values{"q": {"name_t:(wombat AND"}})
	check(t, equal("status", status, http.StatusBadRequest))

	found := awaitEvent(t, "SolrException wombat")
	check(t, contains(found.Stack, "org.apache.solr.common.SolrException: ", "\nCaused by: org.apache.solr.search.SyntaxError", "java.lang.Thread.run"))
	check(t, equal("labels", [...]string{found.Level, found.Cluster, found.Node, found.Collection, found.RootCause},
		[...]string{"ERROR", "demo", demoNode("solr-2"), "products", "org.apache.solr.parser.ParseException"}))
	check(t, contains(helio(t, "logs", "search", "SolrException", "wombat").Stdout, "ERROR demo/", "\n    Caused by: "))
	check(t, equal("its request line", awaitEvent(t, "wombat status:400").Kind, "query"))
}

func TestTrafficShipsSlowWrongAndOrdinaryRequests(t *testing.T) {
	for _, query := range []string{"logger:SlowRequest level:WARN qtime>=1000", "kind:update qtime:*", "level:INFO kind:query is_shard:false hits>0", "level:ERROR -wombat"} {
		awaitEvent(t, "cluster:demo "+query)
	}
}

func TestHugeQueryKeepsItsQTime(t *testing.T) {
	form := url.Values{"q": {"name_t:numbat"}, "padding": {strings.Repeat("0123456789", 10_000)}}
	request(t, http.MethodPost, fleet.NodeURLs(demo)[0]+"/products/select", strings.NewReader(form.Encode()), "Content-Type", "application/x-www-form-urlencoded")
	found := awaitEvent(t, "numbat is_shard:false")
	if !found.QTime.Valid || len(found.Message) < 100_000 {
		t.Errorf("qtime is %v in a message of %d bytes", found.QTime, len(found.Message))
	}
}

func TestHostSamplesAreStored(t *testing.T) {
	for _, query := range []string{"plugin:cpu value:[0.001 TO 100]", "plugin:load dsname:midterm", "plugin:memory type_instance:used", "plugin:df", "type:if_octets"} {
		await(t, func() error {
			count, err := solrCount(storeClient(), "metrics", "{!q.op=AND}cluster:demo "+query)
			if count == 0 {
				return fmt.Errorf("no sample has %s (%w)", query, err)
			}
			return nil
		})
	}
}

func awaitPrometheus(t *testing.T, query, value string) {
	t.Helper()
	await(t, func() error {
		_, body := get(t, meta.Member("prometheus").URL()+"/api/v1/query", url.Values{"query": {query}})
		return contains(query+" gives "+body, `,"`+value+`"]`)
	})
}

func TestPrometheusScrapesEveryNode(t *testing.T) {
	for query, value := range map[string]string{
		`sum(up{cluster="demo", job="solr"})`:                                "2",
		`sum(up{cluster="demo", job="node"})`:                                "1",
		`sum(up{cluster="meta"})`:                                            "6",
		`sum(helio_appender_connected)`:                                      "2",
		`count(jvm_memory_used_bytes{area="heap"} > 0)`:                      "2",
		`count(helio_solr_cache_lookups_total{cache="filterCache"})`:         "4",
		`count(helio_solr_index_bytes{collection="products"} > 10000)`:       "4",
		`count(host:helio_cpu_busy:ratio_rate2m > 0 <= 1)`:                   "1",
		`sum(helio_store_up) + sum(helio_zookeeper_quorum)`:                  "2",
		`count(helio_queue_messages) + count(helio_indexer_lag_seconds_sum)`: "3",
	} {
		awaitPrometheus(t, query, value)
	}
	status, _ := get(t, meta.Member("prometheus").URL()+"/graph", nil)
	check(t, equal("its own page", status, http.StatusOK))
}

func TestImportJoinsStacksAndAddsNothingTwice(t *testing.T) {
	whole, err := os.ReadFile("testdata/solr.log")
	check(t, err)
	events := strings.Count("\n"+string(whole), "\n2026-")
	start := string(whole[:strings.Index(string(whole), "undefined field nosuch\n")+len("undefined field nosuch\n")])

	first := home.Try(start, "logs", "import", "-", "--cluster", "old")
	check(t, contains(first.Stdout+first.Stderr, "0 were there already"))
	helio(t, "logs", "import", "testdata/solr.log", "--cluster", "old")
	check(t, hasCount("cluster:old", events))

	rotated := filepath.Join(t.TempDir(), "solr.log.1.gz")
	check(t, os.WriteFile(rotated, stack.Gzip([]byte(strings.ReplaceAll(string(whole), "\n", "\r\n"))), 0o600))
	check(t, contains(helio(t, "logs", "import", rotated, "--cluster", "old").Stdout, fmt.Sprintf("0 added, %d were there already", events)))
	check(t, hasCount("cluster:old", events))
	check(t, contains(awaitEvent(t, `cluster:old exception:SolrException "Cannot parse"`).Stack, "Was expecting one of:\n", "\tat org.apache.solr"))
}

func TestNothingIsOpenBeyondLoopbackOrShowsASecret(t *testing.T) {
	proc, err := procfs.NewDefaultFS()
	check(t, err)
	v4, _ := proc.NetTCP()
	v6, _ := proc.NetTCP6()
	listeners := 0
	for _, process := range processesOf(t, home) {
		open, _ := process.FileDescriptorTargets()
		commandLine, _ := process.CmdLine()
		for _, socket := range append(v4, v6...) {
			const listening = 0x0A
			if socket.St == listening && contains(strings.Join(open, " "), fmt.Sprintf("socket:[%d]", socket.Inode)) == nil {
				listeners++
				if !socket.LocalAddr.IsLoopback() {
					t.Errorf("%v listens on %s:%d", commandLine[0], socket.LocalAddr, socket.LocalPort)
				}
			}
		}
		for name, secret := range meta.Secrets {
			if strings.Contains(strings.Join(commandLine, " "), secret) {
				t.Errorf("%s is on the command line of %s", name, commandLine[0])
			}
		}
	}
	if listeners < 15 {
		t.Errorf("only %d listeners were seen", listeners)
	}
	check(t, filepath.Walk(home.Dir, func(path string, info os.FileInfo, err error) error {
		if err != nil || !info.Mode().IsRegular() || info.Mode().Perm() == 0o600 || strings.Contains(path, "/data/") {
			return nil //nolint:nilerr // Services delete files as we walk.
		}
		content, _ := os.ReadFile(path)
		for name, secret := range meta.Secrets {
			if strings.Contains(string(content), secret) {
				t.Errorf("%s is in %s, which has mode %s", name, path, info.Mode())
			}
		}
		return nil
	}))
}

func TestPagesGiveReadOnlyAccess(t *testing.T) {
	banana := meta.Member("banana").URL()
	for address, want := range map[string]int{
		banana + "/solr/logs/select?q=*:*":                                 http.StatusOK,
		banana + "/solr/logs/select?q=*:*&shards=127.0.0.1:1/solr/x":       http.StatusBadRequest,
		banana + "/solr/logs/select?qt=/update&stream.body=x":              http.StatusBadRequest,
		banana + "/solr/logs/update?commit=true":                           http.StatusForbidden,
		banana + "/solr/admin/collections?action=LIST":                     http.StatusForbidden,
		meta.Member("console").URL() + "/api/v1/logs/search?q=qtime%3Eten": http.StatusBadRequest,
	} {
		status, _ := request(t, http.MethodGet, address, nil)
		check(t, equal(address, status, want))
	}
	// Were it read as a query parser, each of these would match everything.
	for _, params := range []url.Values{
		{"q": {"{!func}1"}, "fq": {"level:NONE OR cluster:old"}}, {"q": {"*:*"}, "fq": {"{!func}987654321"}}, {"q": {"*:*"}, "fq": {`_query_:"{!func}987654321"`}},
	} {
		_, body := get(t, banana+"/solr/logs/select", params)
		check(t, contains(body, `"numFound":0,`))
	}
	status, _ := request(t, http.MethodGet, meta.Member("console").URL()+"/api/v1/logs/search", nil, "Host", "elsewhere.example")
	check(t, equal("another host name", status, http.StatusMisdirectedRequest))
}
