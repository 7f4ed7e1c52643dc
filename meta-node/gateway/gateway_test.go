package gateway

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
)

func TestListeners(t *testing.T) {
	behind := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "%s [%s]", strings.Split(r.Host, ":")[0], r.Header.Get("Authorization"))
	}))
	defer behind.Close()
	page, ingest := Listener{Target: behind.URL, Route: "/"}, Listener{Target: behind.URL, Route: "POST /ingest", OwnLogin: true}
	stopped := Listener{Name: "console", Target: "http://127.0.0.1:1", Route: "/"}
	for _, test := range []struct {
		listener             Listener
		request, login, want string
	}{
		{page, "GET /x", "admin:hush", "200 127.0.0.1 []"},
		{page, "GET /x", "", "401"},
		{page, "GET /x", "admin:", "401"},
		{page, "GET /x", "root:hush", "401"},
		{ingest, "POST /ingest", "a:b", "200 meta.example.com [Basic YTpi]"},
		{ingest, "GET /metrics", "admin:hush", "404"},
		{ingest, "POST /ingest/../metrics", "", "307"},
		{stopped, "GET /", "admin:hush", `503 {"error":"the meta node's console does not answer`},
	} {
		handler, err := test.listener.handler(Access{Password: "hush", Names: []string{"meta.example.com"}})
		if err != nil {
			t.Fatal(err)
		}
		method, path, _ := strings.Cut(test.request, " ")
		request, reply := httptest.NewRequestWithContext(t.Context(), method, "https://meta.example.com"+path, nil), httptest.NewRecorder()
		user, password, given := strings.Cut(test.login, ":")
		if given {
			request.SetBasicAuth(user, password)
		}
		handler.ServeHTTP(reply, request)
		got := fmt.Sprint(reply.Code, " ", reply.Body)
		if !strings.HasPrefix(got, test.want) {
			t.Errorf("%s as %q: got %s, want %s", test.request, test.login, got, test.want)
		}
	}
}

func TestWhoMayPass(t *testing.T) {
	proxies := []netip.Prefix{netip.MustParsePrefix("10.0.0.0/24")}
	access := Access{Names: []string{"meta"}, Password: "hush", Token: "key", Proxies: proxies, UserHeader: "X-User"}
	for sent, want := range map[string]int{
		"10.0.1.1 GET meta|Authorization=Bearer key":                   404,
		"10.0.1.1 GET meta|Authorization=Bearer hush":                  401,
		"10.0.1.1 GET meta|Authorization=Bearer ":                      401,
		"10.0.1.1 PUT meta|Authorization=Bearer key":                   403,
		"10.0.1.1 GET other|Authorization=Bearer key":                  421,
		"10.0.1.1 GET meta|Authorization=Bearer key|Origin=https://x":  403,
		"10.0.1.1 GET meta|X-User=someone|X-Forwarded-For=10.0.0.1":    401,
		"10.0.0.1 PUT other|X-User=someone|Sec-Fetch-Site=same-origin": 404,
		"10.0.0.1 PUT other|X-User=someone|Sec-Fetch-Site=cross-site":  403,
		"[::ffff:10.0.0.1] GET other|X-User=someone":                   404,
		"10.0.0.1 GET other|X-User= ":                                  401,
	} {
		parts := strings.Split(sent, "|")
		line := strings.Fields(parts[0])
		request, reply := httptest.NewRequestWithContext(t.Context(), line[1], "https://"+line[2]+"/", nil), httptest.NewRecorder()
		request.RemoteAddr = line[0] + ":1"
		for _, header := range parts[1:] {
			name, value, _ := strings.Cut(header, "=")
			request.Header.Set(name, value)
		}
		access.guard(http.NotFoundHandler()).ServeHTTP(reply, request)
		if reply.Code != want {
			t.Errorf("%s: got %d, want %d", sent, reply.Code, want)
		}
	}
}
