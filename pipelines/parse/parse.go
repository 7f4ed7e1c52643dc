// Package parse turns log files into raw events. It knows a layout from the lines, and never from a file's name.
package parse

import (
	"fmt"
	"io"
	"time"

	"helioscope/pipelines/event"
)

// maxPreambleBytes is how much text may stand above the first line of a log before the file is taken for no log.
const maxPreambleBytes = 4 << 20

// Options label a file's events, and say how to read its times.
type Options struct {
	File, Cluster, Host, Node string
	// Zone is that of times that name none. Without one it is UTC.
	Zone *time.Location
	// Start is when the JVM started, for a log that has only uptimes.
	Start time.Time
	// Without Start, such a log gets its times from Modified and a second reading through Reopen. A pipe has neither.
	Modified time.Time
	Reopen   func() io.Reader
	// WithoutIDs saves the work of giving the events ids.
	WithoutIDs bool

	// after is the time of the last event of the file before this one, in a rotated set.
	after time.Time
}

// Emit takes an event, which is valid only until it returns.
type Emit func(*event.Event) error

// Read passes each event of a file to emit, in order. If reading fails, the events before that have been passed.
func Read(file io.Reader, options Options, emit Emit) (Summary, error) {
	r := newReader(options, emit)
	err := r.readAll(file)
	return r.summary, err
}

func (r *Reader) readAll(file io.Reader) error {
	var splitter lineSplitter
	lines, err := scanLines(file, &splitter)
	if err != nil {
		return fmt.Errorf("its gzip header is damaged: %w", err)
	}
	var preamble []byte
	for len(preamble) <= maxPreambleBytes && lines.Scan() {
		line := cleanLine(lines.Bytes())
		r.torn = splitter.unended
		if err := r.add(line); err != nil {
			return err
		}
		if r.summary.Layouts == nil && trimEnd(line) != "" {
			preamble = append(append(preamble, line...), '\n')
		}
	}
	if err := r.Flush(); err != nil {
		return err
	}
	if err := lines.Err(); err != nil {
		return explainReadError(err)
	}
	if r.summary.Layouts == nil && preamble != nil {
		return refuse(preamble)
	}
	return nil
}
