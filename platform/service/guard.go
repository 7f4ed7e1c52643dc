package service

import (
	"helioscope/platform/pki"
	"helioscope/platform/solrapi"
)

// Guard is the TLS and the login of an exporter that is scraped from another host. The zero Guard is for loopback.
type Guard struct {
	TLS pki.Pair `json:"tls"`
	// Access has the login that a client must give, and the authority that it trusts.
	solrapi.Access
	// PasswordHash is in bcrypt's form.
	PasswordHash string `json:"-"`
}

// On reports whether the exporter asks for TLS and a login.
func (g Guard) On() bool { return g.Username != "" }

// Wrap returns the service with a URL and a readiness check that use the guard's TLS and login.
func (g Guard) Wrap(svc Service, checkPath string) Service {
	svc.URL = svc.Site.URL()
	if g.On() {
		svc.URL = "https://" + svc.Site.HostPort("http")
	}
	svc.Ready = Check{URL: svc.URL + checkPath, Access: g.Access}
	return svc
}
