package workload

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"helioscope/pipelines/event"
)

func TestSeededDocumentsAreAboutAKilobyteOfZipfText(t *testing.T) {
	counts, size := map[string]float64{}, 0
	for number := range int64(2000) {
		raw := Seeded(7).Append(nil, number)
		var doc struct {
			ID   string
			Body string `json:"body_t"`
		}
		id, _ := Seeded(7).ID(number)
		again, otherSeed := Seeded(7).Append(nil, number), Seeded(8).Append(nil, number)
		if err := json.Unmarshal(raw, &doc); err != nil || doc.ID != id || !bytes.Equal(raw, again) || bytes.Equal(raw, otherSeed) {
			t.Fatalf("%s: %v", raw, err)
		}
		size += len(raw)
		for word := range strings.FieldsSeq(doc.Body) {
			counts[word]++
		}
	}
	words := language().words
	size /= 2000
	if size < 950 || size > 1100 || len(slices.Compact(slices.Sorted(slices.Values(words)))) != vocabularySize {
		t.Errorf("a document has %d bytes, or two words are the same", size)
	}
	for _, rank := range []int{2, 10, 50} {
		share := counts[words[rank-1]] / counts[words[0]] * float64(rank)
		if share < 0.85 || share > 1.15 {
			t.Errorf("word %d comes %.2f times as often as Zipf's law says", rank, share)
		}
	}
}

const twoDocuments = `{"id":"é","_version_":17,"a":[1, 2]}
{"id":2,"kids":[{"id":"k","more":{"id":"l"}}],"n":{"set":1}}
`

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write([]byte(twoDocuments))
	_ = packer.Close()
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(twoDocuments)
	for name, content := range map[string]string{
		"plain": twoDocuments, "gzip": packed.String(), "UTF-16": wide, "no last break": strings.TrimSpace(twoDocuments),
		"Windows": "\ufeff" + strings.ReplaceAll(twoDocuments, "\n", " \r\n\r\n"), "CR": strings.ReplaceAll(twoDocuments, "\n", "\r"),
		"joined": "{\"id\":\"é\"}\n\ufeff" + twoDocuments,
	} {
		file, err := ReadNDJSON(strings.NewReader(content), name, "id")
		if err != nil || file.Len() != 2 {
			t.Fatalf("%s: %v", name, err)
		}
		id, count := file.ID(1)
		if id != "2" || count != 3 || string(file.Append(nil, 0)) != `{"id":"é","a":[1, 2]}` {
			t.Errorf("%s: got %s, and %s with %d", name, file.Append(nil, 0), id, count)
		}
	}
}

func TestABadFileIsRefusedWithItsLine(t *testing.T) {
	for content, want := range map[string]string{
		"\n": "no documents", `[{"id":1}]`: "line 1 starts an array", "{\"id\":1}\r\n{\"id\":": "line 2 is not a whole JSON object",
		`{"key":1}`: "--id-field", "{\"id\":\"\xe9\"}": "not UTF-8", `{"id":1}{"id":2}`: "one document on each line",
		"\x1f\x8b\x08": "gzip",
	} {
		if _, err := ReadNDJSON(strings.NewReader(content), "f", "id"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func FuzzReadNDJSON(f *testing.F) {
	f.Add(twoDocuments)
	f.Fuzz(func(t *testing.T, content string) {
		file, err := ReadNDJSON(strings.NewReader(content), "f", "id")
		for number := int64(0); err == nil && number < file.Len(); number++ {
			id, _ := file.ID(number)
			if !json.Valid(file.Append(nil, number)) {
				t.Errorf("%s, whose hash is %x, is not JSON: %s", id, hashOf(id), file.Append(nil, number))
			}
		}
	})
}

func TestAPrefixDecidesTheTopBitsOfAHash(t *testing.T) {
	got := hashOf("hello")
	if got != 0x248bfa47 {
		t.Errorf("MurmurHash3 of hello is %x", got)
	}
	a, b, c := hashOf("a"), hashOf("b"), hashOf("c")
	for id, want := range map[string]uint32{
		"a!b": a&0xffff0000 | b&0xffff, "a/4!b": a&0xf0000000 | b&0x0fffffff, "a!b!c": a&0xff000000 | b&0xff0000 | c&0xffff, "a/0!b": b,
	} {
		got := hashOf(id)
		if got != want {
			t.Errorf("%s: got %x, want %x", id, got, want)
		}
	}
}

func replayOf(lines ...string) *Replay {
	replay := new(Replay)
	for _, line := range lines {
		collection, line, _ := strings.Cut(line, " ")
		replay.Add(&event.Event{Source: "solr", Logger: "o.a.s.c.S.Request", Collection: collection, Message: "webapp=/solr " + line})
	}
	return replay
}

func TestOnlyReadsAreReplayedAndOnlyToTheCollectionUnderTest(t *testing.T) {
	const found = " hits=1 status=0 QTime=1"
	queries, about, err := replayOf(
		"shop path=/select params={q=a+%26+é}&fq=1&fq={!tag%3Dx}2"+
			"&shards=live:8983/solr&collection=live&qt=/update&stream.body=x&commit=true}"+found,
		"other path=/select params={q=b}"+found,
		"shop path=/update params={commit=true}{commit=} 0 3",
		"shop path=/select params={q=a&isShard=true}"+found,
		"shop path=/select params={q=a&helio.bench=true}"+found,
		"shop path=/select params={q=a&spellcheck.build=true}"+found,
		`shop path=/select params={json={"params":{"shards":"live"}}}`+found,
		"shop path=/stream params={expr=update(a)} status=0 QTime=1",
		"shop path=/custom params={q=a}"+found,
		"shop path=/select params={q=a:} status=400 QTime=1",
		"shop path=/select params={wt=json}"+found,
		"shop path=/select params={q=a-long-o",
	).Queries("shop", []string{"/select"})
	want := Query{"/select", url.Values{"q": {"a & é}"}, "fq": {"1", "{!tag=x}2"}, benchParam: {"true"}}.Encode()}
	if err != nil || len(queries) != 1 || queries[0] != want {
		t.Errorf("got %v, %v", queries, err)
	}
	if about != "logged queries: 1 (left out: 1 cut short in the log, 1 failed at the time, 2 may change something, 1 not a search, "+
		"1 not to a search handler of this collection, 1 sent in a body that is not logged, 1 to other collections)" {
		t.Error(about)
	}
	toOthers := replayOf("a path=/select params={q=a}"+found, "b path=/select params={q=b}"+found)
	queries, _, _ = toOthers.Queries("copy", []string{"/select"})
	if len(queries) != 2 {
		t.Errorf("a collection of another name gets %v", queries)
	}
	if _, _, err := replayOf().Queries("shop", nil); err == nil {
		t.Error("there is no error for no queries")
	}
}

func TestASlowQueryIsReplayedOnce(t *testing.T) {
	const line = "webapp=/solr path=/select params={q=a} hits=1 status=0 QTime=900"
	// Old versions of Solr put the core's name first.
	for _, slowCopy := range []string{"slow: " + line, "[shop] slow: [shop] " + line} {
		replay := new(Replay)
		replay.Add(&event.Event{Source: "solr", Logger: "o.a.s.c.SolrCore", Level: "INFO", Message: "[shop] " + line})
		replay.Add(&event.Event{Source: "solr", Logger: "o.a.s.c.SolrCore", Level: "WARN", Message: slowCopy})
		queries, _, err := replay.Queries("shop", []string{"/select"})
		if err != nil || len(queries) != 1 {
			t.Errorf("with %q: got %v, %v", slowCopy, queries, err)
		}
	}
}

func FuzzReplay(f *testing.F) {
	f.Add("q=a&%73hards=b")
	f.Fuzz(func(t *testing.T, params string) {
		queries, _, _ := replayOf("c path=/select params={"+params+"} hits=1 status=0 QTime=1").Queries("c", []string{"/select"})
		for _, query := range queries {
			sent, err := url.ParseQuery(query.Params)
			if err != nil || sent.Has("shards") || sent.Has("qt") || sent.Has("stream.body") {
				t.Errorf("%s: %v", query.Params, err)
			}
		}
	})
}

func TestGeneratedQueriesUseTheFieldsThatFindSomething(t *testing.T) {
	var documents []map[string]any
	_ = json.Unmarshal([]byte(`[{"id":"1","body":["red \"fox\" runs"],"stored":"not in the index","kind":"a","price":5,"_version_":1},
		{"id":"2","body":["${blue} fox"],"stored":"not this one","kind":"a","price":9,"odd name":"a"}]`), &documents)
	s := classifyFields(fieldsOf(documents), func(clause string) bool { return !strings.HasPrefix(clause, "stored") })
	oneOfEach := len(s.texts) == 1 && len(s.labels) == 1 && len(s.numbers) == 1
	if !oneOfEach || s.texts[0].name+s.labels[0].name+s.numbers[0].name != "bodykindprice" {
		t.Fatalf("got %+v", s)
	}
	rapid.Check(t, func(t *rapid.T) {
		q := s.draw(rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))).Get("q")
		if !strings.HasPrefix(q, `body:"`) || strings.Contains(q, "${") || (strings.Count(q, `"`)-strings.Count(q, `\"`))%2 != 0 {
			t.Errorf("got %s", q)
		}
	})
}
