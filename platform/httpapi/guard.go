package httpapi

import (
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Guard is for a service that people reach on loopback without a login. It refuses host names but its own, because a
// web page can point a name of its own at 127.0.0.1 and read the answers, and it refuses what other sites' pages send.
// It also sets the content security policy.
func Guard(ownName, policy string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		if AcceptHost(w, r, ownName) && AcceptOrigin(w, r) {
			next.ServeHTTP(w, r)
		}
	})
}

// AcceptHost refuses a request, and returns false, unless it is for localhost, an IP address or one of the names.
func AcceptHost(w http.ResponseWriter, r *http.Request, names ...string) bool {
	host, _, err := net.SplitHostPort(r.Host)
	if err != nil {
		host = r.Host
	}
	isHost := func(name string) bool { return name != "" && strings.EqualFold(name, host) }
	if isHost("localhost") || slices.ContainsFunc(names, isHost) || net.ParseIP(strings.Trim(host, "[]")) != nil {
		return true
	}
	Fail(w, http.StatusMisdirectedRequest, errors.New("this service does not answer to that name; use an address that `helio meta access` shows"))
	return false
}

// AcceptOrigin refuses a request, and returns false, if a page of another origin has sent it. Such a page may only link
// to ours. Another port of this host is another origin: Banana is on one.
func AcceptOrigin(w http.ResponseWriter, r *http.Request) bool {
	var own bool
	switch r.Header.Get("Sec-Fetch-Site") {
	case "same-origin", "none":
		own = true
	case "":
		origin, err := url.Parse(r.Header.Get("Origin"))
		own = r.Header.Get("Origin") == "" || err == nil && strings.EqualFold(origin.Host, r.Host)
	default:
		own = r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Dest") == "document"
	}
	if !own {
		Fail(w, http.StatusForbidden, errors.New("a page of another site cannot call this one; call it from a script, or open it in a tab of its own"))
	}
	return own
}
