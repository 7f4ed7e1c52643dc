package indexer

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"

	"helioscope/pipelines/enrich"
	"helioscope/pipelines/event"
	"helioscope/pipelines/ledger"
	"helioscope/pipelines/store/writing"
)

const (
	// batchBytes is about how much is written to the store at once.
	batchBytes = 4 << 20
	// maxBadRecords is how many records of one message are kept one by one. With more, the message is kept whole.
	maxBadRecords = 1000
)

// collector turns bodies into batches, and hands each on when it is full. It is not safe for concurrent use.
type collector struct {
	batch writing.Batch
	size  int
	// write must not keep the batch.
	write func(*writing.Batch) error

	splitter event.Splitter
	decoder  event.Decoder
	record   event.Record
	gunzip   gzip.Reader
	unpacked bytes.Buffer
}

func isGzip(head []byte) bool { return bytes.HasPrefix(head, []byte{0x1f, 0x8b}) }

// addMessage takes an AMQP message. Anything wrong with the message becomes a reject, so an error means that the store failed.
func (c *collector) addMessage(body []byte) error {
	content, err := c.unpack(body)
	if err != nil {
		c.reject(err.Error(), body)
		return nil
	}
	err = c.addRecords(bytes.NewReader(content), maxBadRecords)
	if isSyntaxError(err) {
		c.reject(err.Error(), body)
		return nil
	}
	return err
}

func isSyntaxError(err error) bool {
	_, is := errors.AsType[*event.SyntaxError](err)
	return is
}

func (c *collector) unpack(body []byte) ([]byte, error) {
	if !isGzip(body) {
		return body, nil
	}
	if c.unpacked.Cap() > batchBytes {
		c.unpacked = bytes.Buffer{}
	}
	c.unpacked.Reset()
	size, err := c.gunzipTo(&c.unpacked, body, batchBytes)
	if err == nil && size > batchBytes {
		// A large one is measured first, so that one past the limit never takes that much memory.
		size, err = c.gunzipTo(io.Discard, body, event.MaxUnpackedBytes)
		if err == nil && size <= event.MaxUnpackedBytes {
			c.unpacked = *bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
			_, err = c.gunzipTo(&c.unpacked, body, size)
		}
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("its gzip data is damaged: %w", err)
	case size > event.MaxUnpackedBytes:
		return nil, fmt.Errorf("it unpacks to over %d MiB; send fewer events in a message", event.MaxUnpackedBytes>>20)
	}
	return c.unpacked.Bytes(), nil
}

// gunzipTo unpacks up to one byte more than the limit.
func (c *collector) gunzipTo(out io.Writer, body []byte, limit int64) (int64, error) {
	if err := c.gunzip.Reset(bytes.NewReader(body)); err != nil {
		return 0, err
	}
	return io.Copy(out, io.LimitReader(&c.gunzip, limit+1))
}

func (c *collector) addRecords(in io.Reader, maxBad int) error {
	c.splitter.Reset(in)
	for bad := 0; ; {
		raw, err := c.splitter.Next()
		if errors.Is(err, io.EOF) {
			if bad > maxBad {
				const reason = "%d of its records are bad; the good ones are indexed, and the first %d bad ones kept apart"
				return &event.SyntaxError{Reason: fmt.Sprintf(reason, bad, maxBad)}
			}
			return nil
		}
		_, isBadRecord := errors.AsType[*event.RecordError](err)
		if err != nil && !isBadRecord {
			return err
		}
		// A record that is refused is decoded too, so that the ledger can learn its number.
		err = cmp.Or(err, c.decoder.Decode(raw, &c.record))
		if err == nil {
			c.addRecord()
		} else {
			bad++
			if bad <= maxBad {
				c.rejectRecord(err.Error(), raw)
			}
			c.addAbsence(ledger.Rejected)
		}
		if c.size >= batchBytes {
			if err := c.flush(); err != nil {
				return err
			}
		}
	}
}

func (c *collector) addRecord() {
	const sampleBytes = 300
	record := &c.record
	switch {
	case record.Heartbeat != nil:
		enrich.MaskHeartbeat(record.Heartbeat)
		c.batch.Heartbeats = append(c.batch.Heartbeats, *record.Heartbeat)
		c.size += record.Event.Size()
	case record.Samples != nil:
		for i := range record.Samples {
			enrich.MaskSample(&record.Samples[i])
		}
		c.batch.Samples = append(c.batch.Samples, record.Samples...)
		c.size += sampleBytes * len(record.Samples)
	case record.Dropped:
		c.addAbsence(ledger.Filtered)
	default:
		enrich.Apply(&record.Event)
		c.batch.Events = append(c.batch.Events, record.Event)
		c.size += record.Event.Size()
	}
}

func (c *collector) addAbsence(reason ledger.Reason) {
	const absenceBytes = 100
	enrich.MaskEvent(&c.record.Event)
	c.batch.Absences = ledger.AddAbsence(c.batch.Absences, reason, &c.record.Event)
	c.size += absenceBytes
}

// flush writes what has been collected.
func (c *collector) flush() error {
	if c.size == 0 {
		return nil
	}
	err := c.write(&c.batch)
	clear(c.batch.Events)
	c.batch, c.size = writing.Batch{Via: c.batch.Via, Events: c.batch.Events[:0]}, 0
	return err
}
