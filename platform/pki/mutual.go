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

// ClientConfig trusts that authority alone.
func (m Mutual) ClientConfig() (*tls.Config, error) {
	own, err := m.Own.Parse()
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM([]byte(m.Authority))
	return &tls.Config{Certificates: []tls.Certificate{own}, RootCAs: trusted, MinVersion: tls.VersionTLS12}, err
}
