//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"syscall"
	"testing"

	"helioscope/e2e/stack"
	"helioscope/provisioning/fleet"
)

func TestBadQueryIsFoundWithItsCauses(t *testing.T) {
	status, _ := stack.Get(t, demo.SolrURL("solr-2")+"/products/select", url.Values{"q": {"name_t:(wombat AND"}})
	check(t, stack.Equal("status", status, http.StatusBadRequest))

	found := demo.AwaitEvent(t, "SolrException wombat")
	check(t, stack.Contains(found.Stack,
		"org.apache.solr.common.SolrException: ", "\nCaused by: org.apache.solr.search.SyntaxError", "java.lang.Thread.run"))
	check(t, stack.Equal("labels", [...]string{found.Level, found.Cluster, found.Node, found.Collection, found.RootCause},
		[...]string{"ERROR", "demo", demo.NodeName("solr-2"), "products", "org.apache.solr.parser.ParseException"}))
	check(t, stack.Contains(demo.Helio(t, "logs", "search", "SolrException", "wombat").Stdout, "ERROR demo/", "\n    Caused by: "))
	check(t, stack.Equal("its request line", demo.AwaitEvent(t, "wombat status:400").Kind, "query"))
}

func TestTrafficShipsSlowWrongAndOrdinaryRequests(t *testing.T) {
	for _, query := range []string{
		"collection:products logger:SlowRequest level:WARN qtime>=1000",
		"kind:update qtime:*",
		"level:INFO kind:query is_shard:false hits>0",
		"level:ERROR -wombat",
	} {
		demo.AwaitEvent(t, "cluster:demo "+query)
	}
}

func TestHugeQueryKeepsItsQTime(t *testing.T) {
	form := url.Values{"q": {"name_t:numbat"}, "padding": {strings.Repeat("0123456789", 10_000)}}
	stack.PostForm(t, demo.SolrURL("solr-1")+"/products/select", form)
	found := demo.AwaitEvent(t, "numbat is_shard:false")
	if !found.QTime.Valid || len(found.Message) < 100_000 {
		t.Errorf("qtime is %v in a message of %d bytes", found.QTime, len(found.Message))
	}
}

func TestHostSamplesAreStored(t *testing.T) {
	for _, query := range []string{
		"plugin:cpu value:[0.001 TO 100]", "plugin:load dsname:midterm", "plugin:memory type_instance:used", "plugin:df", "type:if_octets",
	} {
		await(t, func() error {
			count, err := stack.SolrCount(demo.Store(), "metrics", "{!q.op=AND}cluster:demo "+query)
			if count == 0 {
				return fmt.Errorf("no sample has %s (%w)", query, err)
			}
			return nil
		})
	}
}

func TestLinesPastedFromSolrsOwnFileFindTheirEvents(t *testing.T) {
	params := url.Values{"q": {`name_t:(dunnart AND [1 TO "x/y"`}, "fq": {"{!tag=a}-id:*"}}
	stack.Get(t, demo.SolrURL("solr-1")+"/products/select", params)
	demo.AwaitCount(t, "dunnart level:ERROR", 1)
	var pasted []string
	await(t, func() error {
		written, err := os.ReadFile(demo.Logs("solr-1") + "/solr.log")
		pasted = nil
		for line := range strings.Lines(string(written)) {
			logger := strings.Index(line, " o.a.s.")
			if logger > 0 && strings.Contains(line, "dunnart") {
				pasted = append(pasted, line, line[logger:])
			}
		}
		return errors.Join(err, stack.Equal("whether the file has the error and the request", len(pasted) >= 4, true))
	})
	for _, line := range pasted {
		await(t, func() error {
			events, err := demo.Search(line)
			return errors.Join(err, stack.Equal("whether this is found: "+line, len(events) > 0 && len(events) < 3, true))
		})
	}
}

func TestAgentByHandGoesOnWhereItStopped(t *testing.T) {
	needsOnlyTheMetaNode(t)
	dir, broker := t.TempDir(), fleet.ProducerAccount(demo.Meta)
	check(t, os.WriteFile(dir+"/password", []byte(broker.Password), 0o600))
	text := ""
	for run := 1; run <= 2; run++ {
		text += fmt.Sprintf("%s [myid:1] - WARN  [main:Leader@1] - run %d\n", stack.Now(), run)
		check(t, os.WriteFile(dir+"/zookeeper.log", []byte(text), 0o600))
		agent := demo.Command(t.Context(), "agent", "--listen", "127.0.0.1:0", "--follow", dir+"/*.log", "--cluster", "byhand",
			"--broker", broker.Address, "--password-file", dir+"/password", "--state-dir", dir+"/state")
		check(t, agent.Start())
		demo.AwaitEvent(t, fmt.Sprintf(`cluster:byhand "run %d"`, run))
		check(t, agent.Process.Signal(syscall.SIGTERM), agent.Wait(), demo.HasCount("cluster:byhand", run))
	}
}
