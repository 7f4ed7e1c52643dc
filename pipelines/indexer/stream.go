package indexer

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"helioscope/pipelines/enrich"
	"helioscope/pipelines/event"
	"helioscope/pipelines/rabbitmq"
)

// addStream takes a body of any length. Where it stops being JSON, all that follows is kept as rejects.
// An error is the store's or the input's.
func (c *collector) addStream(body io.Reader, limit int64) error {
	buffered := bufio.NewReader(body)
	head, _ := buffered.Peek(2)
	if !isGzip(head) {
		return c.addPlainStream(buffered, limit)
	}
	// Unlike a broken connection, damaged gzip data would be just as damaged if it were sent again.
	packed := &watchedReader{from: buffered, keep: rabbitmq.MaxMessageBytes}
	unpacked := &watchedReader{from: &c.gunzip}
	err := c.gunzip.Reset(packed)
	if unpacked.failure = err; err == nil {
		err = c.addPlainStream(unpacked, limit)
	}
	if unpacked.failure == nil || packed.failure != nil || !errors.Is(err, unpacked.failure) {
		return err
	}
	_, err = io.CopyN(io.Discard, packed, limit)
	c.reject(fmt.Sprintf("its gzip data is damaged: %v; up to %d MiB of it are kept", unpacked.failure, rabbitmq.MaxMessageBytes>>20), packed.start)
	return ignoreEOF(err)
}

func (c *collector) addPlainStream(body io.Reader, limit int64) error {
	limited := &io.LimitedReader{R: body, N: limit + 1}
	err := c.addRecords(limited, maxBadStreamRecords)
	_, unreadable := errors.AsType[*event.SyntaxError](err)
	if unreadable && limited.N > 0 {
		err = c.rejectRest(err.Error(), c.splitter.Rest())
	}
	if limited.N <= 0 {
		return errBodyTooLarge
	}
	return err
}

func (c *collector) rejectRest(reason string, rest io.Reader) error {
	pieces := pieceReader{from: rest}
	for part := 1; !pieces.ended; part++ {
		body, err := pieces.next()
		if err != nil || len(body) == 0 && part > 1 {
			return err
		}
		if part == 1 && pieces.ended {
			c.reject(reason, body)
			return nil
		}
		if part == 1 {
			// It quotes this part, against which alone it can be checked.
			reason = maskReason(reason, body, enrich.MaskBody(body))
		}
		c.reject(fmt.Sprintf("%s; this is part %d of what followed", reason, part), body)
		if err := c.flush(); err != nil {
			return err
		}
	}
	return nil
}

// watchedReader remembers whether its input failed, and how it started.
type watchedReader struct {
	from    io.Reader
	keep    int
	start   []byte
	failure error
}

func (r *watchedReader) Read(into []byte) (int, error) {
	n, err := r.from.Read(into)
	r.start = append(r.start, into[:min(n, r.keep-len(r.start))]...)
	if ignoreEOF(err) != nil {
		r.failure = err
	}
	return n, err
}

func ignoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
