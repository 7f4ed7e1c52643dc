package event

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"
)

// dribble reads in pieces of random size.
type dribble struct {
	in    io.Reader
	sizes *rand.Rand
}

func (d dribble) Read(p []byte) (int, error) { return d.in.Read(p[:min(len(p), 1+d.sizes.IntN(9))]) }

// splitAll returns the records, with "!" before each refused one, and the error that ended them.
func splitAll(in io.Reader) ([]string, error) {
	var splitter Splitter
	splitter.Reset(in)
	var records []string
	for {
		raw, err := splitter.Next()
		_, refused := errors.AsType[*RecordError](err)
		switch {
		case refused:
			records = append(records, "!"+string(raw))
		case err != nil:
			return records, err
		default:
			records = append(records, string(raw))
		}
	}
}

func nested(depth int) string {
	return strings.Repeat(`{"a":`, depth) + "1" + strings.Repeat("}", depth)
}

func TestSplitter(t *testing.T) {
	for _, c := range []struct {
		in   string
		want []string
		end  string
	}{
		{"", nil, "EOF"},
		{"\ufeff [ ]\r\n", nil, "EOF"},
		{`[{"a":"}],"},{"b":"\"\\"}]`, []string{`{"a":"}],"}`, `{"b":"\"\\"}`}, "EOF"},
		{"{\"a\":1}\n{\"b\":2}\n", []string{`{"a":1}`, `{"b":2}`}, "EOF"},
		{`[7,"x",{bad},{}]`, []string{`7`, `"x"`, `{bad}`, `{}`}, "EOF"},
		{"[" + nested(MaxDepth) + "," + nested(MaxDepth+1) + ",{}]", []string{nested(MaxDepth), "!" + nested(MaxDepth+1), "{}"}, "EOF"},
		{`[{},{"a":"cut`, []string{"{}"}, "ends before its closing bracket"},
		{`[{}`, []string{"{}"}, "ends before its closing bracket"},
		{`hello`, nil, `not a JSON array of events: found "h`},
	} {
		for _, in := range []io.Reader{strings.NewReader(c.in), iotest.OneByteReader(strings.NewReader(c.in))} {
			got, err := splitAll(in)
			if !slices.Equal(got, c.want) || !strings.Contains(err.Error(), c.end) {
				t.Errorf("%q: got %q, %v; want %q, %s", c.in, got, err, c.want, c.end)
			}
		}
	}
}

func TestSplitterKeepsTheStartOfAnOversizedRecordAndGoesOn(t *testing.T) {
	record := func(size int) string { return `{"m":"` + strings.Repeat("x", size-8) + `"}` }
	largest, oversized := record(MaxRecordBytes), record(2*MaxRecordBytes)
	got, err := splitAll(strings.NewReader("[" + largest + "," + oversized + ",{}]"))
	if !errors.Is(err, io.EOF) || !slices.Equal(got, []string{largest, "!" + oversized[:MaxTextBytes], "{}"}) {
		t.Errorf("got %.20q, %v", got, err)
	}
}

func TestSplitterDoesNotBlameTheJSONForAFailedRead(t *testing.T) {
	got, err := splitAll(io.MultiReader(strings.NewReader(`[{},{"a"`), iotest.ErrReader(io.ErrClosedPipe)))
	if len(got) != 1 || !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %q, %v", got, err)
	}
}

func checkSplit(t rapid.TB, in []byte, seed uint64) {
	whole, wholeErr := splitAll(bytes.NewReader(in))
	got, err := splitAll(dribble{bytes.NewReader(in), rand.New(rand.NewPCG(seed, 0))})
	if !slices.Equal(got, whole) || errors.Is(err, io.EOF) != errors.Is(wholeErr, io.EOF) {
		t.Fatalf("in pieces %q, %v; whole %q, %v", got, err, whole, wholeErr)
	}
	var want []json.RawMessage
	if json.Unmarshal(in, &want) != nil || want == nil {
		return
	}
	same := func(a string, b json.RawMessage) bool { return strings.Trim(a, "! \t\r\n") == string(b) }
	if !errors.Is(err, io.EOF) || !slices.EqualFunc(got, want, same) {
		t.Fatalf("got %q, %v; encoding/json has %q", got, err, want)
	}
}

func TestSplitterAgreesWithEncodingJSON(t *testing.T) {
	text := rapid.StringOf(rapid.RuneFrom([]rune(`\\""{}[], é`)))
	rapid.Check(t, func(t *rapid.T) {
		in, _ := json.Marshal(rapid.SliceOf(rapid.MapOf(text, rapid.SliceOfN(text, 0, 3))).Draw(t, "records"))
		checkSplit(t, in, rapid.Uint64().Draw(t, "seed"))
	})
}

func FuzzSplitter(f *testing.F) {
	for i, seed := range []string{`[{"a":"\\\"}"},[1,{}] , "]" ,null]`, `{"a":1}{"b":[`, "\ufeff[}", "[" + nested(20) + "]"} {
		f.Add([]byte(seed), uint64(i))
	}
	f.Fuzz(func(t *testing.T, in []byte, seed uint64) { checkSplit(t, in, seed) })
}
