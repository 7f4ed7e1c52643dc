package solrapi

import (
	"cmp"
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestParseURL(t *testing.T) {
	for want, text := range map[string]string{
		"http://solr1:8983/solr":         "http://solr1:8983",
		"https://solr1/solr":             " HTTPS://solr1/solr/#/~cloud?view=x\n",
		"http://[::1]:8983/solr":         "http://[::1]:8983//",
		"https://proxy/search/eu%2Fwest": "https://proxy/search/eu%2Fwest/?a=b",
	} {
		got, err := ParseURL(text)
		if err != nil || got.String() != want {
			t.Errorf("%q: got %v, %v; want %s", text, got, err, want)
		}
	}
}

func TestParseURLRefusesWithoutQuotingAPassword(t *testing.T) {
	for text, hasLogin := range map[string]bool{
		"": false, "solr1:8983": false, "ftp://solr1": false, "http:///solr": false, "http://me:hush/x@solr1": false,
		"http://me:hush@solr1": true, "http://hush@solr1": true,
	} {
		_, err := ParseURL(text)
		if err == nil || errors.Is(err, ErrLoginInURL) != hasLogin || strings.Contains(err.Error(), "hush") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestParseURLKeepsTheNodeAndDropsTheRest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		node := rapid.StringMatching(`https?://([a-z][a-z0-9.-]{0,12}|\[::1\])(:[0-9]{1,5})?`).Draw(t, "node")
		path := rapid.StringMatching(`(/([a-z]|%2F|%20){1,6}){0,3}`).Draw(t, "path")
		rest := rapid.StringMatching(`/{0,2}(\?[a-z=&/]*)?(#[a-z/~?]*)? ?`).Draw(t, "rest")
		got, err := ParseURL(node + path + rest)
		if err != nil || got.String() != node+cmp.Or(path, "/solr") {
			t.Fatalf("got %v, %v", got, err)
		}
	})
}

func FuzzParseURL(f *testing.F) {
	f.Add("https://solr1:8983/solr/#/shop/query?q=*:*")
	f.Add("http://[fe80::1%25eth0]/a%2F/")
	f.Fuzz(func(t *testing.T, text string) {
		first, err := ParseURL(text)
		if err != nil {
			return
		}
		address := first.String()
		if strings.ContainsAny(address, "?#") || strings.HasSuffix(address, "/") {
			t.Errorf("a path cannot be appended to %s", address)
		}
		second, err := ParseURL(address)
		if err != nil || second.String() != address {
			t.Errorf("%s reads back as %v, %v", address, second, err)
		}
	})
}
