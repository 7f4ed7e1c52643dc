package follow

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"

	"helioscope/pipelines/rabbitmq"
	"helioscope/platform/delay"
	"helioscope/platform/pki"
)

const dialTimeout, confirmTimeout = 5 * time.Second, 30 * time.Second

// publisher sends one message at a time.
type publisher struct {
	config   Config
	socket   net.Conn
	channel  *amqp.Channel
	returned chan amqp.Return
}

func (p *publisher) sendUntilConfirmed(ctx context.Context, message []byte) error {
	failing := false
	return delay.Poll(ctx, retryInterval, delay.NoTimeout, func() error {
		err := p.send(ctx, message)
		if err == nil {
			if failing {
				slog.Info("the broker takes logs again", "cluster", p.config.Cluster)
			}
			return nil
		}
		p.close()
		if !failing && ctx.Err() == nil {
			slog.Warn("the broker does not take logs, so they wait in their files",
				"cluster", p.config.Cluster, "broker", p.config.Broker.Address, "error", err)
		}
		failing = true
		return err
	})
}

func (p *publisher) send(ctx context.Context, message []byte) error {
	ctx, cancel := context.WithTimeout(ctx, confirmTimeout)
	defer cancel()
	if p.socket == nil {
		socket, err := (&net.Dialer{Timeout: dialTimeout}).DialContext(ctx, "tcp", p.config.Broker.Address)
		if err != nil {
			return err
		}
		p.socket = socket
	}
	// A broker under an alarm stops reading. Closing the socket is the only way to end a write that then blocks.
	socket := p.socket
	defer context.AfterFunc(ctx, func() { _ = socket.Close() })()
	if p.channel == nil {
		if err := p.logIn(); err != nil {
			return err
		}
	}
	confirmation, err := p.channel.PublishWithDeferredConfirmWithContext(ctx, rabbitmq.Exchange, rabbitmq.LogsKey, true, false,
		amqp.Publishing{DeliveryMode: amqp.Persistent, ContentType: "application/json", Body: message})
	if err != nil {
		return err
	}
	// The broker returns a message that no queue takes before it confirms it.
	taken, err := confirmation.WaitContext(ctx)
	if err != nil {
		return err
	}
	if !taken || len(p.returned) > 0 {
		return errors.New("its queue is full or missing")
	}
	return nil
}

func (p *publisher) logIn() error {
	socket, account := p.socket, p.config.Broker
	if p.config.Authority != "" {
		trust := pki.Trusting(p.config.Authority)
		trust.ServerName, _, _ = net.SplitHostPort(account.Address)
		socket = tls.Client(socket, trust)
	}
	connection, err := amqp.Open(socket, amqp.Config{
		SASL:  []amqp.Authentication{&amqp.PlainAuth{Username: account.Username, Password: account.Password}},
		Vhost: "/", Heartbeat: 10 * time.Second, Locale: "en_US",
	})
	if err != nil {
		return err
	}
	channel, err := connection.Channel()
	if err != nil {
		return err
	}
	p.channel, p.returned = channel, channel.NotifyReturn(make(chan amqp.Return, 1))
	return channel.Confirm(false)
}

func (p *publisher) close() {
	if p.socket != nil {
		_ = p.socket.Close()
	}
	p.socket, p.channel = nil, nil
}
