package event

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"
)

const (
	stamp = `{"event_timestamp":"2026-12-25T09:03:08.069Z"`
	head  = stamp + `,"id":"a"`
	beat  = stamp + `,"record":"heartbeat","stream":"s"`
	// As collectd 5.12 sends it.
	sample = `{"values":[0],"dstypes":["gauge"],"dsnames":["value"],"time":1798189123.402,"interval":1.000,` +
		`"host":"web-1","plugin":"cpu","plugin_instance":"","type":"percent","type_instance":"idle"`
)

var stampTime = time.Date(2026, 12, 25, 9, 3, 8, 69e6, time.UTC)

func decodeText(raw string) (Record, error) {
	var record Record
	err := new(Decoder).Decode([]byte(raw), &record)
	return record, err
}

func TestDecodeNormalizes(t *testing.T) {
	for in, want := range map[string]string{
		`,"level":"warning","@version":"1","host":null`:           `,"level":"WARN"`,
		`,"qtime":"7","hits":3.0,"pause_ms":1.5`:                  `,"qtime":7,"hits":3,"pause_ms":1.5`,
		`,"status":"ok","hits":1.5,"qtime":"NaN"`:                 `,"status_text":"ok","hits_text":1.5,"qtime_text":"NaN"`,
		`,"host":{"name":"x"},"shard":1`:                          `,"host":"{\"name\":\"x\"}","shard":"1"`,
		`,"team":"a","n":[1,2],"team":"b"`:                        `,"n":[1,2],"team":"b"`,
		`,"path":"/select"`:                                       `,"path":"/select","is_shard":false`,
		`,"event_timestamp":"2026-12-25T10:03:08.0699+01:00"`:     ``,
		`,"@timestamp":"2030-01-01T00:00:00Z"`:                    ``,
		`,"message":"caf` + "\xe9" + ` \ud83d\ude00","dsnames":1`: `,"message":"caf� 😀","dsnames":1`,
	} {
		record, err := decodeText(head + in + "}")
		got, _ := record.Event.MarshalJSON()
		if err != nil || string(got) != head+want+"}" {
			t.Errorf("%s: got %s, %v; want %s", in, got, err, want)
		}
	}
}

func TestDecodeRefuses(t *testing.T) {
	for in, want := range map[string]string{
		`[]`:                              "not a JSON object",
		head + `,"a":tru}`:                "not valid JSON",
		stamp + `}`:                       "id must be",
		head + `,"seq":0}`:                "seq is not",
		head + `,"seq":9007199254740992}`: "seq is not",
		`{"id":"a"}`:                      "is not a time",
		`{"id":"a","event_timestamp":"yesterday"}`: `"yesterday" is not a time`,
		beat + `,"last_seq":1,"sent_seq":2}`:       "sent_seq from 0 to last_seq",
		beat + `,"state":"asleep"}`:                "state is running",
		beat + `,"shed":"9-5"}`:                    `"9-5" is not a range`,
		sample + `,"values":[1,2]}`:                "one of dsnames for each of values",
		sample + `,"time":1798189123402}`:          "a time in seconds",
	} {
		if _, err := decodeText(in); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", in, err, want)
		}
	}
}

func TestARefusedRecordGivesTheLedgerOnlyWhatFits(t *testing.T) {
	for _, c := range []struct {
		in, stream string
		seq        int64
	}{
		{`{"stream":"s","seq":4,"id":""}`, "s", 4},
		{`{"stream":"s","seq":"x",bad}`, "s", 0},
		{`{"stream":"` + strings.Repeat("s", 40000) + `","seq":4}`, "", 4},
	} {
		record, err := decodeText(c.in)
		if err == nil || record.Event.Stream != c.stream || record.Event.Seq != c.seq {
			t.Errorf("%.40s: got %.40q, %d, %v", c.in, record.Event.Stream, record.Event.Seq, err)
		}
	}
}

func TestDecodeCutsAndMarks(t *testing.T) {
	long := strings.Repeat("x", MaxTextBytes+1)
	var many string
	for i := range MaxExtraFields + 1 {
		many += fmt.Sprintf(`,"f%d":1`, i)
	}
	for _, c := range []struct {
		in           string
		size, extras int
	}{
		{`,"message":"` + long + `"`, MaxTextBytes, 0},
		{`,"thread":"` + long + `"`, MaxValueBytes, 0},
		{`,"mine":["` + long + `"]`, MaxValueBytes, 1},
		{`,"` + long + `":1`, 0, 0},
		{many, len(many), MaxExtraFields},
	} {
		record, err := decodeText(head + c.in + "}")
		e := record.Event
		if err != nil || !e.Truncated || e.Size() > c.size+new(Event).Size()+1 || len(e.Extra) != c.extras {
			t.Errorf("%.30s: %v, truncated %t, %d bytes, %d extra fields", c.in, err, e.Truncated, e.Size(), len(e.Extra))
		}
	}
}

func TestDecodeHeartbeat(t *testing.T) {
	record, err := decodeText(beat + `,"last_seq":9,"shed":"2-3","tags":["helio_drop"]}`)
	want := &Heartbeat{Stream: "s", Time: stampTime, State: Running, LastSeq: 9, SentSeq: 9, Shed: Ranges{{2, 3}}}
	if err != nil || !reflect.DeepEqual(record.Heartbeat, want) || record.Dropped {
		t.Errorf("got %+v, %v", record.Heartbeat, err)
	}
}

func TestDecodeSamples(t *testing.T) {
	idle := Sample{
		Time: time.UnixMilli(1798189123402).UTC(), Cluster: "demo", Host: "web-1",
		Plugin: "cpu", Type: "percent", TypeInstance: "idle", DSName: "value",
	}
	for in, want := range map[string][]Sample{
		sample + `,"meta":{"cluster":"demo"}}`: {idle},
		string(idle.CollectdJSON()):            {idle},
		sample + `,"values":[null]}`:           {},
		sample + `,"tags":["helio_drop"]}`:     {},
	} {
		record, err := decodeText(in)
		if err != nil || !reflect.DeepEqual(record.Samples, want) {
			t.Errorf("%s: got %+v, %v", in, record.Samples, err)
		}
	}
}

func TestDecodeWhatLogstashPosted(t *testing.T) {
	body, err := os.ReadFile("testdata/logstash-post.json")
	if err != nil {
		t.Fatal(err)
	}
	raws, _ := splitAll(bytes.NewReader(body))
	if len(raws) != 5 {
		t.Fatalf("%d records, want 5", len(raws))
	}
	var decoder Decoder
	var record Record
	for i, raw := range raws[:3] {
		want := Event{
			ID: fmt.Sprint("a1-", i+1), Stream: "a1", Seq: int64(i + 1), Time: stampTime, Cluster: "demo", Host: "solr-1", Source: "solr",
			Level: "ERROR", Logger: "org.apache.solr.handler.RequestHandlerBase", Message: "undefined field café 検索 %{host}",
			Stack: "org.apache.solr.common.SolrException: x\n\tat a.B.c(B.java:1)",
		}
		if err := decoder.Decode([]byte(raw), &record); err != nil || !reflect.DeepEqual(record, Record{Event: want}) {
			t.Errorf("got %+v, %v", record, err)
		}
	}
	if err := decoder.Decode([]byte(raws[3]), &record); err == nil || !strings.Contains(err.Error(), "Logstash could not read") {
		t.Errorf("the unreadable message gave %v", err)
	}
	err = decoder.Decode([]byte(raws[4]), &record)
	s := record.Samples
	if err != nil || len(s) != 2 || s[0].Value != 0.5 || s[1].DSName != "longterm" || s[1].Value != 0.1 {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestEventsSurviveARoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var want, got Event
		for i, text := range want.texts() {
			*text = rapid.StringN(1, 20, -1).Draw(t, TextFields[i])
		}
		want.Level, want.Seq = "INFO", rapid.Int64Range(1, maxSeq).Draw(t, "seq")
		want.Time = time.UnixMilli(rapid.Int64Range(0, lastSecond*1000).Draw(t, "time")).UTC()
		want.Hits, want.PauseMS = NumberOf(float64(want.Seq)), NumberOf(rapid.Float64Range(0, 1e9).Draw(t, "pause"))
		want.Extra = []Field{TextField("x"+want.Host, want.Message)}
		raw, _ := want.MarshalJSON()
		if err := json.Unmarshal(raw, &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s: got %+v, %v", raw, got, err)
		}
	})
}

func FuzzDecoder(f *testing.F) {
	for _, seed := range []string{
		head + `,"seq":"3","status":"ok","a\n":{"b":[1e3]},"level":"severe","message":"\ud800"}`, beat + `,"shed":"1"}`, sample + "}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		first, err := decodeText(raw)
		if err != nil || first.Heartbeat != nil || first.Samples != nil {
			return
		}
		written, _ := first.Event.MarshalJSON()
		second, err := decodeText(string(written))
		if err != nil || !json.Valid(written) || !utf8.Valid(written) || !reflect.DeepEqual(first.Event, second.Event) {
			t.Fatalf("%+v was written as %s and read as %+v, %v", first.Event, written, second.Event, err)
		}
	})
}
