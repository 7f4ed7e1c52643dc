package httpapi

import (
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

var (
	errWrongHost = errors.New("this service does not answer to that name; use an address that `helio meta access` shows")
	errCrossSite = errors.New("a page of another site cannot call this one; call it from a script, or open it in a tab of its own")
)

// Guard is for a service that people reach on loopback without a login. It refuses other host names than its own,
// which stops DNS rebinding, and requests from other sites' pages. It also sets the content security policy.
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
	Fail(w, http.StatusMisdirectedRequest, errWrongHost)
	return false
}

// AcceptOrigin refuses a request, and returns false, if a page of another origin has sent it. Such a page may only link
// to ours. Another port of this host, such as Banana's, counts as another origin.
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
		Fail(w, http.StatusForbidden, errCrossSite)
	}
	return own
}
