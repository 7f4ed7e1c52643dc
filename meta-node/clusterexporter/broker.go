package clusterexporter

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"helioscope/pipelines/rabbitmq"
	"helioscope/platform/cluster"
)

var (
	brokerAccepting = newMetric("helio_broker_accepting", "1 while a queue of the broker confirms a message.", "queue")
	queueDead       = newMetric("helio_broker_queue_dead", "1 for a queue that refuses every message until it is repaired.", "queue")
)

// brokerWatcher has a probe for each of rabbitmq.Queues, so that a queue that hangs does not hide the other.
type brokerWatcher []*rabbitmq.Probe

func newBrokerWatcher(config Config) (watcher brokerWatcher) {
	for range rabbitmq.Queues {
		watcher = append(watcher, rabbitmq.NewProbe(config.Producer, config.Consumer, cluster.Direct))
	}
	return watcher
}

func (w brokerWatcher) check(ctx context.Context) []error {
	refusals := make([]error, len(w))
	var checks sync.WaitGroup
	for i, probe := range w {
		checks.Go(func() { refusals[i] = probe.Check(ctx, rabbitmq.Queues[i]) })
	}
	checks.Wait()
	return refusals
}

// explainRefusal gives a refusal's cause and the next step.
func explainRefusal(meta, queue string, refusal error) string {
	switch {
	case rabbitmq.NeedsRepair(refusal):
		return fmt.Sprintf("the queue %s is dead, and refuses every message; `helio meta repair %s` rebuilds it with what it holds",
			queue, meta)
	case errors.Is(refusal, rabbitmq.ErrQueueFull):
		return fmt.Sprintf("the queue %s is full, and refuses messages; see why the indexer of %s does not empty it, "+
			"or raise rabbitmq.queue_size", queue, meta)
	case errors.Is(refusal, rabbitmq.ErrBlocked):
		return fmt.Sprintf("the broker takes no messages, as it is short of disk or memory; free some on the host of %s", meta)
	case errors.Is(refusal, rabbitmq.ErrLogin):
		return fmt.Sprintf("the broker refuses the producers' password; `helio restart %s rabbitmq` gives it the recorded one", meta)
	case errors.Is(refusal, rabbitmq.ErrNoAnswer), errors.Is(refusal, rabbitmq.ErrRejected):
		return fmt.Sprintf("the queue %s does not confirm messages; if that lasts, `helio restart %s rabbitmq` restarts the broker",
			queue, meta)
	}
	return fmt.Sprintf("the broker takes no messages, as it does not answer; `helio status %s` shows whether it runs", meta)
}
