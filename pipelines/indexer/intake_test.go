package indexer

import (
	"net"
	"testing"
	"testing/synctest"

	amqp "github.com/rabbitmq/amqp091-go"
)

func TestIntakeReadsOnlyWhileLittleWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		broker, ours := net.Pipe()
		in := newIntake()
		in.Conn = ours
		deliveries := make(chan amqp.Delivery)
		defer close(deliveries)
		go in.hold(deliveries)
		go func() { _, _ = broker.Write([]byte("ab")) }()
		reads := make(chan error, 1)
		readWhileFull := func() {
			deliveries <- amqp.Delivery{Body: make([]byte, maxHeldBytes+1)}
			synctest.Wait()
			go func() {
				_, err := in.Read(make([]byte, 1))
				reads <- err
			}()
			synctest.Wait()
			if len(reads) > 0 {
				t.Fatal("it read on while it was full")
			}
		}

		readWhileFull()
		in.release(<-in.held)
		if err := <-reads; err != nil {
			t.Fatal(err)
		}
		readWhileFull()
		_ = in.Close()
		if err := <-reads; err == nil {
			t.Fatal("a read of a closed connection succeeded")
		}
	})
}
