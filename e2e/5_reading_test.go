//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"helioscope/e2e/corpus"
	"helioscope/e2e/stack"
	"helioscope/insight/digest"
	"helioscope/insight/trace"
	"helioscope/pipelines/event"
	"helioscope/pipelines/indexer"
	"helioscope/platform/solrapi"
	"helioscope/provisioning/fleet"
)

func writeLog(t *testing.T, events []event.Event) string {
	var text strings.Builder
	for i := range events {
		text.WriteString(corpus.Line(&events[i]))
	}
	path := filepath.Join(t.TempDir(), "solr.log")
	check(t, os.WriteFile(path, []byte(text.String()), 0o600))
	return path
}

func TestDigestOfTheStoreIsThatOfTheFile(t *testing.T) {
	events := make([]event.Event, 6000)
	for i, g := 0, corpus.New("digested", time.Now().Add(-30*time.Minute), 100*time.Millisecond); i < len(events); i++ {
		events[i] = g.Next()
	}
	path := writeLog(t, events)
	helio(t, "logs", "import", path, "--cluster", "digested")
	var figures [2]string
	for i, args := range [][]string{{"digest", path}, {"digest", "--cluster", "digested"}} {
		var report digest.Report
		check(t, home.JSON(&report, args...))
		figures[i] = fmt.Sprintln(report.Totals)
		for _, q := range report.Queries {
			figures[i] += fmt.Sprintln(q.Fingerprint, q.Count, q.Latency, q.MeanHits, q.Errors)
		}
		for _, f := range report.Filters {
			figures[i] += fmt.Sprintln(f.Fingerprint, f.Count, f.Distinct)
		}
	}
	check(t, contains(figures[0], "/select q=name_t:? fq=price_f:[? TO ?] sort=price_f asc "))
	check(t, equal("the store's digest", figures[1], figures[0]))
}

func TestAQueryInABodyIsTracedAndDigestedAndItsTokenMasked(t *testing.T) {
	status, _ := request(t, http.MethodPost, demo.Member("solr-1").URL()+"/solr/products/select?rid=in-a-body&access_token=hunter2",
		strings.NewReader(`{"query":"name_t:lamp","filter":"stock_i:[3 TO *]"}`), "Content-Type", "application/json")
	check(t, equal("the status", status, http.StatusOK))
	const shape = "/select q=name_t:? fq=stock_i:[? TO *]"
	await(t, func() error {
		var traced trace.Report
		if err := home.JSON(&traced, "trace", "in-a-body"); err != nil {
			return err
		}
		r := traced.Requests[0]
		return errors.Join(contains(fmt.Sprint(r.Steps), "top ids", "fields", "shard1", "shard2"), contains(r.Message, "access_token=***"), equal("the fingerprint", r.Fingerprint, shape))
	})
	check(t, hasCount("hunter2", 0))
	check(t, contains(helio(t, "digest", "--query", "rid:in-a-body").Stdout, "1 queries", shape))
}

func TestImportFillsAGapAndRepeatsNothing(t *testing.T) {
	at := time.Now().Add(-time.Hour).Truncate(time.Second)
	events := numbered("gappy", 1, 600, at)
	for i := range events {
		// The gap starts and ends within a millisecond.
		events[i].Time, events[i].Source, events[i].Logger, events[i].Thread = at.Add(time.Duration(i/3)*time.Second), "solr", "a.B", fmt.Sprint("qtp-", i%3)
	}
	publish(t, stack.Message(events[10:200]...), stack.Message(events[301:590]...), heartbeat("gappy", at.Add(time.Hour), `"last_seq":590,"state":"stopped"`))
	await(t, func() error {
		node, err := ledgerOf(home, "gappy")
		return errors.Join(err, equal("missing", node.Missing, 111))
	})
	path := writeLog(t, events)
	for _, want := range []string{"121 0 479", "0 121 479"} {
		var imported indexer.Imported
		check(t, home.JSON(&imported, "logs", "import", path, "--node", "gappy"))
		check(t, equal("added, known and shipped", fmt.Sprint(imported.Added, imported.Known, imported.Shipped), want))
	}
	check(t, hasCount("cluster:gappy node:gappy", 600))
	check(t, hasCount(`cluster:gappy "event 200" OR "event 201" OR "event 301" OR "event 302"`, 4))
}

func TestAgentShipsEachPauseOnceThroughKillsAndRotation(t *testing.T) {
	awaitEvent(t, "origin:agent cluster:zk source:zookeeper")
	awaitEvent(t, "origin:agent kind:pause pause_ms>0 node:"+demoNode("solr-1"))
	log := home.MemberPath("demo", "solr-1", "logs/solr_gc.log.test")
	const rounds, pauses = 4, 3000
	for round := range rounds {
		pause := fmt.Sprintf("[%s][1.0s] GC(%d) Pause Young (Written) 1.5ms\n", now(), round)
		check(t, os.WriteFile(log, []byte(strings.Repeat(pause, pauses)), 0o600))
		if round%2 == 0 {
			awaitEvent(t, fmt.Sprintf(`source:gc "GC(%d) Pause Young (Written)"`, round))
			check(t, syscall.Kill(home.PID("demo", "agent"), syscall.SIGKILL))
		}
		check(t, os.Rename(log, fmt.Sprint(log, ".", round)))
	}
	await(t, func() error {
		node, err := ledgerOf(home, demo.Member("agent").Host+event.AgentSuffix)
		return errors.Join(err, hasCount("source:gc Written", rounds*pauses), equal("runs", len(node.Streams) >= 3, true), equal("missing", node.Missing+node.Duplicates, 0))
	})
	check(t, hasCount("origin:agent source:solr", 0))
}

func TestAgentByHandGoesOnWhereItStopped(t *testing.T) {
	dir, broker := t.TempDir(), fleet.ProducerAccount(meta)
	check(t, os.WriteFile(dir+"/password", []byte(broker.Password), 0o600))
	text := ""
	for run := 1; run <= 2; run++ {
		text += fmt.Sprintf("%s [myid:1] - WARN  [main:Leader@1] - run %d\n", now(), run)
		check(t, os.WriteFile(dir+"/zookeeper.log", []byte(text), 0o600))
		agent := home.Command(t.Context(), "agent", "--listen", "127.0.0.1:0", "--follow", dir+"/*.log", "--cluster", "byhand",
			"--broker", broker.Address, "--password-file", dir+"/password", "--state-dir", dir+"/state")
		check(t, agent.Start())
		awaitEvent(t, fmt.Sprintf(`cluster:byhand "run %d"`, run))
		check(t, errors.Join(agent.Process.Signal(syscall.SIGTERM), agent.Wait(), hasCount("cluster:byhand", run)))
	}
}

func TestOutOfMemoryIsFound(t *testing.T) {
	params := url.Values{"q": {"*:*"}, "group": {"true"}, "group.field": {"id"}, "rows": {"100000"}, "group.limit": {"100000"}, "distrib": {"false"}}
	before := home.PID("demo", "solr-2")
	// The node dies before it answers.
	_ = solrapi.New(demo.Member("solr-2").URL()+"/solr").Select(t.Context(), "products", params, nil)
	crash := awaitEvent(t, `OutOfMemoryError source:crash file:jvm_crash* node:`+demoNode("solr-2"))
	check(t, equal("the crash", crash.Level+" "+crash.RootCause, "FATAL java.lang.OutOfMemoryError"))
	awaitEvent(t, "OutOfMemoryError file:output.log")
	await(t, func() error {
		_, err := home.Run("collection", "health", "demo")
		return errors.Join(err, equal("a new process", home.PID("demo", "solr-2") != before, true))
	})
	helio(t, "start", "demo")
}
