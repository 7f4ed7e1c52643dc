//go:build e2e

package faults

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"helioscope/e2e/stack"
	"helioscope/pipelines/ledger"
	"helioscope/pipelines/rabbitmq"
	"helioscope/platform/component"
)

func rabbitmqctl(t *testing.T, args string) {
	t.Helper()
	script, err := os.ReadFile(demo.MemberPath("meta", "rabbitmq", "run.sh"))
	check(t, err)
	environment, _, _ := strings.Cut(string(script), "\nexec ")
	server := component.Cache{Dir: demo.Cache}.Locate(component.RabbitMQ).Program
	command := fmt.Sprintf("%s\nexec %s/rabbitmqctl %s", environment, filepath.Dir(server), args)
	output, err := exec.CommandContext(t.Context(), "sh", "-c", command).CombinedOutput()
	if err != nil {
		t.Fatalf("rabbitmqctl %s: %v\n%s", args, err, output)
	}
}

// queriesAnswer checks that a fleet node goes on serving. The benchmark compares its latency.
func queriesAnswer(t *testing.T) {
	t.Helper()
	for range 100 {
		status, _ := stack.Get(t, demo.SolrURL("solr-1")+"/products/select", url.Values{"q": {"id:p00001"}})
		check(t, stack.Equal("a query", status, http.StatusOK))
	}
}

func TestKilledBrokerLosesNothing(t *testing.T) {
	restoreAfter(t)
	demoPipeline().survives(t, "killedbroker", func() { demo.Kill(t, "meta", "rabbitmq") })
}

func TestFrozenBrokerLosesNothing(t *testing.T) {
	restoreAfter(t)
	demoPipeline().survives(t, "frozen", func() {
		thaw := demo.Freeze(t, "meta", "rabbitmq")
		defer thaw()
		queriesAnswer(t)
		// Long enough for the indexer to give the connection up.
		await(t, func() error {
			return stack.Equal("the indexer is unready", indexerIsReady(t.Context()) != nil, true)
		})
	})
}

func TestDiskAlarmLosesNothing(t *testing.T) {
	restoreAfter(t)
	demoPipeline().survives(t, "alarmed", func() {
		rabbitmqctl(t, "set_disk_free_limit 1000000GB")
		defer rabbitmqctl(t, "set_disk_free_limit 256MB")
		demo.AwaitMetric(t, "rabbitmq_alarms_free_disk_space_watermark", "1")
		check(t, stack.Contains(demo.Try("", "status", "demo").Stderr, "demo: problem: meta does not take", "short of disk or memory"))
		queriesAnswer(t)
		demo.AwaitMetric(t, "count(helio_appender_spool_bytes > 0) > bool 0", "1")
	})
}

func TestFullQueueRefusesAndAFullSpoolShedsInTheOpen(t *testing.T) {
	restoreAfter(t)
	const smallQueue = "HELIO_RABBITMQ_QUEUE_SIZE=200kB"
	startWith(t, smallQueue)
	check(t, demo.StopMember("meta", "indexer-1"))
	publisher, err := stack.NewPublisher(demo.Meta)
	check(t, err)
	defer publisher.Close()
	var taken int64
	for ; err == nil && taken < 100_000; taken += 100 {
		err = publisher.Publish(t.Context(), stack.Message(stack.Numbered("full", taken+1, taken+100, time.Now())...))
	}
	check(t, stack.Equal("the last answer", err, stack.ErrRefused))

	app, err := demo.StartApp(t.Context(), demo.Meta, "shedding", 20_000, "16 KB")
	check(t, err)
	await(t, func() error {
		shed, err := filepath.Glob(demo.Dir + "/apps/shedding/spool/*/*.shed")
		return errors.Join(err, stack.Equal("it has shed", len(shed) > 0, true))
	})
	logged, err := app.StopLogging()
	check(t, err)

	startWith(t, smallQueue)
	await(t, func() error { return eachOnce(demo.Store(), "full", taken-100) })
	await(t, func() error {
		node, err := demo.Ledger("shedding")
		stored, countErr := stack.SolrCount(demo.Store(), "logs", "cluster:shedding")
		return errors.Join(err, countErr, stack.Equal("some were shed", node.Shed > 0, true),
			stack.Equal("the ledger", node.Counts, ledger.Counts{Produced: logged, Indexed: int64(stored), Shed: logged - int64(stored)}))
	})
	check(t, app.Exit())
}

// The broker goes on taking the probe's messages, as it does when only the nodes have an old password.
func TestStatusFailsWhileTheBrokerRefusesAClustersLogs(t *testing.T) {
	restoreAfter(t)
	const (
		setPassword    = `rabbit_auth_backend_internal:change_password(<<"producer">>, <<%q>>, <<"test">>)`
		closeAppenders = `[rabbit_networking:close_connection(C, "test") || C <- rabbit_networking:connections(),
			[{_, Properties}] <- [rabbit_networking:connection_info(C, [client_properties])],
			lists:member({<<"platform">>, longstr, <<"Java">>}, Properties)]`
	)
	demo.AwaitSuccess(t, "status")
	// With the right password back, the appenders must recover without a `helio start`.
	defer demo.AwaitSuccess(t, "status")
	defer rabbitmqctl(t, fmt.Sprintf("eval '"+setPassword+".'", demo.Meta.Secrets[rabbitmq.ProducerSecret]))
	rabbitmqctl(t, fmt.Sprintf("eval '"+setPassword+", %s.'", "another", closeAppenders))
	await(t, func() error {
		status := demo.Try("", "status", "demo")
		message := []string{"demo: problem: the logs of", demo.NodeName("solr-1"), demo.NodeName("solr-2"), "`helio start demo`"}
		return errors.Join(stack.Equal("the exit code", status.Code, 1), stack.Contains(status.Stderr, message...))
	})
}
