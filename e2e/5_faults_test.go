//go:build e2e

package e2e

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"

	"helioscope/e2e/stack"
	metanode "helioscope/meta-node"
	"helioscope/pipelines/ledger"
	"helioscope/pipelines/rabbitmq"
	"helioscope/platform/cluster"
	"helioscope/platform/component"
	"helioscope/platform/httpapi"
	"helioscope/platform/service"
	"helioscope/platform/solrapi"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

const loadPerSecond = 1000

func signal(t *testing.T, h *stack.Home, clusterName, instance string, sent syscall.Signal) int {
	t.Helper()
	pid := h.PID(clusterName, instance)
	if pid == 0 {
		t.Fatalf("%s/%s is not running", clusterName, instance)
	}
	check(t, syscall.Kill(pid, sent))
	return pid
}

func awaitReturn(t *testing.T, h *stack.Home, clusterName, instance string, oldPID int) {
	t.Helper()
	await(t, func() error {
		svc, err := h.Service(clusterName, instance)
		return errors.Join(err, equal(instance+" is new", svc.PID != oldPID, true), equal(instance+" "+svc.Detail, svc.State, lifecycle.Up))
	})
}

// kill kills a service as kill -9 does, and waits until it has come back by itself.
func kill(t *testing.T, h *stack.Home, clusterName, instance string) {
	t.Helper()
	awaitReturn(t, h, clusterName, instance, signal(t, h, clusterName, instance, syscall.SIGKILL))
}

// eachOnce is the independent count: it reads the messages from Solr, and uses neither ids nor the ledger.
func eachOnce(solr *solrapi.Client, name string, logged int64) error {
	stored, err := solrCount(solr, "logs", "cluster:"+name)
	if err != nil || int64(stored) != logged {
		return errors.Join(err, equal("events of "+name, int64(stored), logged))
	}
	var reply struct {
		Response struct{ Docs []struct{ Message string } }
	}
	if err := solr.Select(context.Background(), "logs", url.Values{"q": {"cluster:" + name}, "fl": {"message"}, "rows": {fmt.Sprint(logged)}}, &reply); err != nil {
		return err
	}
	times := map[string]int{}
	for _, document := range reply.Response.Docs {
		times[document.Message]++
	}
	for n := int64(1); n <= logged; n++ {
		message := fmt.Sprintf("%s event %d", name, n)
		if times[message] != 1 {
			return fmt.Errorf("%q is stored %d times", message, times[message])
		}
	}
	return nil
}

// pipeline is a meta node, and the Solr behind it.
type pipeline struct {
	home *stack.Home
	meta *cluster.Cluster
	solr *solrapi.Client
}

func demoPipeline() pipeline { return pipeline{home, meta, storeClient()} }

// awaitMore waits until the store has more of an application's events than it has now, and returns that count.
func (p pipeline) awaitMore(t *testing.T, name string) (stored int) {
	t.Helper()
	before, _ := solrCount(p.solr, "logs", "cluster:"+name)
	await(t, func() (err error) {
		stored, err = solrCount(p.solr, "logs", "cluster:"+name)
		return errors.Join(err, equal("more events have come", stored > before, true))
	})
	return stored
}

// survives runs a fault while an application logs through the real appender. Nothing may be lost or doubled, and
// the ledger may at no time take the backlog for loss.
func (p pipeline) survives(t *testing.T, name string, fault func()) {
	t.Helper()
	app, err := p.home.StartApp(t.Context(), p.meta, name, loadPerSecond, "256 MB")
	check(t, err)
	p.awaitMore(t, name)
	fault()
	logged, err := app.StopLogging()
	check(t, err)
	await(t, func() error {
		node, err := ledgerOf(p.home, name)
		if node.Missing > 0 {
			t.Fatalf("the ledger is %+v", node)
		}
		return errors.Join(err, equal("the ledger", node.Counts, ledger.Counts{Produced: logged, Indexed: logged}))
	})
	await(t, func() error { return eachOnce(p.solr, name, logged) })
	check(t, app.Exit())
	t.Logf("%d events, each stored once", logged)
}

func TestKilledBrokerLosesNothing(t *testing.T) {
	demoPipeline().survives(t, "killedbroker", func() { kill(t, home, "meta", "rabbitmq") })
}

func TestKilledIndexerLosesNothing(t *testing.T) {
	demoPipeline().survives(t, "killedindexer", func() { kill(t, home, "meta", "indexer-1") })
}

func TestKilledStoreLosesNothingAndNeverAnswersTooLittle(t *testing.T) {
	p := demoPipeline()
	p.survives(t, "killedstore", func() {
		stored := p.awaitMore(t, "killedstore")
		pid := signal(t, home, "meta", "store", syscall.SIGKILL)
		check(t, contains(home.Try("", "logs", "search").Stderr, "the store is not ready"))
		await(t, func() error {
			result, err := home.Run("logs", "search", "--count", "cluster:killedstore")
			var count int
			if _, scanErr := fmt.Sscan(result.Stdout, &count); scanErr == nil && count < stored {
				t.Fatalf("a recovering store answered %d of at least %d", count, stored)
			}
			return err
		})
		awaitReturn(t, home, "meta", "store", pid)
	})
}

func TestStoppedStoreLosesNothing(t *testing.T) {
	demoPipeline().survives(t, "stoppedstore", func() {
		check(t, home.StopMember("meta", "store"))
		status, _ := ingest(t, stack.Message(numbered("retried", 1, 1, time.Now())...))
		check(t, equal("the ingest route", status, http.StatusServiceUnavailable))
		awaitPrometheus(t, `count(helio_queue_messages{queue="helio.logs"} > 10)`, "1")
		helio(t, "start", "meta")
	})
}

// queriesAnswer checks that a fleet node goes on serving. The benchmark compares its latency.
func queriesAnswer(t *testing.T) {
	t.Helper()
	for range 100 {
		status, _ := get(t, fleet.NodeURLs(demo)[0]+"/products/select", url.Values{"q": {"id:p00001"}})
		check(t, equal("a query", status, http.StatusOK))
	}
}

func TestFrozenBrokerLosesNothing(t *testing.T) {
	demoPipeline().survives(t, "frozen", func() {
		pid := signal(t, home, "meta", "rabbitmq", syscall.SIGSTOP)
		defer func() { check(t, syscall.Kill(pid, syscall.SIGCONT)) }()
		queriesAnswer(t)
		// Long enough for the indexer to give the connection up.
		await(t, func() error {
			return equal("the indexer is unready", service.Check{URL: metanode.Indexer(meta).URL + httpapi.HealthPath}.Run(t.Context()) != nil, true)
		})
	})
}

func rabbitmqctl(t *testing.T, args string) {
	t.Helper()
	script, err := os.ReadFile(home.MemberPath("meta", "rabbitmq", "run.sh"))
	check(t, err)
	environment, _, _ := strings.Cut(string(script), "\nexec ")
	server := component.Cache{Dir: home.Cache}.Locate(component.RabbitMQ).Program
	command := fmt.Sprintf("%s\nexec %s/rabbitmqctl %s", environment, filepath.Dir(server), args)
	output, err := exec.CommandContext(t.Context(), "sh", "-c", command).CombinedOutput()
	if err != nil {
		t.Fatalf("rabbitmqctl %s: %v\n%s", args, err, output)
	}
}

func TestDiskAlarmLosesNothing(t *testing.T) {
	demoPipeline().survives(t, "alarmed", func() {
		rabbitmqctl(t, "set_disk_free_limit 1000000GB")
		defer rabbitmqctl(t, "set_disk_free_limit 256MB")
		awaitPrometheus(t, "rabbitmq_alarms_free_disk_space_watermark", "1")
		check(t, contains(home.Try("", "status", "demo").Stderr, "demo: problem: meta does not take", "short of disk or memory"))
		queriesAnswer(t)
		awaitPrometheus(t, "count(helio_appender_spool_bytes > 0) > bool 0", "1")
	})
}

func TestThirtyIndexerRestartsOnOneBacklogLoseNothing(t *testing.T) {
	const count, restarts = 100_000, 30
	check(t, home.StopMember("meta", "indexer-1"))
	for batch := range slices.Chunk(numbered("backlog", 1, count, time.Now().Add(-2*time.Minute)), 500) {
		publish(t, stack.Gzip(stack.Message(batch...)))
	}
	// By default the broker drops a message that has been delivered 21 times. These consumers acknowledge nothing.
	for range restarts {
		connection, err := amqp.Dial(metanode.ConsumerAccount(meta).URL())
		check(t, err)
		channel, err := connection.Channel()
		check(t, errors.Join(err, channel.Qos(8, 0, false)))
		deliveries, err := channel.Consume(rabbitmq.LogsQueue, "", false, false, false, false, nil)
		check(t, err)
		<-deliveries
		check(t, connection.Close())
	}
	// The test runs the indexer itself, because supervisord would pause longer after each death.
	for i := range restarts {
		indexer := home.Command(t.Context(), "serve", "indexer", home.MemberPath("meta", "indexer-1", "indexer.json"))
		check(t, indexer.Start())
		for deadline := time.Now().Add(patience); (service.Check{URL: metanode.Indexer(meta).URL + httpapi.HealthPath}).Run(t.Context()) != nil; time.Sleep(5 * time.Millisecond) {
			check(t, equal("the indexer is late", time.Now().After(deadline), false))
		}
		// Each dies at another point of its work.
		time.Sleep(time.Duration(i*4) * time.Millisecond)
		check(t, indexer.Process.Kill())
		_ = indexer.Wait()
	}
	stored, err := solrCount(storeClient(), "logs", "cluster:backlog")
	check(t, errors.Join(err, equal("the backlog outlasted the restarts", stored < count, true)))
	helio(t, "start", "meta")
	await(t, func() error { return eachOnce(storeClient(), "backlog", count) })
	awaitLedger(t, "backlog", ledger.Counts{Produced: count, Indexed: count})
}

func TestFullQueueRefusesAndAFullSpoolShedsInTheOpen(t *testing.T) {
	startWith(t, "HELIO_RABBITMQ_QUEUE_SIZE=200kB")
	check(t, home.StopMember("meta", "indexer-1"))
	publisher, err := stack.NewPublisher(meta)
	check(t, err)
	defer publisher.Close()
	var taken int64
	for ; err == nil && taken < 100_000; taken += 100 {
		err = publisher.Publish(t.Context(), stack.Message(numbered("full", taken+1, taken+100, time.Now())...))
	}
	check(t, equal("the last answer", err, stack.ErrRefused))

	app, err := home.StartApp(t.Context(), meta, "shedding", 20_000, "16 KB")
	check(t, err)
	await(t, func() error {
		shed, err := filepath.Glob(home.Dir + "/apps/shedding/spool/*/*.shed")
		return errors.Join(err, equal("it has shed", len(shed) > 0, true))
	})
	logged, err := app.StopLogging()
	check(t, err)

	_, err = (&stack.Home{Home: home.Home, Env: []string{"HELIO_RABBITMQ_QUEUE_SIZE=200kB"}}).Run("start", "meta")
	check(t, err)
	await(t, func() error { return eachOnce(storeClient(), "full", taken-100) })
	await(t, func() error {
		node, err := ledgerOf(home, "shedding")
		stored, countErr := solrCount(storeClient(), "logs", "cluster:shedding")
		return errors.Join(err, countErr, equal("some were shed", node.Shed > 0, true),
			equal("the ledger", node.Counts, ledger.Counts{Produced: logged, Indexed: int64(stored), Shed: logged - int64(stored)}))
	})
	check(t, app.Exit())
}
