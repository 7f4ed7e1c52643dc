// Package rabbitmq is the broker: its exchange, queues and accounts, and how it runs.
package rabbitmq

import "net/url"

// The names that producers and consumers agree on.
const (
	Exchange     = "helio"
	LogsQueue    = "helio.logs"
	MetricsQueue = "helio.metrics"
	LogsKey      = "logs"
	MetricsKey   = "metrics"

	// Producer can only publish to the exchange, and Consumer can only read the queues.
	Producer = "producer"
	Consumer = "consumer"
)

// Queue is one of the broker's queues, with the routing key that leads to it.
type Queue struct{ Name, Key string }

// Queues lists all the broker's queues.
var Queues = []Queue{{LogsQueue, LogsKey}, {MetricsQueue, MetricsKey}}

// Message is a body with the routing key that it is published under.
type Message struct {
	Key  string
	Body []byte
}

// MaxMessageBytes is the largest message that the broker takes. It bounds a consumer's memory.
const MaxMessageBytes = 4 << 20

// The names of the broker's secrets in a meta node's record.
const (
	ProducerSecret = "amqp_producer_password"
	ConsumerSecret = "amqp_consumer_password"
	CookieSecret   = "erlang_cookie"
)

// Account is the address of a broker, with a login to it.
type Account struct {
	// Address is host:port.
	Address  string `json:"address"`
	Username string `json:"username"`
	Password string `json:"password"`
}

// URL returns the AMQP address. It has the password in it, so keep it out of logs.
func (a Account) URL() string {
	return (&url.URL{Scheme: "amqp", Host: a.Address, User: url.UserPassword(a.Username, a.Password), Path: "/"}).String()
}
