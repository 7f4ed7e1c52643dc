package httpapi

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net/http"
)

// BehindLogin asks for Basic authentication, and answers a wrong one with hint. It needs no limit on attempts, as our
// passwords are generated and have 128 bits.
func BehindLogin(username, password, hint string, next http.Handler) http.Handler {
	wanted := sha256.Sum256([]byte(username + ":" + password))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, given, _ := r.BasicAuth()
		got := sha256.Sum256([]byte(user + ":" + given))
		if password == "" || subtle.ConstantTimeCompare(got[:], wanted[:]) != 1 {
			w.Header().Set("WWW-Authenticate", `Basic realm="Helioscope", charset="UTF-8"`)
			Fail(w, http.StatusUnauthorized, errors.New(hint))
			return
		}
		next.ServeHTTP(w, r)
	})
}
