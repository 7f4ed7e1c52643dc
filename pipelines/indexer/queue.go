package indexer

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	amqp "github.com/rabbitmq/amqp091-go"
	"golang.org/x/sync/errgroup"

	"helioscope/pipelines/store"
	"helioscope/pipelines/store/writing"
	"helioscope/platform/delay"
)

const (
	// linger is how long a message waits for others to share its commit. It ends before Solr's soft commit is due, which
	// would write the same documents out a second time.
	linger = 700 * time.Millisecond
	// prefetch is how many messages the broker sends ahead of their acknowledgement.
	prefetch = 256
	// holdLimit is how long messages are held while the store fails. Then they go back, for another indexer to try.
	holdLimit       = 30 * time.Second
	watchInterval   = 2 * time.Second
	brokerHeartbeat = 10 * time.Second
)

// queueReader reads one queue on the direct route, and only watches its depth on the route through Logstash.
type queueReader struct {
	*Indexer
	name string
	// sharedAt is when the queue was last seen with another consumer, in Unix nanoseconds.
	sharedAt atomic.Int64
}

// session lasts as long as one connection. When it ends, the broker takes back what was not acknowledged.
func (q *queueReader) session(ctx context.Context) error {
	defer q.metrics.queueDepth.DeleteLabelValues(q.name)
	socket := newIntake()
	connection, err := amqp.DialConfig(q.config.Broker.URL(), amqp.Config{
		Heartbeat: brokerHeartbeat,
		Dial: func(network, address string) (_ net.Conn, err error) {
			socket.Conn, err = amqp.DefaultDial(brokerHeartbeat)(network, address)
			return socket, err
		},
	})
	if err != nil {
		return fmt.Errorf("connect to the broker at %s: %w", q.config.Broker.Address, err)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		<-ctx.Done()
		// A frozen broker would never answer the request to close.
		defer time.AfterFunc(2*time.Second, func() { _ = socket.Close() }).Stop()
		_ = connection.Close()
		return nil
	})
	group.Go(func() error { return q.watch(ctx, connection) })
	if q.config.Direct {
		group.Go(func() error { return q.consume(ctx, connection, socket) })
	}
	return group.Wait()
}

func (q *queueReader) watch(ctx context.Context, connection *amqp.Connection) error {
	channel, err := connection.Channel()
	if err != nil {
		return err
	}
	for {
		if err := q.inspect(channel); err != nil {
			return err
		}
		if !q.config.Direct {
			q.health.report(q.name, nil)
		}
		if !delay.For(ctx, watchInterval) {
			return ctx.Err()
		}
	}
}

func (q *queueReader) inspect(channel *amqp.Channel) error {
	queue, err := channel.QueueDeclarePassive(q.name, true, false, false, false, nil)
	if err != nil {
		return fmt.Errorf("look at the queue: %w", err)
	}
	q.metrics.queueDepth.WithLabelValues(q.name).Set(float64(queue.Messages))
	if queue.Consumers > 1 {
		q.sharedAt.Store(time.Now().UnixNano())
	}
	return nil
}

func (q *queueReader) consume(ctx context.Context, connection *amqp.Connection, socket *intake) error {
	if err := q.awaitStore(ctx); err != nil {
		return err
	}
	channel, err := connection.Channel()
	if err != nil {
		return err
	}
	if err := channel.Qos(prefetch, 0, false); err != nil {
		return err
	}
	deliveries, err := channel.Consume(q.name, "", false, false, false, false, nil)
	if err != nil {
		return err
	}
	if err := q.inspect(channel); err != nil {
		return err
	}
	q.health.report(q.name, nil)

	go socket.hold(deliveries)
	tx := q.begin()
	collected := collector{batch: writing.Batch{Via: q.name}}
	collected.write = func(batch *writing.Batch) error { return q.addWithRetries(ctx, tx, batch) }
	for {
		last, err := gather(ctx, socket, &collected)
		if err != nil {
			return err
		}
		if err := collected.flush(); err != nil {
			return err
		}
		// If this fails the events are no longer here, and the broker sends them again.
		if err := tx.commit(ctx); err != nil {
			return err
		}
		if err := channel.Ack(last, true); err != nil {
			return err
		}
	}
}

// gather collects messages for one commit, and returns the tag of the last. It takes half of the prefetch at most,
// so that the other half arrives while the store works.
func gather(ctx context.Context, socket *intake, collected *collector) (last uint64, err error) {
	var due <-chan time.Time
	for range prefetch / 2 {
		select {
		case <-ctx.Done():
			return 0, ctx.Err()
		case <-due:
			return last, nil
		case delivery, open := <-socket.held:
			if !open {
				return 0, errors.New("the broker closed the connection")
			}
			socket.release(delivery)
			if err := collected.addMessage(delivery.Body); err != nil {
				return 0, err
			}
			last = delivery.DeliveryTag
			if due == nil {
				due = time.After(linger)
			}
		}
	}
	return last, nil
}

func (q *queueReader) addWithRetries(ctx context.Context, tx *transaction, batch *writing.Batch) error {
	batch.Settle = q.config.Store.Disorder()
	if time.Since(time.Unix(0, q.sharedAt.Load())) < store.MaxDisorder {
		batch.Settle = store.MaxDisorder
	}
	pauses := backoff.NewExponentialBackOff()
	pauses.MaxInterval = 2 * time.Second
	_, err := backoff.Retry(ctx, func() (writing.Written, error) {
		written, err := tx.add(ctx, batch)
		if ctx.Err() == nil {
			q.health.report(q.name, err)
		}
		return written, err
	}, backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(holdLimit))
	return err
}
