package indexer

import (
	"net"
	"sync"

	amqp "github.com/rabbitmq/amqp091-go"
)

// maxHeldBytes is how much of the messages that wait their turn is kept in memory.
const maxHeldBytes = 32 << 20

// intake is a connection to the broker that stops reading while too much has arrived and waits. RabbitMQ limits only the
// count of messages that it sends ahead, and a count that suits small ones would let gigabytes of large ones in.
type intake struct {
	net.Conn
	// held has the messages that wait. Whoever takes one calls release.
	held chan amqp.Delivery

	changed   *sync.Cond
	heldBytes int
	closed    bool
}

func newIntake() *intake {
	return &intake{held: make(chan amqp.Delivery, prefetch), changed: sync.NewCond(&sync.Mutex{})}
}

// Read implements net.Conn.
func (in *intake) Read(buffer []byte) (int, error) {
	in.changed.L.Lock()
	for in.heldBytes > maxHeldBytes && !in.closed {
		in.changed.Wait()
	}
	in.changed.L.Unlock()
	return in.Conn.Read(buffer)
}

// hold moves a consumer's messages to held, until the connection ends.
func (in *intake) hold(deliveries <-chan amqp.Delivery) {
	defer close(in.held)
	for delivery := range deliveries {
		in.change(func() { in.heldBytes += len(delivery.Body) })
		in.held <- delivery
	}
}

func (in *intake) release(delivery amqp.Delivery) {
	in.change(func() { in.heldBytes -= len(delivery.Body) })
}

// Close implements net.Conn. It also ends a Read that waits.
func (in *intake) Close() error {
	in.change(func() { in.closed = true })
	return in.Conn.Close()
}

func (in *intake) change(apply func()) {
	in.changed.L.Lock()
	defer in.changed.L.Unlock()
	apply()
	in.changed.Broadcast()
}
