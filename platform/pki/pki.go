// Package pki is a meta node's or an ensemble's own certificate authority.
package pki

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"slices"
	"time"
)

const (
	day               = 24 * time.Hour
	authorityLifetime = 20 * 365 * day
	// Apple's systems refuse a server's certificate that lasts more than 825 days.
	serverLifetime = 800 * day
	// renewBefore is well before the alert on certificates fires.
	renewBefore = 180 * day
)

// Pair is a certificate and its private key, in PEM.
type Pair struct {
	Certificate, Key string
}

// NewAuthority makes an authority that can sign servers' certificates and no other authority's.
func NewAuthority(name string, now time.Time) (Pair, error) {
	authority := newTemplate(name, now, authorityLifetime)
	authority.IsCA, authority.BasicConstraintsValid, authority.MaxPathLenZero = true, true, true
	authority.KeyUsage = x509.KeyUsageCertSign
	return sign(authority, nil)
}

// NewIdentity makes a self-signed certificate for a client, which servers must be told to trust. It lasts as long
// as an authority, since its expiry would be an outage.
func NewIdentity(name string, now time.Time) (Pair, error) {
	return sign(newTemplate(name, now, authorityLifetime, x509.ExtKeyUsageClientAuth), nil)
}

// Certify returns current if this authority signed it for exactly these names and it is not due for renewal, and else a new one.
func (p Pair) Certify(current Pair, subject string, names []string, now time.Time) (Pair, error) {
	return p.certify(current, newTemplate(subject, now, serverLifetime, x509.ExtKeyUsageServerAuth), names, now)
}

// CertifyPeers is Certify for servers that are each other's clients too. It lasts as long as an identity.
func (p Pair) CertifyPeers(current Pair, subject string, names []string, now time.Time) (Pair, error) {
	wanted := newTemplate(subject, now, authorityLifetime, x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth)
	return p.certify(current, wanted, names, now)
}

func newTemplate(subject string, now time.Time, lifetime time.Duration, uses ...x509.ExtKeyUsage) *x509.Certificate {
	return &x509.Certificate{
		Subject: pkix.Name{CommonName: subject}, NotBefore: now.Add(-day), NotAfter: now.Add(lifetime),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: uses,
	}
}

func (p Pair) certify(current Pair, wanted *x509.Certificate, names []string, now time.Time) (Pair, error) {
	signer, err := p.Parse()
	if err != nil {
		return Pair{}, err
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		address := net.ParseIP(name)
		if address != nil {
			wanted.IPAddresses = append(wanted.IPAddresses, address)
		}
		// IPv4 addresses are listed as DNS names too, because collectd's AMQP library looks for them only there.
		if address == nil || address.To4() != nil {
			wanted.DNSNames = append(wanted.DNSNames, name)
		}
	}
	old, err := current.Parse()
	if err == nil && old.Leaf.CheckSignatureFrom(signer.Leaf) == nil && old.Leaf.NotAfter.Sub(now) > renewBefore &&
		slices.Equal(old.Leaf.DNSNames, wanted.DNSNames) && slices.EqualFunc(old.Leaf.IPAddresses, wanted.IPAddresses, net.IP.Equal) {
		return current, nil
	}
	return sign(wanted, &signer)
}

// Parse reads the pair.
func (p Pair) Parse() (tls.Certificate, error) {
	return tls.X509KeyPair([]byte(p.Certificate), []byte(p.Key))
}

// sign gives a certificate a new key. With no signer, it signs itself.
func sign(template *x509.Certificate, signer *tls.Certificate) (Pair, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return Pair{}, err
	}
	if signer == nil {
		signer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, signer.Leaf, key.Public(), signer.PrivateKey)
	if err != nil {
		return Pair{}, err
	}
	encodedKey, err := x509.MarshalPKCS8PrivateKey(key)
	return Pair{
		Certificate: string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})),
		Key:         string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encodedKey})),
	}, err
}

// Covers fails unless the certificate is for a host name. Its error lists the names that it is for.
func (p Pair) Covers(name string) error {
	parsed, err := p.Parse()
	if err != nil {
		return err
	}
	return parsed.Leaf.VerifyHostname(name)
}
