package rabbitmq

import (
	"context"
	"errors"
	"net"
	"sync/atomic"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"

	"helioscope/platform/cluster"
)

// The reasons for which a broker that can be reached does not take a message.
var (
	ErrLogin    = errors.New("the broker refuses the login")
	ErrBlocked  = errors.New("the broker blocks its producers")
	ErrRejected = errors.New("the queue rejects the message")
	ErrNoQueue  = errors.New("the broker has no queue for the message")
	ErrNoAnswer = errors.New("the queue does not confirm the message")
)

// Publisher publishes one message at a time, and waits for the broker to confirm it.
type Publisher struct {
	socket   net.Conn
	channel  *amqp.Channel
	returned chan amqp.Return
	blocked  atomic.Bool
	// unconfirmed is a message that an earlier call gave up waiting for.
	unconfirmed *amqp.DeferredConfirmation
}

// NewPublisher connects with a producer's account.
func NewPublisher(ctx context.Context, account Account, dial cluster.Dial) (*Publisher, error) {
	socket, err := dial(ctx, "tcp", account.Address)
	if err != nil {
		return nil, err
	}
	p := &Publisher{socket: socket}
	defer context.AfterFunc(ctx, p.Close)()
	if err := p.open(account); err != nil {
		p.Close()
		if errors.Is(err, amqp.ErrCredentials) {
			return nil, ErrLogin
		}
		return nil, err
	}
	return p, nil
}

func (p *Publisher) open(account Account) error {
	connection, err := amqp.DialConfig(account.URL(), amqp.Config{
		Heartbeat: 10 * time.Second,
		Dial:      func(string, string) (net.Conn, error) { return p.socket, nil },
	})
	if err != nil {
		return err
	}
	changes := connection.NotifyBlocked(make(chan amqp.Blocking, 1))
	go func() {
		for change := range changes {
			p.blocked.Store(change.Active)
		}
	}()
	p.channel, err = connection.Channel()
	if err != nil {
		return err
	}
	p.returned = p.channel.NotifyReturn(make(chan amqp.Return, 1))
	return p.channel.Confirm(false)
}

// Close closes the socket without AMQP's closing handshake, which a frozen broker would not answer.
func (p *Publisher) Close() { _ = p.socket.Close() }

// Publish returns nil when the queue has the message. It is not safe for concurrent use.
func (p *Publisher) Publish(ctx context.Context, message Message) error {
	// Messages must not pile up in a connection that the broker does not read.
	if p.unconfirmed != nil {
		// Once the earlier message has an answer, that no longer matters, whatever it is.
		err := p.awaitConfirmation(ctx)
		if p.unconfirmed != nil {
			return err
		}
	}
	publishing := amqp.Publishing{DeliveryMode: amqp.Persistent, ContentType: "application/json", Body: message.Body}
	confirmation, err := p.channel.PublishWithDeferredConfirm(Exchange, message.Key, true, false, publishing)
	if err != nil {
		return err
	}
	p.unconfirmed = confirmation
	return p.awaitConfirmation(ctx)
}

func (p *Publisher) awaitConfirmation(ctx context.Context) error {
	acked, err := p.unconfirmed.WaitContext(ctx)
	if err != nil && p.blocked.Load() {
		return ErrBlocked
	}
	if err != nil {
		return ErrNoAnswer
	}
	p.unconfirmed = nil
	if p.channel.IsClosed() {
		return amqp.ErrClosed
	}
	if len(p.returned) > 0 {
		<-p.returned
		return ErrNoQueue
	}
	if !acked {
		return ErrRejected
	}
	return nil
}
