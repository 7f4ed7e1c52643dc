package rabbitmq

import (
	"bytes"
	"encoding/binary"
	"iter"
	"path"
	"slices"
	"strings"

	"helioscope/platform/service"
)

// SetAsideDir is where the broker's data goes on a RepairRequest, in a folder with the request's name.
const SetAsideDir = "data/set-aside"

// RepairRequest is the file that makes the broker set its data aside and start afresh, once for each name.
func RepairRequest(name string) service.File {
	return service.File{Name: "data/repair-request", Content: []byte(name + "\n")}
}

// HoldsMessages tells whether a file of the broker's data can have messages for Salvage to find.
func HoldsMessages(name string) bool {
	return strings.Contains(name, "/quorum/") && slices.Contains([]string{".segment", ".wal", ".kept"}, path.Ext(name))
}

// A quorum queue writes each message as an Erlang term, alike in its segments and in the write-ahead log.
// These are the tags of that format, and the atoms that stand before a message's body and before its routing key.
const (
	listTag   = 'l'
	binaryTag = 'm'
	nilTag    = 'j'

	beforeBody = "w\x19rabbit_framing_amqp_0_9_1"
	beforeKey  = "w\x02rk"
	// maxAnnotations bounds the bytes between a body and its key.
	maxAnnotations = 256
)

// Salvage finds the whole messages in a file of a quorum queue. It reads no index and no header, as any of them may be
// what is damaged, so it also finds messages that were delivered already.
func Salvage(content []byte) iter.Seq[Message] {
	return func(yield func(Message) bool) {
		for {
			_, rest, found := bytes.Cut(content, []byte(beforeBody))
			if !found {
				return
			}
			content = rest
			message, rest, ok := readMessage(content)
			if !ok {
				continue
			}
			content = rest
			if string(message.Body) != emptyBatch && !yield(message) {
				return
			}
		}
	}
}

func readMessage(term []byte) (message Message, rest []byte, ok bool) {
	fragments, rest, ok := readBinaries(term)
	if !ok {
		return Message{}, nil, false
	}
	at := bytes.Index(rest[:min(len(rest), maxAnnotations)], []byte(beforeKey))
	if at < 0 {
		return Message{}, nil, false
	}
	keys, rest, ok := readBinaries(rest[at+len(beforeKey):])
	if !ok || len(keys) == 0 {
		return Message{}, nil, false
	}
	// The broker keeps a body's frames with the last one first.
	slices.Reverse(fragments)
	message = Message{Key: string(keys[0]), Body: slices.Concat(fragments...)}
	return message, rest, message.Key == LogsKey || message.Key == MetricsKey
}

// readBinaries reads a list of binaries.
func readBinaries(term []byte) (items [][]byte, rest []byte, ok bool) {
	count, rest, ok := readLength(term, listTag)
	if !ok {
		return nil, nil, false
	}
	for range count {
		var size int
		size, rest, ok = readLength(rest, binaryTag)
		if !ok || size > len(rest) {
			return nil, nil, false
		}
		items = append(items, rest[:size])
		rest = rest[size:]
	}
	rest, ok = bytes.CutPrefix(rest, []byte{nilTag})
	return items, rest, ok
}

func readLength(term []byte, tag byte) (length int, rest []byte, ok bool) {
	if len(term) < 5 || term[0] != tag {
		return 0, nil, false
	}
	return int(binary.BigEndian.Uint32(term[1:])), term[5:], true
}
