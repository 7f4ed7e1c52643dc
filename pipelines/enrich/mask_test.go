package enrich

import (
	"strings"
	"testing"

	"helioscope/pipelines/event"
)

func TestMask(t *testing.T) {
	// SECRET stands for each secret, and the rest must stay.
	for _, text := range []string{
		"params={q=a&password=SECRET&rows=1} status=0", "params={access_token=SECRET} hits=1", "params={API-Key=SECRET}{add=[1]} 0 1",
		"-Dbasicauth=SECRET -Djavax.net.ssl.keyStorePassword=SECRET -Xmx1g", "AWS_ACCESS_KEY=SECRET\nPATH=/bin",
		`{"user":"a","password": "SECRET"}`, `body={\"secret\":\"SECRET\"}`, "json={%22password%22:%22SECRET%22}",
		"url=jdbc:x?user%3Da%26password%3DSECRET&b=1",
		"Authorization: Bearer SECRET and", "from http://solr:SECRET@host:8983/solr", "q=password:SECRET",
		`"GET /solr?token=SECRET HTTP/1.1"`,
	} {
		got, want := Mask(strings.ReplaceAll(text, "SECRET", "s3cr.et!")), strings.ReplaceAll(text, "SECRET", Masked)
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	for text, want := range map[string]string{
		`params={password=a"b}c&q=1} status=0`:                          "params={password=***&q=1} status=0",
		"password= tokenizer=standard http://host:8983/a@b maxTokens=5": "",
	} {
		got := Mask(text)
		if got != want && (want != "" || got != text) {
			t.Errorf("got %s", got)
		}
	}
}

func TestNoFieldKeepsASecret(t *testing.T) {
	shared := []event.Field{event.TextField("authToken", "hunter2"), event.TextField("url", "/a?pwd=hunter2")}
	e := event.Event{Message: "path=/select params={q=a&sort=password%3Dhunter2} status=0 QTime=1", Stack: "a.BError: token=hunter2",
		Extra: shared}
	Apply(&e)
	raw, _ := e.MarshalJSON()
	if strings.Contains(string(raw), "hunter2") || string(shared[0].JSON) != `"hunter2"` {
		t.Errorf("got %s, and another event's field is %s", raw, shared[0].JSON)
	}
}

func TestPatterns(t *testing.T) {
	for message, want := range map[string]string{
		"Registered new searcher autowarm time: 20 ms":                          "Registered new searcher autowarm time: ? ms",
		"I am the new leader: http://solr-1:8983/solr/a_shard1_replica/ shard1": "I am the new leader: ?",
		"Opening [/var/a [b]] for 'x y', can't sync=false core=abc\nmore":       "Opening [?] for ?, can't sync=false core=?",
		"Expiring session 0x2a, 7, 8 of Terms{a={b=1}}":                         "Expiring session ? of Terms{?}",
	} {
		got := Pattern(message)
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
