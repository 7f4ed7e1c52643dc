//go:build e2e

package disk

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"helioscope/e2e/stack"
	"helioscope/pipelines/rabbitmq"
	"helioscope/platform/cluster"
	"helioscope/platform/httpapi"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

// metric is the one value of a query.
func metric(ctx context.Context, query string) (float64, error) {
	var reply struct {
		Data struct {
			Result []struct{ Value [2]json.Number }
		}
	}
	client := httpapi.Client{Name: "Prometheus", URL: node.URL("prometheus")}
	if err := client.Get(ctx, "/api/v1/query", url.Values{"query": {query}}, &reply); err != nil {
		return 0, err
	}
	if len(reply.Data.Result) != 1 {
		return 0, fmt.Errorf("%s has %d results", query, len(reply.Data.Result))
	}
	return reply.Data.Result[0].Value[1].Float64()
}

func awaitMetric(t *testing.T, query string) (value float64) {
	t.Helper()
	await(t, func() (err error) {
		value, err = metric(t.Context(), query)
		return err
	})
	return value
}

func publishEvents(t *testing.T, name string, first, last int) {
	t.Helper()
	node.Publish(t, stack.Message(eventsAt(name, first, last, time.Now())...))
}

// crashBroker returns when the broker's next process answers.
func crashBroker(t *testing.T) {
	t.Helper()
	crashed := node.Signal(t, "meta", "rabbitmq", syscall.SIGKILL)
	await(t, func() error {
		if node.PID("meta", "rabbitmq") == crashed {
			return errors.New("the broker has not ended")
		}
		publisher, err := rabbitmq.NewPublisher(t.Context(), fleet.ProducerAccount(node.Meta), cluster.Direct)
		if err != nil {
			return err
		}
		publisher.Close()
		return nil
	})
}

func TestTheDefaultLimitsFitTheDisk(t *testing.T) {
	needMeta(t)
	var definitions struct {
		Policies []struct{ Definition map[string]float64 }
	}
	content, err := os.ReadFile(node.MemberPath("meta", "rabbitmq", "definitions.json"))
	check(t, err, json.Unmarshal(content, &definitions))
	queue := definitions.Policies[0].Definition["max-length-bytes"]
	var indexer struct {
		Store struct {
			MaxSize float64 `json:"max_size"`
		}
	}
	content, err = os.ReadFile(node.MemberPath("meta", "indexer-1", "indexer.json"))
	check(t, err, json.Unmarshal(content, &indexer))
	metrics := awaitMetric(t, "prometheus_tsdb_retention_limit_bytes")
	total := indexer.Store.MaxSize + metrics + 2*queue
	if queue == 0 || metrics == 0 || total < diskSize/3 || total > diskSize*3/4 {
		t.Errorf("store %.0f, Prometheus %.0f, each queue %.0f, of %d bytes", indexer.Store.MaxSize, metrics, queue, diskSize)
	}
}

func TestAFullHomePagesAndComesBackByItself(t *testing.T) {
	needMeta(t)
	services := filepath.Join(node.ClusterDir("meta"), "services")
	// The next line of an empty log needs a new block.
	for _, log := range []string{"supervisord.log", "rabbitmq/output.log", "prometheus/output.log"} {
		check(t, os.Truncate(filepath.Join(services, log), 0))
	}
	// These events are then in the broker's write-ahead log and nowhere else.
	thaw := node.Freeze(t, "meta", "indexer-1")
	publishEvents(t, "confirmed", 1, 1000)

	free := fillDisk(t, 0)
	thaw()
	t.Run("it pages without Prometheus", func(t *testing.T) {
		if node.Meta.Member("alertmanager").Name == "" {
			t.Skip("Alertmanager is not installed")
		}
		await(t, func() error {
			return stack.Contains(pager.Last("webhook", "MetaDiskFull").Annotations["runbook_url"], "/runbooks/MetaDiskFull")
		})
	})
	await(t, func() error {
		var status struct{ Clusters []lifecycle.ClusterStatus }
		if err := node.JSON(&status, "status"); err != nil {
			return err
		}
		states := map[string]lifecycle.State{}
		for _, svc := range status.Clusters[0].Services {
			if svc.State == lifecycle.Stopped || svc.Unsupervised {
				t.Fatalf("supervisord has lost %+v", svc)
			}
			states[svc.Instance] = svc.State
		}
		return errors.Join(
			stack.Equal("the broker", states["rabbitmq"], lifecycle.Starting),
			stack.Equal("Prometheus", states["prometheus"], lifecycle.Starting),
			stack.Equal("the console", states["console"], lifecycle.Up),
			stack.Contains(fmt.Sprint(status.Clusters[0].Problems), "the disk of meta has", "free some space"))
	})

	free()
	freed := strconv.FormatInt(time.Now().Unix(), 10)
	node.AwaitSuccess(t, "status")
	publishEvents(t, "confirmed", 1001, 1100)
	node.AwaitCount(t, "cluster:confirmed", 1100)
	awaitMetric(t, `timestamp(helio_broker_accepting{queue="helio.logs"}) > `+freed)
}

func TestADeadQueueIsNamedAndRepaired(t *testing.T) {
	needMeta(t)
	check(t, node.StopMember("meta", "indexer-1"))
	publishEvents(t, "destroyed", 1, 10)
	// A start moves those events into a segment. Without that segment the queue has the gap that a full disk can leave.
	crashBroker(t)
	publishEvents(t, "salvaged", 1, 10)
	// This message has several frames.
	publishEvents(t, "salvaged", 11, 3000)
	segments, err := filepath.Glob(node.MemberPath("meta", "rabbitmq", "data/*/quorum/*/*/*.segment"))
	check(t, err)
	for _, segment := range segments {
		check(t, os.Remove(segment))
	}
	crashBroker(t)

	status := node.Try("", "status")
	check(t, stack.Contains(status.Stderr, "meta: problem: the queue helio.logs is dead", "`helio meta repair meta`"))
	awaitMetric(t, `ALERTS{alertname="BrokerQueueDead", queue="helio.logs"}`)

	check(t, stack.Contains(node.Helio(t, "meta", "repair", "meta").Stderr, "published 2 messages again"))
	node.AwaitCount(t, "cluster:salvaged", 3000)
	node.AwaitSuccess(t, "status")
	check(t, stack.Contains(node.Helio(t, "meta", "repair").Stderr, "nothing to repair"))
}

func TestAFullQueueIsNotTakenForADeadOne(t *testing.T) {
	needMeta(t)
	check(t, node.StopMember("meta", "indexer-1"))
	publisher, err := stack.NewPublisher(node.Meta)
	check(t, err)
	defer publisher.Close()
	empty := []byte("[" + strings.Repeat(" ", 1<<20) + "]")
	for sent := 0; err == nil && sent < diskSize/10; sent += len(empty) {
		err = publisher.Publish(t.Context(), empty)
	}
	if !errors.Is(err, stack.ErrRefused) {
		t.Fatalf("the queue took a tenth of the disk: %v", err)
	}
	awaitMetric(t, `helio_broker_accepting{queue="helio.logs"} == 0 and helio_broker_queue_dead == 0`)
	check(t, stack.Contains(node.Try("", "status").Stderr, "meta: problem: the queue helio.logs is full"))
	node.Helio(t, "start")
	node.AwaitSuccess(t, "status")
}
