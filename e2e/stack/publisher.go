package stack

import (
	"bytes"
	"context"
	"errors"

	"github.com/go-faster/jx"
	"github.com/klauspost/compress/gzip"
	amqp "github.com/rabbitmq/amqp091-go"

	"helioscope/pipelines/event"
	"helioscope/pipelines/rabbitmq"
	"helioscope/platform/cluster"
	"helioscope/provisioning/fleet"
)

// ErrRefused is the error for a message that the broker would not take.
var ErrRefused = errors.New("the broker refused a message")

// Publisher sends messages with a producer's account.
type Publisher struct {
	connection *amqp.Connection
	// Channel is in confirm mode.
	Channel *amqp.Channel
}

// NewPublisher connects to a meta node's broker.
func NewPublisher(meta *cluster.Cluster) (*Publisher, error) {
	connection, err := amqp.Dial(fleet.ProducerAccount(meta).URL())
	if err != nil {
		return nil, err
	}
	channel, err := connection.Channel()
	if err == nil {
		err = channel.Confirm(false)
	}
	return &Publisher{connection, channel}, err
}

// Close disconnects.
func (p *Publisher) Close() { _ = p.connection.Close() }

// Publish sends bodies to the logs queue, and returns when the broker has confirmed them all.
func (p *Publisher) Publish(ctx context.Context, bodies ...[]byte) error {
	const window = 256
	for len(bodies) > 0 {
		var confirmations []*amqp.DeferredConfirmation
		for _, body := range bodies[:min(window, len(bodies))] {
			confirmation, err := p.Channel.PublishWithDeferredConfirmWithContext(ctx, rabbitmq.Exchange, rabbitmq.LogsKey, true, false,
				amqp.Publishing{DeliveryMode: amqp.Persistent, ContentType: "application/json", Body: body})
			if err != nil {
				return err
			}
			confirmations = append(confirmations, confirmation)
		}
		for _, confirmation := range confirmations {
			taken, err := confirmation.WaitContext(ctx)
			if err != nil {
				return err
			} else if !taken {
				return ErrRefused
			}
		}
		bodies = bodies[len(confirmations):]
	}
	return nil
}

// Message is events as a JSON array.
func Message(events ...event.Event) []byte {
	var w jx.Writer
	w.ArrStart()
	for i := range events {
		if i > 0 {
			w.Comma()
		}
		events[i].Write(&w)
	}
	w.ArrEnd()
	return w.Buf
}

// Gzip packs a body as the appender does.
func Gzip(body []byte) []byte {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = w.Write(body)
	_ = w.Close()
	return packed.Bytes()
}
