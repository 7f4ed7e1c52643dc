package stack

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"github.com/go-faster/jx"
	"github.com/klauspost/compress/gzip"

	"helioscope/pipelines/event"
	"helioscope/platform/timerange"
)

// Day is the length of one partition of the store.
const Day = 24 * time.Hour

// Now is the present time, as an event has it.
func Now() string { return time.Now().UTC().Format(timerange.Layout) }

// FreshName is a name for a cluster that no earlier run has left in a kept store.
func FreshName(prefix string) string { return prefix + strings.ToLower(rand.Text()[:6]) }

// Numbered returns the events first to last of a stream, a millisecond apart. name is their stream, cluster and node.
func Numbered(name string, first, last int64, at time.Time) []event.Event {
	var events []event.Event
	for seq := first; seq <= last; seq++ {
		events = append(events, event.Event{
			ID: fmt.Sprintf("%s-%010d", name, seq), Stream: name, Seq: seq, Time: at.Add(time.Duration(seq-first) * time.Millisecond),
			Cluster: name, Node: name, Level: "INFO", Message: fmt.Sprintf("%s event %d", name, seq),
		})
	}
	return events
}

// IDs lists the ids of events.
func IDs(events []event.Event) (ids []string) {
	for _, e := range events {
		ids = append(ids, e.ID)
	}
	return ids
}

// Heartbeat is a message with one heartbeat of the stream that Numbered makes. fields are more members of its JSON object.
func Heartbeat(name string, at time.Time, fields string) []byte {
	return fmt.Appendf(nil, `[{"record":"heartbeat","stream":%[1]q,"cluster":%[1]q,"node":%[1]q,"event_timestamp":%q,%s}]`,
		name, at.UTC().Format(timerange.Layout), fields)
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
