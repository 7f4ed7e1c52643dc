package gateway

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"helioscope/platform/httpapi"
)

// Username goes with Access.Password.
const Username = "admin"

var errTokenOnlyReads = errors.New("the token can only read; log in to change something")

// Access says who may reach the services that have no login of their own.
type Access struct {
	// Names are the host names that a request may use for the meta node, besides its IP addresses.
	Names    []string `json:"names"`
	Password string   `json:"password"`
	// Token is for scripts. It only reads.
	Token string `json:"token"`
	// Proxies are trusted to log people in. They send the user's name in UserHeader.
	Proxies    []netip.Prefix `json:"proxies,omitempty"`
	UserHeader string         `json:"user_header,omitempty"`
}

func (a Access) guard(next http.Handler) http.Handler {
	behindLogin := httpapi.BehindLogin(Username, a.Password, "log in, or send the token; `helio meta access` shows both", next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A proxy is reached by a host name of its own, which it checks itself.
		fromProxy := a.isProxy(r.RemoteAddr)
		if !fromProxy && !httpapi.AcceptHost(w, r, a.Names...) || !httpapi.AcceptOrigin(w, r) {
			return
		}
		hasProxyUser := fromProxy && strings.TrimSpace(r.Header.Get(a.UserHeader)) != ""
		onlyReads := r.Method == http.MethodGet || r.Method == http.MethodHead
		switch {
		case hasProxyUser, a.hasToken(r) && onlyReads:
			next.ServeHTTP(w, r)
		case a.hasToken(r):
			httpapi.Fail(w, http.StatusForbidden, errTokenOnlyReads)
		default:
			behindLogin.ServeHTTP(w, r)
		}
	})
}

func (a Access) isProxy(remoteAddress string) bool {
	peer, err := netip.ParseAddrPort(remoteAddress)
	return err == nil && slices.ContainsFunc(a.Proxies, func(proxy netip.Prefix) bool { return proxy.Contains(peer.Addr().Unmap()) })
}

func (a Access) hasToken(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	given, wanted := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(a.Token))
	return a.Token != "" && strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(given[:], wanted[:]) == 1
}
