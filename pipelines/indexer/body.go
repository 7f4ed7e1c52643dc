package indexer

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"helioscope/pipelines/enrich"
	"helioscope/pipelines/rabbitmq"
)

// addStream takes a body of any length. Where it stops being JSON, all that follows is kept as rejects.
// An error means that the store or the connection failed.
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
	unpacked.failure = err
	if err == nil {
		err = c.addPlainStream(unpacked, limit)
	}
	isDamaged := unpacked.failure != nil && packed.failure == nil && errors.Is(err, unpacked.failure)
	if !isDamaged {
		return err
	}
	_, err = io.CopyN(io.Discard, packed, limit)
	reason := fmt.Sprintf("its gzip data is damaged: %v; up to %d MiB of it are kept", unpacked.failure, rabbitmq.MaxMessageBytes>>20)
	c.reject(reason, packed.start)
	return ignoreEOF(err)
}

func (c *collector) addPlainStream(body io.Reader, limit int64) error {
	limited := &io.LimitedReader{R: body, N: limit + 1}
	err := c.addRecords(limited, maxBadStreamRecords)
	if isSyntaxError(err) && limited.N > 0 {
		err = c.rejectRest(err.Error(), c.splitter.Rest())
	}
	if limited.N <= 0 {
		return errBodyTooLarge
	}
	return err
}

func (c *collector) rejectRest(reason string, rest io.Reader) error {
	pieces := pieceReader{from: rest}
	for piece := 1; !pieces.ended; piece++ {
		body, err := pieces.next()
		if err != nil {
			return err
		}
		if len(body) == 0 && piece > 1 {
			return nil
		}
		if piece == 1 && pieces.ended {
			c.reject(reason, body)
			return nil
		}
		if piece == 1 {
			// The reason quotes the first piece, so it is masked now, while that piece is at hand.
			reason = maskReason(reason, body, enrich.MaskBody(body))
		}
		c.reject(fmt.Sprintf("%s; this is part %d of what followed", reason, piece), body)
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
