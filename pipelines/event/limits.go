package event

import (
	"fmt"
	"unicode/utf8"
)

// The limits of the format. Past the first three, input is rejected. Past the rest, it is cut and marked.
const (
	// MaxUnpackedBytes is the size of an AMQP message after gunzip.
	MaxUnpackedBytes = 32 << 20
	// MaxRecordBytes is the size of one event's JSON.
	MaxRecordBytes = 8 << 20
	// MaxDepth is how deep arrays and objects nest in an event, the event included.
	MaxDepth = 16

	// MaxTextBytes is the size of a message and of a stack. It is above what the appender sends.
	MaxTextBytes = 512 << 10
	// MaxValueBytes is the size of any other value. Solr rejects a term over 32,766 bytes.
	MaxValueBytes = 8 << 10
	// MaxExtraFields is the number of fields beyond those that the format names.
	MaxExtraFields = 128
	// MaxNameBytes is the size of an id, a stream and a field's name.
	MaxNameBytes = 256
)

// maxSeq is the largest whole number that survives every JSON reader.
const maxSeq = 1<<53 - 1

// Limit cuts the event's texts to the limits, and marks it if it cut any.
func (e *Event) Limit() {
	for _, text := range e.texts() {
		limit := MaxValueBytes
		if text == &e.Message || text == &e.Stack {
			limit = MaxTextBytes
		}
		if len(*text) > limit {
			*text, e.Truncated = Cut(*text, limit), true
		}
	}
}

// Cut shortens text to about limit bytes by leaving out its middle: a request's QTime and a stack's root cause
// are at the end.
func Cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	const markerRoom = 48
	head := max(0, limit-markerRoom) / 2
	tail := len(text) - head
	for head > 0 && !utf8.RuneStart(text[head]) {
		head--
	}
	for tail < len(text) && !utf8.RuneStart(text[tail]) {
		tail++
	}
	return text[:head] + CutMarker(utf8.RuneCountInString(text[head:tail])) + text[tail:]
}

// CutMarker stands where characters were left out.
func CutMarker(characters int) string {
	return fmt.Sprintf(" [... %d characters cut ...] ", characters)
}
