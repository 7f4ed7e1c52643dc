package indexer

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/gzip"

	"helioscope/pipelines/event"
	"helioscope/pipelines/ledger"
	"helioscope/pipelines/store/writing"
)

func numbered(seq int, more string) string {
	return fmt.Sprintf(`{"id":"s-%d","stream":"s","seq":%[1]d,"event_timestamp":"2026-03-01T00:00:00Z"%s}`, seq, more)
}

func packed(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

// collected runs add on a new collector, and describes each batch that it wrote on a line.
func collected(add func(*collector) error) (string, error) {
	var out strings.Builder
	c := collector{write: func(batch *writing.Batch) error {
		for _, e := range batch.Events {
			fmt.Fprintf(&out, "%s%s ", e.ID, e.Path)
		}
		for _, absence := range batch.Absences {
			fmt.Fprintf(&out, "%s:%s ", absence.Reason, event.NewRanges(absence.Ranges...))
		}
		for _, reject := range batch.Rejects {
			fmt.Fprintf(&out, "(%.14s) ", reject.Reason)
		}
		fmt.Fprintln(&out, len(batch.Heartbeats), len(batch.Samples))
		return nil
	}}
	err := errors.Join(add(&c), c.flush())
	return strings.TrimSpace(out.String()), err
}

func TestEveryRecordIsAccountedFor(t *testing.T) {
	mixed := "[" + strings.Join([]string{
		numbered(1, `,"message":"path=/select params={} status=0 QTime=1"`),
		numbered(2, `,"tags":["helio_drop"]`), numbered(3, `,"id":""`), numbered(4, ""),
		numbered(0, `,"record":"heartbeat"`), `{"values":[1,null],"dsnames":["a","b"],"time":1,"host":"h","plugin":"p"}`,
	}, ",") + "]"
	mixedWant := fmt.Sprintf("s-1/select s-4 %s:2-2 %s:3-3 (id must be a s) 1 1", ledger.Filtered, ledger.Rejected)
	half := `,"message":"` + strings.Repeat("x", event.MaxTextBytes) + `"`
	for _, c := range []struct{ body, want string }{
		{mixed, mixedWant},
		{packed(mixed), mixedWant},
		{"[" + numbered(1, "") + `,{"cut`, "s-1 (the JSON ends ) 0 0"},
		{"hello", "(not a JSON arr) 0 0"},
		{packed(strings.Repeat(numbered(1, half), 9)), strings.Repeat("s-1 ", 8) + "0 0\ns-1 0 0"},
	} {
		for name, add := range map[string]func(*collector) error{
			"message": func(into *collector) error { return into.addMessage([]byte(c.body)) },
			"stream":  func(into *collector) error { return into.addStream(strings.NewReader(c.body), 1<<30) },
		} {
			got, err := collected(add)
			if err != nil || got != c.want {
				t.Errorf("%s %.30q: got %q, %v; want %q", name, c.body, got, err, c.want)
			}
		}
	}
}

func TestABadGzipMessageIsRejectedWhole(t *testing.T) {
	for body, want := range map[string]string{
		packed(numbered(1, ""))[:30]:                          "(its gzip data ) 0 0",
		packed(strings.Repeat(" ", event.MaxUnpackedBytes+1)): "(it unpacks to ) 0 0",
	} {
		got, err := collected(func(c *collector) error { return c.addMessage([]byte(body)) })
		if err != nil || got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestAStreamThatGoesBadKeepsAllThatFollows(t *testing.T) {
	lines := strings.Repeat(numbered(2, "")+"\n", 130_000)
	damaged := []byte(packed(numbered(1, "")))
	damaged[len(damaged)-6]++
	for name, c := range map[string]struct {
		body string
		kept int
	}{
		"a line of text":    {numbered(1, "") + "\noops\n" + lines, len("oops\n" + lines)},
		"an unclosed brace": {numbered(1, "") + "{" + lines, event.MaxTextBytes},
		"a bad checksum":    {string(damaged), len(damaged)},
	} {
		events, kept := 0, 0
		into := collector{write: func(batch *writing.Batch) error {
			events += len(batch.Events)
			for _, reject := range batch.Rejects {
				kept += len(reject.Body)
			}
			return nil
		}}
		if err := errors.Join(into.addStream(strings.NewReader(c.body), 1<<30), into.flush()); err != nil || events != 1 || kept != c.kept {
			t.Errorf("%s: %d events and %d of %d bytes kept, %v", name, events, kept, c.kept, err)
		}
	}
}

func TestABrokenConnectionIsNotAReject(t *testing.T) {
	for _, start := range []string{"[" + numbered(1, ""), packed(numbered(1, ""))[:30]} {
		body := io.MultiReader(strings.NewReader(start), iotest.ErrReader(io.ErrUnexpectedEOF))
		got, err := collected(func(c *collector) error { return c.addStream(body, 1<<30) })
		if err == nil || strings.Contains(got, "(") {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

func TestAStreamIsMeasuredUnpacked(t *testing.T) {
	body := packed(strings.Repeat(" ", 1001))
	_, err := collected(func(c *collector) error { return c.addStream(strings.NewReader(body), 1000) })
	if !errors.Is(err, errBodyTooLarge) {
		t.Errorf("got %v", err)
	}
}
