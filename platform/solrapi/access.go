package solrapi

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"strings"
)

// Access is what a server asks of its clients. The zero Access is for one that asks nothing.
type Access struct {
	Username string `json:"username,omitempty"`
	Password string `json:"password,omitempty"`
	// Authority has the certificates to trust, in PEM. Without any, the system's are trusted.
	Authority string `json:"authority,omitempty"`
}

// ReadAccess reads a password and an authority from files, each of which may be "".
func ReadAccess(username, passwordFile, authorityFile string) (access Access, _ error) {
	if passwordFile != "" {
		password, err := os.ReadFile(passwordFile)
		if err != nil {
			return access, fmt.Errorf("read the password: %w; name a file that holds only the password", err)
		}
		access.Username, access.Password = username, strings.Trim(string(password), "\ufeff\r\n")
	}
	if authorityFile != "" {
		certificates, err := os.ReadFile(authorityFile)
		if err != nil {
			return access, fmt.Errorf("read the authority: %w; name a PEM file", err)
		}
		access.Authority = strings.TrimPrefix(string(certificates), "\ufeff")
		if !x509.NewCertPool().AppendCertsFromPEM([]byte(access.Authority)) {
			return access, fmt.Errorf("%s has no certificate; give a PEM file", authorityFile)
		}
	}
	return access, nil
}

// Client is New with this access.
func (a Access) Client(nodes ...string) *Client {
	c := New(nodes...)
	c.Username, c.Password = a.Username, a.Password
	if a.Authority != "" {
		trusted := x509.NewCertPool()
		trusted.AppendCertsFromPEM([]byte(a.Authority))
		c.Transport.TLSClientConfig = &tls.Config{RootCAs: trusted, MinVersion: tls.VersionTLS12}
	}
	return c
}
