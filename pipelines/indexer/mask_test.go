package indexer

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"

	"helioscope/pipelines/event"
	"helioscope/pipelines/rabbitmq"
	"helioscope/pipelines/store"
	"helioscope/pipelines/store/writing"
)

// secret is looked for by its start, which a quotation that is cut would keep.
const secret, secretStart = "hunTer2x", "hunT"

var waysIn = map[string]func(*collector, string) error{
	"broker": func(c *collector, body string) error { return c.addMessage([]byte(body)) },
	"ingest": func(c *collector, body string) error { return c.addStream(strings.NewReader(body), 1<<30) },
	"logstash": func(c *collector, body string) error {
		wrapped, _ := json.Marshal(map[string]any{"tags": []string{"_unreadable_batch"}, "reason": "bad", "body_base64": []byte(body)})
		return c.addStream(bytes.NewReader(wrapped), 1<<30)
	},
}

func unpackedStart(body []byte) string {
	reader, err := gzip.NewReader(bytes.NewReader(body))
	if err != nil {
		return string(body)
	}
	content, _ := io.ReadAll(reader)
	return string(content)
}

// stored returns a body's rejects, and as text everything that the store gets of it.
func stored(t *testing.T, way, body string) (rejects []store.Reject, all string) {
	t.Helper()
	c := collector{write: func(batch *writing.Batch) error {
		rejects = append(rejects, batch.Rejects...)
		all += fmt.Sprintf("%+v %+v %+v", batch.Samples, batch.Heartbeats, batch.Absences)
		events, err := json.Marshal(batch.Events)
		all += string(events)
		return err
	}}
	if err := errors.Join(waysIn[way](&c, body), c.flush()); err != nil {
		t.Fatal(err)
	}
	for _, reject := range rejects {
		all += reject.Reason + reject.Preview + strings.ReplaceAll(unpackedStart(reject.Body), "\x00", "")
	}
	return rejects, all
}

func TestNoRejectKeepsASecret(t *testing.T) {
	const bad = `{"id":"x","event_timestamp":"bad",`
	const login = "http://admin:" + secret + "@solr1/"
	bodies := []string{
		`[` + bad + `"password":"` + secret + `"}]`,
		bad + `"a":{"pass\u0077ord":["` + secret + `"]},"args":["--token","` + secret + `"],"m":"token\u003d` + secret + `"}`,
		bad + `"password":` + secret + `}`,
		bad + `"m":"a\n--password ` + secret,
		`{"id":"x","event_timestamp":"` + strings.Repeat("-", 42) + login + `"}`,
		`{"record":"heartbeat","stream":"s","event_timestamp":"` + login + `"}`,
		`{"password":` + strings.Repeat("[", 20) + `"` + secret + `"` + strings.Repeat("]", 20) + `}`,
		`{oops, "credentials":{"id":"` + secret + `"}}`,
		login,
	}
	content, err := os.ReadFile("../enrich/testdata/secrets.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(content)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		line = strings.NewReplacer("SECRET", secret, `\n`, "\n").Replace(line)
		quoted, _ := json.Marshal(line)
		bodies = append(bodies, "oops "+line, bad+`"message":`+string(quoted)+`}`, bad+`"message":`+string(quoted))
	}
	for _, body := range bodies {
		for _, form := range []string{body, packed(body), strings.TrimSuffix(packed(body), "\x00\x00")} {
			for way := range waysIn {
				rejects, all := stored(t, way, form)
				if len(rejects) == 0 || strings.Contains(all, secretStart) {
					t.Errorf("%s, %q: %d rejects in %q", way, body, len(rejects), all)
				}
			}
		}
	}
}

func TestLabelsKeepNoSecret(t *testing.T) {
	const host = `"host":"http://a:` + secret + `@h"`
	body := numbered(1, `,"tags":["helio_drop"],`+host) + numbered(0, `,"record":"heartbeat",`+host) +
		`{"values":[1],"dsnames":["a"],"time":1,"plugin":"p",` + host + `}`
	_, all := stored(t, "broker", body)
	if strings.Count(all, "http://a:***@h") != 3 {
		t.Errorf("got %s", all)
	}
}

func TestWhatCannotBeUnpackedIsLeftOut(t *testing.T) {
	const text = `{"password":"` + secret + `"}`
	var deflated bytes.Buffer
	writer := zlib.NewWriter(&deflated)
	_, _ = io.WriteString(writer, text)
	_ = writer.Close()
	for name, body := range map[string]string{
		"zlib":             deflated.String(),
		"a damaged header": "\x1f\x8b\x07" + packed(text)[3:],
		"after damage":     packed("oops") + "damage damage" + packed(text),
		"after text":       "oops" + packed(text),
		"packed twice":     packed(packed(text)),
	} {
		rejects, _ := stored(t, "broker", body)
		kept := unpackedStart(rejects[0].Body)
		if !strings.Contains(rejects[0].Reason, "is left out") || len(strings.TrimPrefix(kept, "oops")) != len(leftOut([]byte(body))) {
			t.Errorf("%s: kept %q, because %s", name, kept, rejects[0].Reason)
		}
	}
}

func TestOtherEncodingsKeepNoSecret(t *testing.T) {
	const text = `{"password":"` + secret + `"}`
	oversized := base64.StdEncoding.EncodeToString([]byte(text + strings.Repeat(" ", event.MaxRecordBytes)))
	for _, body := range []string{
		"\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00"),
		`{"tags":["_unreadable_batch"],"body_base64":"` + oversized + `"}`,
	} {
		_, all := stored(t, "ingest", body)
		if !strings.Contains(all, `{"password":"***"}`) || strings.Contains(all, secretStart) {
			t.Errorf("got %.300q", all)
		}
	}
}

func TestAMaskedRejectCanStillBeMendedAndReplayed(t *testing.T) {
	good := numbered(1, `,"message":"-Dpassword=%s\nnext line","token":%s,"n":1`) + "\n"
	sent := "oops\n" + strings.Repeat(fmt.Sprintf(good, secret, "12"), 2)
	want := "oops\n" + strings.Repeat(fmt.Sprintf(good, "***", `"***"`), 2)
	for _, body := range []string{sent, packed(sent)} {
		rejects, _ := stored(t, "broker", body)
		got := unpackedStart(rejects[0].Body)
		if got != want || isGzip(rejects[0].Body) != isGzip([]byte(body)) {
			t.Errorf("got %s", got)
		}
	}
}

func TestARejectWithNoSecretIsKeptAsItCame(t *testing.T) {
	for _, body := range []string{
		"not json \xff\x00", packed("oops"), packed(numbered(1, ""))[:30], `{"id": "\u0078", "event_timestamp": "bad"}`,
	} {
		rejects, _ := stored(t, "broker", body)
		if string(rejects[0].Body) != body || strings.Contains(rejects[0].Reason, "***") {
			t.Errorf("%q became %+v", body, rejects[0])
		}
	}
}

func TestASecretIsNotCutFromItsNameBetweenPieces(t *testing.T) {
	// The first name ends where a piece is full, and the second where it would then be cut.
	const pair, reach = " password=" + secret + " ", 8 << 10
	body := strings.Repeat("x", rabbitmq.MaxMessageBytes-reach-len(" password=")) + pair + strings.Repeat("x", reach-len(pair)) + pair
	for way, form := range map[string]string{"ingest": body, "broker": packed(body)} {
		rejects, _ := stored(t, way, form)
		kept := ""
		for _, reject := range rejects {
			kept += unpackedStart(reject.Body)
		}
		if kept != strings.ReplaceAll(body, secret, "***") {
			t.Errorf("%s: kept %q", way, strings.ReplaceAll(kept, "xx", ""))
		}
	}
}
