package httpapi

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"syscall"
	"testing"
)

func serving(t *testing.T, handler http.HandlerFunc) (Client, *httptest.Server) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return Client{Name: "the console", URL: server.URL, Token: "secret"}, server
}

func TestClientSendsWhatItIsGiven(t *testing.T) {
	client, _ := serving(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		received := []string{r.Method, r.URL.Path, r.URL.Query().Get("q"), r.Header.Get("Authorization"), string(body)}
		Reply(w, http.StatusOK, strings.Join(received, "|"))
	})
	var got string
	if err := client.Get(t.Context(), "/a", url.Values{"q": {"x&y #z"}}, &got); err != nil || got != "GET|/a|x&y #z|Bearer secret|" {
		t.Errorf("got %q, %v", got, err)
	}
	if err := client.Post(t.Context(), "/b", strings.NewReader("[]"), &got); err != nil || got != "POST|/b||Bearer secret|[]" {
		t.Errorf("got %q, %v", got, err)
	}
	if err := client.Post(t.Context(), "/b", nil, nil); err != nil {
		t.Errorf("with no use for the reply: %v", err)
	}
}

func TestClientExplainsFailures(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"bad query": func(w http.ResponseWriter, _ *http.Request) {
			Fail(w, http.StatusBadRequest, errors.New("bad query"))
		},
		"answered with status 503 and no reason": func(w http.ResponseWriter, _ *http.Request) {
			Reply(w, http.StatusServiceUnavailable, struct{}{})
		},
		"unreadable answer with status 404": http.NotFound,
		"the console does not answer":       func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		client, _ := serving(t, handler)
		if err := client.Get(t.Context(), "/", nil, new(any)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestGuardRefusesOtherHostNames(t *testing.T) {
	const refused = http.StatusMisdirectedRequest
	for host, want := range map[string]int{
		"localhost:80": 404, "LOCALHOST": 404, "127.0.0.1:9": 404, "[::1]:9": 404, "[::1]": 404,
		"site.example": refused, "localhost.site.example:80": refused, "127.0.0.1.site.example": refused, "": refused,
	} {
		request, response := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil), httptest.NewRecorder()
		request.Host = host
		Guard("console", "default-src 'none'", http.NotFoundHandler()).ServeHTTP(response, request)
		if response.Code != want || response.Header().Get("Content-Security-Policy") != "default-src 'none'" {
			t.Errorf("%q: got %d, %v; want %d", host, response.Code, response.Header(), want)
		}
	}
}

func TestGuardRefusesOtherSitesPages(t *testing.T) {
	for sent, want := range map[string]int{
		"POST":                            404,
		"POST Origin=http://localhost:80": 404,
		"POST Sec-Fetch-Site=same-origin Origin=https://proxy":   404,
		"GET Sec-Fetch-Site=cross-site Sec-Fetch-Dest=document":  404,
		"GET Origin=http://localhost:81":                         403,
		"POST Origin=null":                                       403,
		"GET Sec-Fetch-Site=same-site Sec-Fetch-Dest=image":      403,
		"POST Sec-Fetch-Site=cross-site Sec-Fetch-Dest=document": 403,
	} {
		parts := strings.Fields(sent)
		request, response := httptest.NewRequestWithContext(t.Context(), parts[0], "http://localhost:80/", nil), httptest.NewRecorder()
		for _, header := range parts[1:] {
			name, value, _ := strings.Cut(header, "=")
			request.Header.Set(name, value)
		}
		Guard("", "", http.NotFoundHandler()).ServeHTTP(response, request)
		if response.Code != want {
			t.Errorf("%s: got %d, want %d", sent, response.Code, want)
		}
	}
}

func TestServeFailsOnABusyPortAndEndsWithItsContext(t *testing.T) {
	_, holder := serving(t, http.NotFound)
	if err := Serve(t.Context(), holder.Listener.Addr().String(), nil); !errors.Is(err, syscall.EADDRINUSE) {
		t.Errorf("on a busy port: %v", err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Serve(ended, "127.0.0.1:0", nil); err != nil {
		t.Errorf("after its context: %v", err)
	}
}
