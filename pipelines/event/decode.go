package event

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-faster/jx"
)

// The tags by which Logstash speaks to the indexer.
const (
	// DropTag is how a site's filter drops an event. The event is then counted as filtered, not as missing.
	DropTag       = "helio_drop"
	unreadableTag = "_unreadable_batch"
)

// Record is one element of a message: an Event unless Heartbeat or Samples is set.
type Record struct {
	Event Event
	// Dropped says that a site's filter tagged the event.
	Dropped   bool
	Heartbeat *Heartbeat
	// Samples is empty and not nil for a collectd message whose values are all unknown, or that a filter tagged.
	Samples []Sample
}

// Decoder reads records. It is not safe for concurrent use.
type Decoder struct {
	json jx.Decoder
	// recent has each field's last value. Most repeat, and so need no new string.
	recent  [textCount]string
	scratch []byte

	// The rest is about the record that is being read.
	event                        *Event
	timestamp, logstashTimestamp string
	isHeartbeat, isSample        bool
	dropped, unreadable          bool
	badSeq                       bool
}

var textIndex = func() map[string]int {
	index := map[string]int{}
	for i, name := range TextFields {
		index[name] = i
	}
	return index
}()

// Decode reads one record into the given one, which holds no reference to raw afterwards.
// On an error, the record has what could be read of it, within the limits, so that the ledger can count it.
func (d *Decoder) Decode(raw []byte, record *Record) error {
	err := d.decode(raw, record)
	e := &record.Event
	if err != nil {
		if len(e.Stream) > MaxNameBytes {
			e.Stream = ""
		}
		e.Limit()
	}
	return err
}

func (d *Decoder) decode(raw []byte, record *Record) error {
	*record = Record{}
	*d = Decoder{recent: d.recent, scratch: d.scratch, event: &record.Event}
	if !utf8.Valid(raw) {
		raw = bytes.ToValidUTF8(raw, []byte("\ufffd"))
	}
	d.json.ResetBytes(raw)
	if d.json.Next() != jx.Object {
		return errors.New("not a JSON object")
	}
	texts := record.Event.texts()
	err := d.json.ObjBytes(func(_ *jx.Decoder, key []byte) error {
		i, isText := textIndex[string(key)]
		if isText && d.json.Next() == jx.String {
			return d.readText(i, texts[i])
		}
		return d.readOther(key)
	})
	switch {
	case err != nil:
		return fmt.Errorf("not valid JSON: %s", strings.ReplaceAll(err.Error(), "callback: ", ""))
	case d.unreadable:
		return errors.New("a message that Logstash could not read")
	case d.isHeartbeat:
		record.Heartbeat, err = decodeHeartbeat(raw)
		return err
	case d.isSample && record.Event.Message == "":
		record.Samples, err = decodeSamples(raw)
		if err == nil && d.dropped {
			record.Samples = []Sample{}
		}
		return err
	}
	record.Dropped = d.dropped
	return d.finishEvent()
}

func (d *Decoder) readText(field int, target *string) (err error) {
	d.scratch, err = d.json.StrAppend(d.scratch[:0])
	if err != nil {
		return err
	}
	if string(d.scratch) != d.recent[field] {
		d.recent[field] = string(d.scratch)
	}
	*target = d.recent[field]
	return nil
}

func (d *Decoder) readOther(key []byte) error {
	raw, err := d.json.Raw()
	if err != nil {
		return err
	}
	raw = bytes.TrimSpace(raw)
	if string(raw) == "null" {
		return nil
	}
	e := d.event
	switch string(key) {
	case "seq":
		e.Seq, err = strconv.ParseInt(PlainText(raw), 10, 64)
		d.badSeq = err != nil || e.Seq < 1 || e.Seq > maxSeq
		if d.badSeq {
			e.Seq = 0
		}
		return nil
	case TimeField:
		d.timestamp = PlainText(raw)
		return nil
	case "@timestamp":
		d.logstashTimestamp = PlainText(raw)
		return nil
	case "@version":
		return nil
	case "is_shard":
		e.IsShard = PlainText(raw) == "true"
		return nil
	case "truncated":
		e.Truncated = e.Truncated || PlainText(raw) == "true"
		return nil
	case "record":
		d.isHeartbeat = string(raw) == `"heartbeat"`
	case "dsnames":
		d.isSample = true
	case "tags":
		tags := PlainValues(raw)
		d.dropped, d.unreadable = slices.Contains(tags, DropTag), slices.Contains(tags, unreadableTag)
	}
	d.keepField(string(key), raw)
	return nil
}

// keepField takes a number, a string field that came as another type, or an extra field.
func (d *Decoder) keepField(name string, raw []byte) {
	e := d.event
	i, isText := textIndex[name]
	if isText {
		*e.texts()[i] = string(raw)
		return
	}
	i = slices.Index(NumberFields, name)
	if i >= 0 {
		value, err := strconv.ParseFloat(PlainText(raw), 64)
		if err == nil && math.Abs(value) <= maxSeq && (value == math.Trunc(value) || Lookup(name).Has(Fractional)) {
			*e.numbers()[i] = NumberOf(value)
			return
		}
		// A site's own "status": "ok" is kept, under a name that the store does not take for a number.
		name += "_text"
	}
	if len(e.Extra) == MaxExtraFields || len(name) > MaxNameBytes {
		e.Truncated = true
		return
	}
	field := Field{Name: name, JSON: bytes.Clone(raw)}
	if len(raw) > MaxValueBytes {
		text := PlainText(raw)
		field = TextField(name, Cut(text, MaxValueBytes))
		e.Truncated = e.Truncated || len(text) > MaxValueBytes
	}
	e.Extra = append(slices.DeleteFunc(e.Extra, func(earlier Field) bool { return earlier.Name == name }), field)
}

func (d *Decoder) finishEvent() (err error) {
	e := d.event
	if d.badSeq {
		return errors.New("seq is not a whole number from 1 up")
	}
	if err := checkName("id", e.ID); err != nil {
		return err
	}
	if e.Stream != "" {
		if err := checkName("stream", e.Stream); err != nil {
			return err
		}
	}
	e.Time, err = ParseTime(cmp.Or(d.timestamp, d.logstashTimestamp))
	if err != nil {
		return err
	}
	e.Level = NormalLevel(e.Level)
	e.Limit()
	return nil
}

func checkName(field, value string) error {
	if value == "" || len(value) > MaxNameBytes {
		return fmt.Errorf("%s must be a string of 1 to %d bytes", field, MaxNameBytes)
	}
	return nil
}

// ParseTime reads an event_timestamp.
func ParseTime(text string) (time.Time, error) {
	at, err := time.Parse(time.RFC3339Nano, text)
	at = at.UTC()
	if err != nil || at.Year() < 1 || at.Year() > 9999 {
		return time.Time{}, fmt.Errorf("event_timestamp %.60q is not a time such as 2026-01-31T09:03:08.069Z", text)
	}
	return at.Truncate(time.Millisecond), nil
}
