package service

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestChecks(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			http.Error(w, "still\n  loading", http.StatusServiceUnavailable)
		}
	}))
	defer server.Close()
	address, request := server.Listener.Addr().String(), "GET / HTTP/1.0\r\n\r\n"
	for check, want := range map[*Check]string{
		{}:                       "<nil>",
		{URL: server.URL}:        "<nil>",
		{URL: server.URL + "/x"}: "answers 503: still loading",
		{URL: server.URL + "/x", FatalPattern: "loading"}:   ErrFatal.Error(),
		{Address: address, Send: request, Expect: "200 OK"}: "<nil>",
		{Address: address, Send: request, Expect: "Mode: "}: `answers "HTTP/1.0 200`,
	} {
		got := fmt.Sprint(check.Run(t.Context()))
		if !strings.Contains(got, want) {
			t.Errorf("%+v: got %s, want %s", check, got, want)
		}
	}
}

// applied.json and a container's ready.json hold checks, and outlast an upgrade of helio.
func TestAStoredCheckKeepsItsKeys(t *testing.T) {
	const stored = `{"URL":"http://a","Hopeless":"failed","SolrURL":"","Address":"","Send":"","Expect":""}`
	var check Check
	if err := json.Unmarshal([]byte(stored), &check); err != nil {
		t.Fatal(err)
	}
	again, err := json.Marshal(check)
	if err != nil || check.FatalPattern != "failed" || string(again) != stored {
		t.Errorf("got %+v, which is written as %s, %v", check, again, err)
	}
}
