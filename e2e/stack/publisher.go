package stack

import (
	"context"
	"errors"
	"slices"

	amqp "github.com/rabbitmq/amqp091-go"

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
	if err != nil {
		return nil, errors.Join(err, connection.Close())
	}
	return &Publisher{connection, channel}, channel.Confirm(false)
}

// Close disconnects.
func (p *Publisher) Close() { _ = p.connection.Close() }

// Publish sends bodies to the logs queue, and returns when the broker has confirmed them all.
func (p *Publisher) Publish(ctx context.Context, bodies ...[]byte) error {
	const window = 256
	for unconfirmed := range slices.Chunk(bodies, window) {
		var confirmations []*amqp.DeferredConfirmation
		for _, body := range unconfirmed {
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
			}
			if !taken {
				return ErrRefused
			}
		}
	}
	return nil
}
