package rabbitmq

import (
	"context"
	"errors"
	"net"

	amqp "github.com/rabbitmq/amqp091-go"

	"golang.org/x/sync/semaphore"

	"helioscope/platform/cluster"
)

// The two reasons for ErrRejected, which a Probe tells apart.
var (
	ErrQueueFull = errors.New("the queue is full")
	ErrQueueDead = errors.New("the queue's process does not run")
)

const emptyBatch = "[]"

// Probe finds out whether a queue takes messages, by publishing an empty batch as a producer would. No lighter check
// can tell, as a broker whose queue has died still accepts connections, and reports that queue as empty.
type Probe struct {
	producer, consumer Account
	dial               cluster.Dial
	// lock guards publisher. It is a semaphore so that a context can end the wait for it.
	lock *semaphore.Weighted
	// publisher stays connected between checks, as a blocked broker never notices that a connection has closed.
	publisher *Publisher
}

// NewProbe returns a probe. It does not connect.
func NewProbe(producer, consumer Account, dial cluster.Dial) *Probe {
	return &Probe{producer: producer, consumer: consumer, dial: dial, lock: semaphore.NewWeighted(1)}
}

// Check returns nil if the queue takes a message. Its error is one of this package's, or else the network's.
func (p *Probe) Check(ctx context.Context, queue Queue) error {
	if p.lock.Acquire(ctx, 1) != nil {
		return ErrNoAnswer
	}
	defer p.lock.Release(1)
	err := p.publish(ctx, queue)
	if errors.Is(err, ErrRejected) {
		return p.explainRejection(ctx, queue)
	}
	return err
}

// Close disconnects. No Check may be running.
func (p *Probe) Close() {
	if p.publisher != nil {
		p.publisher.Close()
		p.publisher = nil
	}
}

func (p *Probe) publish(ctx context.Context, queue Queue) error {
	if p.publisher != nil && p.publisher.channel.IsClosed() {
		p.Close()
	}
	if p.publisher == nil {
		publisher, err := NewPublisher(ctx, p.producer, p.dial)
		if err != nil {
			return err
		}
		p.publisher = publisher
	}
	return p.publisher.Publish(ctx, Message{Key: queue.Key, Body: []byte(emptyBatch)})
}

// explainRejection asks as the consumer whether the queue is full or dead. If it cannot tell, it returns ErrRejected.
func (p *Probe) explainRejection(ctx context.Context, queue Queue) error {
	socket, err := p.dial(ctx, "tcp", p.consumer.Address)
	if err != nil {
		return err
	}
	defer socket.Close()
	defer context.AfterFunc(ctx, func() { _ = socket.Close() })()
	connection, err := amqp.DialConfig(p.consumer.URL(), amqp.Config{Dial: func(string, string) (net.Conn, error) { return socket, nil }})
	if err != nil {
		return ErrRejected
	}
	defer func() { _ = connection.Close() }()
	channel, err := connection.Channel()
	if err != nil {
		return ErrRejected
	}
	state, err := channel.QueueDeclarePassive(queue.Name, true, false, false, false, nil)
	if err != nil {
		return ErrRejected
	}
	if state.Messages == 0 && state.Consumers == 0 {
		return ErrQueueDead
	}
	return ErrQueueFull
}

// NeedsRepair tells whether an error of a Probe is one that neither time nor a restart mends.
func NeedsRepair(err error) bool { return errors.Is(err, ErrQueueDead) || errors.Is(err, ErrNoQueue) }

// Answered tells whether a Probe with this result has reached a running broker.
func Answered(err error) bool {
	for _, answer := range []error{nil, ErrLogin, ErrBlocked, ErrRejected, ErrNoQueue, ErrNoAnswer, ErrQueueFull, ErrQueueDead} {
		if errors.Is(err, answer) {
			return true
		}
	}
	return false
}
