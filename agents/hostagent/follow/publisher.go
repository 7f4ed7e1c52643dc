package follow

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"log/slog"
	"net"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"

	"helioscope/pipelines/rabbitmq"
	"helioscope/platform/delay"
)

const dialPatience, confirmPatience = 5 * time.Second, 30 * time.Second

// publisher sends one message at a time.
type publisher struct {
	config   Config
	socket   net.Conn
	channel  *amqp.Channel
	returned chan amqp.Return
}

func (p *publisher) sendUntilConfirmed(ctx context.Context, message []byte) error {
	for failures := 0; ctx.Err() == nil; failures++ {
		err := p.send(ctx, message)
		if err == nil {
			if failures > 0 {
				slog.Info("the broker takes logs again", "cluster", p.config.Cluster)
			}
			return nil
		}
		p.close()
		if failures == 0 && ctx.Err() == nil {
			slog.Warn("the broker does not take logs, so they wait in their files", "cluster", p.config.Cluster, "broker", p.config.Broker.Address, "error", err)
		}
		delay.For(ctx, retryInterval)
	}
	return ctx.Err()
}

func (p *publisher) send(ctx context.Context, message []byte) error {
	ctx, cancel := context.WithTimeout(ctx, confirmPatience)
	defer cancel()
	if p.socket == nil {
		socket, err := (&net.Dialer{Timeout: dialPatience}).DialContext(ctx, "tcp", p.config.Broker.Address)
		if err != nil {
			return err
		}
		p.socket = socket
	}
	// A broker under an alarm stops reading, and only this ends the write.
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
	if err == nil && (!taken || len(p.returned) > 0) {
		return errors.New("its queue is full or missing")
	}
	return err
}

func (p *publisher) logIn() error {
	socket, account := p.socket, p.config.Broker
	if p.config.Authority != "" {
		host, _, _ := net.SplitHostPort(account.Address)
		trust := &tls.Config{RootCAs: x509.NewCertPool(), ServerName: host, MinVersion: tls.VersionTLS12}
		trust.RootCAs.AppendCertsFromPEM([]byte(p.config.Authority))
		socket = tls.Client(socket, trust)
	}
	connection, err := amqp.Open(socket, amqp.Config{
		SASL: []amqp.Authentication{&amqp.PlainAuth{Username: account.Username, Password: account.Password}}, Vhost: "/", Heartbeat: 10 * time.Second, Locale: "en_US",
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
