package service

import (
	"helioscope/platform/pki"
	"helioscope/platform/solrapi"
)

// Guard is the TLS and the login of an exporter that is scraped from another host. The zero Guard is for loopback.
type Guard struct {
	TLS pki.Pair `json:"tls"`
	// Access is how a client gets in.
	solrapi.Access
	// PasswordHash is in bcrypt's form.
	PasswordHash string `json:"-"`
}

// On tells whether there is anything to ask for.
func (g Guard) On() bool { return g.Username != "" }

// Cover makes a service's address and its check go through the guard.
func (g Guard) Cover(svc Service, checkPath string) Service {
	svc.URL = svc.Site.URL()
	if g.On() {
		svc.URL = "https://" + svc.Site.HostPort("http")
	}
	svc.Ready = Check{URL: svc.URL + checkPath, Access: g.Access}
	return svc
}
