package main

import (
	"bytes"
	"fmt"
	"net/url"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"
	"golang.org/x/sync/errgroup"

	"helioscope/e2e/stack"
	metanode "helioscope/meta-node"
	"helioscope/pipelines/event"
	"helioscope/pipelines/rabbitmq"
	"helioscope/platform/solrapi"
	"helioscope/provisioning/fleet"
)

const (
	stockBatch = 125
	// stockMaxEvents keeps the slowest side to a few minutes. Its cost an event does not fall with more.
	stockMaxEvents = 1_000_000
)

// runStock measures one event a message, indexed in batches of 125 into a schemaless Solr. This program stands
// where Logstash would, and its CPU is not counted, which favours the stock way.
func (b *bench) runStock() error {
	if err := b.runAll("zk new zk", "solr new stock --nodes 1", "collection create stock events"); err != nil {
		return err
	}
	stock, err := b.home.Load("stock")
	if err != nil {
		return err
	}
	if err := b.home.StopMember("meta", "indexer-1"); err != nil {
		return err
	}
	publisher, err := stack.NewPublisher(b.meta)
	if err != nil {
		return err
	}
	defer publisher.Close()

	g, total := b.corpus(), 0
	var perMillion float64
	for _, count := range []int{warmUpEvents, min(b.events, stockMaxEvents)} {
		bodies := encode(g, count, 1, func(one []event.Event) []byte { return bytes.Clone(bytes.Trim(stack.Message(one...), "[]")) })
		total += count
		cpu, err := cpuOf(b.ctx, []int{b.home.PID("meta", "rabbitmq"), b.home.PID("stock", "solr-1")}, func() error {
			var both errgroup.Group
			both.Go(func() error { return publisher.Publish(b.ctx, bodies...) })
			both.Go(func() error { return b.relay(fleet.Client(stock), count) })
			if err := both.Wait(); err != nil {
				return err
			}
			return b.awaitCount(fleet.Client(stock), "events", total)
		})
		if err != nil {
			return err
		}
		perMillion = (cpu[0] + cpu[1]) / float64(count) * 1e6
	}
	b.reportRatio("meta node CPU a million events, against the stock way", "s", b.helio.cpuPerMillion, perMillion, 0.5)
	return nil
}

// relay moves count of the corpus's events from the logs queue to Solr.
func (b *bench) relay(solr *solrapi.Client, count int) error {
	connection, err := amqp.Dial(metanode.ConsumerAccount(b.meta).URL())
	if err != nil {
		return err
	}
	defer func() { _ = connection.Close() }()
	channel, err := connection.Channel()
	if err != nil {
		return err
	}
	if err := channel.Qos(256, 0, false); err != nil {
		return err
	}
	deliveries, err := channel.ConsumeWithContext(b.ctx, rabbitmq.LogsQueue, "", false, false, false, false, nil)
	if err != nil {
		return err
	}
	var batch [][]byte
	for count > 0 {
		select {
		case <-time.After(time.Minute):
			return fmt.Errorf("%d events never came", count)
		case delivery, open := <-deliveries:
			if !open {
				return fmt.Errorf("the queue closed with %d events to come", count)
			}
			// An earlier part's last messages may still be in the queue.
			if !bytes.HasPrefix(delivery.Body, []byte("{")) {
				continue
			}
			count--
			batch = append(batch, delivery.Body)
			if len(batch) < stockBatch && count > 0 {
				continue
			}
			body := fmt.Appendf(nil, "[%s]", bytes.Join(batch, []byte(",")))
			if err := solr.Do(b.ctx, solrapi.Request{Path: "events/update", Params: url.Values{}, Body: body}, nil); err != nil {
				return err
			}
			batch = nil
			if delivery.Ack(true) != nil {
				return amqp.ErrClosed
			}
		}
	}
	return nil
}
