package event

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

// Splitter cuts a stream of JSON into its records without parsing them, so that memory is bounded by one record
// and a bad record spoils no other. It reads an array of records, and also records that merely follow each other.
type Splitter struct {
	in io.Reader
	// window[start:] has been read and not yet returned.
	window  []byte
	start   int
	readErr error
	inArray bool
	began   bool
}

// RecordError is about one record. The records after it can still be read.
type RecordError struct{ Reason string }

func (e *RecordError) Error() string { return e.Reason }

// SyntaxError means that the place of the next record cannot be known.
type SyntaxError struct{ Reason string }

func (e *SyntaxError) Error() string { return e.Reason }

const readSize = 64 << 10

// Reset starts on a new input, and keeps the buffer unless a large record has grown it.
func (s *Splitter) Reset(in io.Reader) {
	if cap(s.window) > 16*readSize {
		s.window = nil
	}
	*s = Splitter{in: in, window: s.window[:0]}
}

// fill reads more, and moves what is unreturned to the front of the window.
func (s *Splitter) fill() bool {
	if s.start > 0 {
		s.window = s.window[:copy(s.window, s.window[s.start:])]
		s.start = 0
	}
	if cap(s.window)-len(s.window) < readSize/2 {
		s.window = append(make([]byte, 0, min(2*cap(s.window), MaxRecordBytes)+readSize), s.window...)
	}
	for s.readErr == nil {
		var n int
		n, s.readErr = s.in.Read(s.window[len(s.window):cap(s.window)])
		s.window = s.window[:len(s.window)+n]
		if n > 0 {
			return true
		}
	}
	return false
}

// Next returns the next record, which is valid until the next call. At the end it returns io.EOF.
// With a *RecordError it also returns the record or its start. Errors of the input are passed on.
func (s *Splitter) Next() ([]byte, error) {
	if !s.began {
		s.began = true
		// A wire format is always UTF-8, so only its mark is dropped. textfile would copy every byte of every message.
		for len(s.window) < 3 && s.fill() {
			continue
		}
		s.start = len(s.window) - len(bytes.TrimPrefix(s.window, []byte("\ufeff")))
	}
	for ; s.start < len(s.window) || s.fill(); s.start++ {
		c := s.window[s.start]
		switch {
		case c == ' ' || c == '\n' || c == '\r' || c == '\t' || c == ',' && s.inArray:
		case c == '[' && !s.inArray || c == ']' && s.inArray:
			s.inArray = !s.inArray
		case c == '{' || s.inArray && c != '}':
			return s.record()
		default:
			return nil, &SyntaxError{fmt.Sprintf("not a JSON array of events: found %.20q", s.window[s.start:])}
		}
	}
	if s.inArray {
		return nil, s.endedEarly()
	}
	return nil, s.readErr
}

func (s *Splitter) endedEarly() error {
	if errors.Is(s.readErr, io.EOF) {
		return &SyntaxError{"the JSON ends before its closing bracket"}
	}
	return s.readErr
}

func (s *Splitter) record() ([]byte, error) {
	var scan scanner
	var oversized []byte
	for length := 0; ; {
		n, ended := scan.advance(s.window[s.start+length:])
		length += n
		if length > MaxRecordBytes && oversized == nil {
			oversized = bytes.Clone(s.window[s.start : s.start+MaxTextBytes])
		}
		record := s.window[s.start : s.start+length]
		if oversized != nil || ended {
			s.start, length = s.start+length, 0
		}
		switch {
		case !ended && s.fill():
		case !ended && (oversized == nil || !errors.Is(s.readErr, io.EOF)):
			return nil, s.endedEarly()
		case oversized != nil:
			return oversized, &RecordError{fmt.Sprintf("an event of over %d MiB; only its start is kept", MaxRecordBytes>>20)}
		case scan.tooDeep:
			return record, &RecordError{fmt.Sprintf("nested more than %d levels deep", MaxDepth)}
		default:
			return record, nil
		}
	}
}

// Rest is the input that Next has not returned.
func (s *Splitter) Rest() io.Reader {
	return io.MultiReader(bytes.NewReader(s.window[s.start:]), s.in)
}

// scanner finds the end of one JSON value that arrives in pieces.
type scanner struct {
	depth                      int
	inString, escaped, tooDeep bool
}

// advance returns how much of data belongs to the value, and whether the value ends there.
func (s *scanner) advance(data []byte) (int, bool) {
	for i := 0; i < len(data); i++ {
		if s.inString {
			i += s.skipString(data[i:])
			continue
		}
		switch data[i] {
		case '"':
			s.inString = true
		case '{', '[':
			s.depth++
			s.tooDeep = s.tooDeep || s.depth > MaxDepth
		case '}', ']':
			if s.depth == 0 {
				return i, true
			}
			s.depth--
			if s.depth == 0 {
				return i + 1, true
			}
		case ',':
			if s.depth == 0 {
				return i, true
			}
		}
	}
	return len(data), false
}

// skipString moves to the next quote, or to the end of data, and returns the index of the last byte that it took.
func (s *scanner) skipString(data []byte) int {
	if s.escaped {
		s.escaped = false
		return 0
	}
	end := bytes.IndexByte(data, '"')
	found := end >= 0
	if !found {
		end = len(data)
	}
	backslashes := 0
	for backslashes < end && data[end-1-backslashes] == '\\' {
		backslashes++
	}
	if !found {
		s.escaped = backslashes%2 == 1
		return end - 1
	}
	s.inString = backslashes%2 == 1
	return end
}
