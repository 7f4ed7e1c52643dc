package pki

import (
	"crypto/tls"
	"crypto/x509"
)

// Mutual is a client that proves itself with a certificate.
type Mutual struct {
	Own Pair `json:"own"`
	// Authority is the certificate that has signed the servers'.
	Authority string `json:"authority"`
}

// ClientConfig trusts only the authority, and shows the client's certificate.
func (m Mutual) ClientConfig() (*tls.Config, error) {
	own, err := m.Own.Parse()
	config := Trusting(m.Authority)
	config.Certificates = []tls.Certificate{own}
	return config, err
}

// Trusting returns a client's TLS configuration that trusts only the given certificates, which are in PEM.
func Trusting(authority string) *tls.Config {
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM([]byte(authority))
	return &tls.Config{RootCAs: trusted, MinVersion: tls.VersionTLS12}
}
