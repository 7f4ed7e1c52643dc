package parse

import (
	"unicode/utf8"

	"helioscope/pipelines/event"
)

// boundedText keeps the start and the end of an event with any number of lines.
type boundedText struct {
	head, tail []byte
	// cut counts the characters that were dropped between the two.
	cut int
}

func (t *boundedText) add(text string) {
	const half = event.MaxTextBytes
	if len(t.head) < half {
		t.head = append(t.head, text...)
		return
	}
	t.tail = append(t.tail, text...)
	if len(t.tail) > 2*half {
		from := len(t.tail) - half
		for !utf8.RuneStart(t.tail[from]) {
			from++
		}
		t.cut += utf8.RuneCount(t.tail[:from])
		t.tail = append(t.tail[:0], t.tail[from:]...)
	}
}

func (t *boundedText) String() string {
	if t.cut == 0 {
		return string(t.head) + string(t.tail)
	}
	return string(t.head) + event.CutMarker(t.cut) + string(t.tail)
}
